//! The provider's view of a payment, to compare with Vitae's.

use std::collections::BTreeMap;

use axum::extract::State;
use serde::Serialize;
use sqlx::{PgPool, types::Json as Jsonb};
use utoipa::ToSchema;
use web::{Json, Path, Problem};

use crate::{
    Sandbox,
    books::{self, Payment},
    controls,
};

#[derive(Serialize, ToSchema)]
pub struct SandboxPayment {
    payment_no: String,
    /// `open`, `closed` or `paid`.
    status: &'static str,
    amount: i64,
    currency: String,
    transaction_id: Option<String>,
    refunds: Vec<SandboxRefund>,
    notifications: Vec<SandboxNotification>,
}

#[derive(Serialize, ToSchema)]
struct SandboxRefund {
    amount: i64,
    /// `pending`, `succeeded` or `failed`.
    status: String,
    dispute: bool,
}

#[derive(Serialize, ToSchema)]
struct SandboxNotification {
    tries: i32,
    acknowledged: bool,
    /// The signature's headers, as last sent.
    #[schema(value_type = BTreeMap<String, String>)]
    headers: Jsonb<BTreeMap<String, String>>,
    body: String,
}

#[derive(Serialize, ToSchema)]
pub struct SandboxPayments {
    items: Vec<SandboxPayment>,
    /// Always null: an order's payments fit one page.
    next_cursor: Option<String>,
}

/// Shows a payment as its provider knows it.
#[utoipa::path(get, path = "/sandbox/payments/{payment_no}", tag = "sandbox",
    params(("payment_no" = String, Path)),
    responses((status = 200, description = "The payment", body = SandboxPayment)))]
pub async fn get_sandbox_payment(
    State(sandbox): State<Sandbox>,
    Path(payment_no): Path<String>,
) -> Result<Json<SandboxPayment>, Problem> {
    Ok(Json(describe(&sandbox.db, controls::find(&sandbox, &payment_no).await?).await?))
}

/// Lists what the providers have for an order, oldest first.
#[utoipa::path(get, path = "/sandbox/orders/{order_no}/payments", tag = "sandbox",
    params(("order_no" = String, Path)),
    responses((status = 200, description = "The payments", body = SandboxPayments)))]
pub async fn list_sandbox_payments(
    State(sandbox): State<Sandbox>,
    Path(order_no): Path<String>,
) -> Result<Json<SandboxPayments>, Problem> {
    let mut items = Vec::new();
    for payment in books::of_order(&sandbox.db, &order_no).await? {
        items.push(describe(&sandbox.db, payment).await?);
    }
    Ok(Json(SandboxPayments { items, next_cursor: None }))
}

async fn describe(db: &PgPool, payment: Payment) -> sqlx::Result<SandboxPayment> {
    let refunds = sqlx::query_as!(
        SandboxRefund,
        "SELECT amount, status, dispute FROM sandbox_refunds WHERE payment_id = $1 ORDER BY created_at",
        payment.id,
    );
    let notifications = sqlx::query_as!(
        SandboxNotification,
        r#"SELECT tries, acknowledged, last_headers AS "headers: _", body
           FROM sandbox_notifications WHERE payment_id = $1 ORDER BY id"#,
        payment.id,
    );
    Ok(SandboxPayment {
        status: match (payment.paid_at, payment.closed_at) {
            (Some(_), _) => "paid",
            (None, Some(_)) => "closed",
            (None, None) => "open",
        },
        refunds: refunds.fetch_all(db).await?,
        notifications: notifications.fetch_all(db).await?,
        payment_no: payment.payment_no,
        amount: payment.amount,
        currency: payment.currency,
        transaction_id: payment.transaction_id,
    })
}
