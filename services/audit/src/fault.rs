//! What one reading of the books shows to be amiss, or merely unfinished.

use chrono::{DateTime, Utc};
use contracts::{OrderNo, UserId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::repair::Repair;

/// What is checked as a whole. A key names one of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Entity {
    /// One provider's list of one day: `wechat/2026-01-31`.
    Statement,
    /// The settlements that were kept apart under one payment number.
    KeptApart,
    Order,
    User,
    Offer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
#[schema(as = FindingKind)]
pub enum Kind {
    SettlementMissing,
    SettlementDiffers,
    SettlementUnknownToProvider,
    SettlementKeptApart,
    RefundMissing,

    PaymentUnapplied,
    PaymentAppliedTwice,
    OrderWithoutPayment,
    RefundExceedsPayment,
    RefundDiffers,
    RefundNotFollowed,

    GrantMissing,
    GrantDoubled,
    GrantDiffers,
    GrantWithoutCause,
    GrantNotReversed,
    GrantWronglyReversed,

    EntitlementDiffers,
    WalletDiffers,
    WalletUnbalanced,
    BalanceNegative,

    WalletMissing,
    WalletOrphaned,

    StockDiffers,

    EventUndelivered,
    EventStuck,
    SagaStuck,
    ErasureStuck,
    HoldOverdue,
    ReservationOverdue,
    OrderOverdue,
    PaymentOverdue,
}

#[derive(Debug, Clone)]
pub struct Fault {
    /// Its entity's.
    pub key: String,
    pub kind: Kind,
    /// The row or the event that it is about.
    pub subject: String,
    /// The same for as long as the fault is: a change reopens a dismissed finding.
    pub detail: String,
    pub order_no: Option<OrderNo>,
    pub user_id: Option<UserId>,
    /// Set while a service is expected to put it right, which it should have done by then.
    pub due: Option<DateTime<Utc>>,
    pub repair: Option<Repair>,
}

impl Fault {
    pub fn new(
        key: impl ToString,
        kind: Kind,
        subject: impl ToString,
        detail: impl ToString,
    ) -> Self {
        let (key, subject, detail) = (key.to_string(), subject.to_string(), detail.to_string());
        Self { key, kind, subject, detail, order_no: None, user_id: None, due: None, repair: None }
    }

    pub fn due(self, due: impl Into<Option<DateTime<Utc>>>) -> Self {
        Self { due: due.into(), ..self }
    }

    pub fn repair(self, repair: impl Into<Option<Repair>>) -> Self {
        Self { repair: repair.into(), ..self }
    }

    pub fn is_in_flight(&self) -> bool {
        self.due.is_some_and(|due| due > Utc::now())
    }

    pub fn identity(&self) -> (String, Kind, String) {
        (self.key.clone(), self.kind, self.subject.clone())
    }
}
