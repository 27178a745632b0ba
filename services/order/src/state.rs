//! The order's state machine. Every change of status goes through [`advance`].

use contracts::OrderNo;
use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;
use web::Problem;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum OrderStatus {
    Pending,
    Paid,
    Closed,
    Refunding,
    Refunded,
}

#[derive(Debug, Clone, Copy, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Step {
    Pay,
    Cancel,
    Expire,
    StartRefund,
    FinishRefund,
    UndoRefund,
}

impl Step {
    fn transition(self) -> (OrderStatus, OrderStatus) {
        use OrderStatus::{Closed, Paid, Pending, Refunded, Refunding};
        match self {
            Self::Pay => (Pending, Paid),
            Self::Cancel | Self::Expire => (Pending, Closed),
            Self::StartRefund => (Paid, Refunding),
            Self::FinishRefund => (Refunding, Refunded),
            Self::UndoRefund => (Refunding, Paid),
        }
    }
}

/// Takes the step and logs it. False if the order is not where that step starts: it lost a race.
pub async fn advance(tx: &mut PgConnection, order_no: &OrderNo, step: Step) -> sqlx::Result<bool> {
    let (from, to) = step.transition();
    let advanced = sqlx::query!(
        "WITH moved AS (
             UPDATE orders SET status = $4, updated_at = now() WHERE bucket = $1 AND order_no = $2 AND status = $3
             RETURNING order_no
         )
         INSERT INTO order_steps (order_no, step, status, request_id) SELECT order_no, $5, $4, $6 FROM moved",
        order_no.bucket(),
        order_no.as_str(),
        from as _,
        to as _,
        step as _,
        web::request_id::current(),
    );
    Ok(advanced.execute(tx).await?.rows_affected() == 1)
}

pub fn not_payable() -> Problem {
    Problem::conflict("order-not-payable", "This order is already paid or closed.")
}
