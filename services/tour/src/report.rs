//! What a run has done and found. Steps and findings are names, which the web app puts into words.

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

#[derive(Clone, Default, Serialize, ToSchema)]
pub struct TourRun {
    pub id: Uuid,
    finished: bool,
    /// Why it could not be carried through.
    #[schema(required)]
    failure: Option<String>,
    /// What the tour did.
    pub steps: Vec<TourStep>,
    /// What the services wrote.
    pub records: Vec<TourRecord>,
    pub findings: Vec<TourFinding>,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct TourStep {
    pub at: DateTime<Utc>,
    pub name: Step,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct TourRecord {
    pub at: DateTime<Utc>,
    pub service: String,
    pub table: String,
    /// `insert`, `update` or `delete`.
    pub change: String,
    /// The telling columns, with their values.
    pub detail: String,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct TourFinding {
    pub name: Finding,
    pub value: String,
}

#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TourStepName)]
pub enum Step {
    SignUp,
    Order,
    OrderManyTimes,
    Pay,
    PayAndNotifyManyTimes,
    PayAndLoseNotification,
    Expire,
    PayLate,
    RegisterTwice,
    AgeWallet,
    OpenOffer,
    Rush,
    CloseOffer,
    WarmKey,
    DropKey,
    ReadAtOnce,
    BreakRefunds,
    AskRefund,
    ReadRow,
}

#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TourFindingName)]
pub enum Finding {
    Requests,
    OrdersInAnswers,
    OrdersStored,
    NotificationsAcknowledged,
    PaymentsRecorded,
    Grants,
    OrderStatus,
    PaidAtProvider,
    RefundedAtProvider,
    Users,
    Wallets,
    WalletsAfterSweep,
    Stock,
    SoldOut,
    StockLeft,
    ReadsAnswered,
    Loads,
    ExportsBefore,
    ExportsAfter,
    Phone,
    PhoneSealed,
    PhoneHash,
    PasswordHash,
}

impl TourRun {
    pub fn new() -> Self {
        Self { id: Uuid::new_v4(), ..Self::default() }
    }

    pub fn finish(&mut self, outcome: anyhow::Result<()>) {
        (self.finished, self.failure) = (true, outcome.err().map(|error| format!("{error:#}")));
    }
}
