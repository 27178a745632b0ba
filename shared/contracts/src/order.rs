//! What an order buys, and calls to the order service.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;
use web::Problem;

use crate::{Money, OrderNo, UserId, peers::call};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum ProductKind {
    Membership,
    Exports,
    /// Adds its price to the wallet.
    TopUp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Grants {
    pub days: i32,
    pub exports: i32,
}

/// One refund's claim on what an order bought, be it a grant or a top-up.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reversal {
    pub refund_id: Uuid,
    pub order_no: OrderNo,
    pub user_id: UserId,
    /// Take what remains and book the rest as a loss, where otherwise any use is a refusal.
    pub forced: bool,
}

/// Refunds a paid order, however old or used.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ForceRefund {
    /// The caller's id for this request: a repeat starts nothing.
    pub refund_id: Uuid,
    pub order_no: OrderNo,
}
call!(Order, "orders/refund", ForceRefund => ());

/// What stands between a user's orders and their leaving.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetOrderStanding {
    pub user_id: UserId,
    /// When they asked to leave.
    pub since: DateTime<Utc>,
}
call!(Order, "standing", GetOrderStanding => OrderStanding);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OrderStanding {
    pub unpaid: i64,
    pub refunding: i64,
    /// Paid top-ups, but for those whose provider has refused to pay them back.
    pub top_ups: Vec<OrderNo>,
    /// Of top-ups, `since` then, in the wallet's currency.
    pub refunded: i64,
}

/// Cancels all of the user's unpaid orders, and starts to refund those top-ups that are still paid.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WindUpOrders {
    pub user_id: UserId,
    pub refund: Vec<OrderNo>,
}
call!(Order, "wind-up", WindUpOrders => ());

/// Makes the order's unfinished refund and wallet payment due now.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ResumeOrder {
    pub order_no: OrderNo,
}
call!(Order, "orders/resume", ResumeOrder => ());

/// Adds a product or replaces it. Orders already placed keep their terms.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SaveProduct {
    pub sku: String,
    pub kind: ProductKind,
    pub grants: Grants,
    /// One for each currency that it is sold in.
    pub prices: Vec<Money>,
    pub on_sale: bool,
    /// Makes it a limited offer: so many in all, one a person.
    pub stock: Option<i32>,
}
call!(Order, "products/save", SaveProduct => ());

impl Reversal {
    /// Revoking is the try of this TCC branch and restoring its cancel, so a late copy of either is harmless.
    pub fn branch(&self) -> String {
        format!("refund:{}", self.refund_id)
    }
}

pub fn purchase_used() -> Problem {
    Problem::conflict(
        "purchase-used",
        "Part of this purchase has been used, so it cannot be refunded.",
    )
}

impl Grants {
    pub const MAX: Self = Self { days: 3_660, exports: 100_000 };

    pub fn check(self) -> Result<(), Problem> {
        let Self { days, exports } = Self::MAX;
        if (0..=days).contains(&self.days) && (0..=exports).contains(&self.exports) {
            return Ok(());
        }
        Err(Problem::unprocessable(
            "invalid-request",
            format!("A grant is 0 to {days} days and 0 to {exports} exports."),
        ))
    }
}
