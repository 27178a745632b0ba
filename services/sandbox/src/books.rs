//! The payments that the stand-ins have taken, whichever provider took them.

use chrono::{DateTime, Utc};
use serde_json::Value;
use sqlx::{PgExecutor, PgPool};

/// WeChat Pay's own names for a QR payment and for one in a phone's browser.
pub const NATIVE: &str = "NATIVE";
pub const H5: &str = "MWEB";
pub const STRIPE: &str = "STRIPE";

pub struct Payment {
    pub id: String,
    pub channel: String,
    pub payment_no: String,
    pub order_no: Option<String>,
    pub amount: i64,
    pub currency: String,
    pub description: String,
    /// What the merchant sent to open it.
    pub request: Value,
    pub created_at: DateTime<Utc>,
    pub expires_at: DateTime<Utc>,
    pub closed_at: Option<DateTime<Utc>>,
    pub paid_at: Option<DateTime<Utc>>,
    pub transaction_id: Option<String>,
}

impl Payment {
    pub fn is_stripe(&self) -> bool {
        self.channel == STRIPE
    }

    pub fn is_payable(&self) -> bool {
        self.paid_at.is_none() && self.closed_at.is_none() && self.expires_at > Utc::now()
    }
}

/// Books a payment. False if WeChat Pay already has one with its number.
pub async fn open(db: &PgPool, payment: &Payment) -> sqlx::Result<bool> {
    let booked = sqlx::query!(
        "INSERT INTO sandbox_payments
             (id, channel, payment_no, order_no, amount, currency, description, request, created_at, expires_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING",
        payment.id,
        payment.channel,
        payment.payment_no,
        payment.order_no,
        payment.amount,
        payment.currency,
        payment.description,
        payment.request,
        payment.created_at,
        payment.expires_at,
    )
    .execute(db)
    .await?;
    Ok(booked.rows_affected() == 1)
}

/// Finds a payment by the provider's id, the merchant's number or its Transaction ID.
pub async fn find(db: impl PgExecutor<'_>, key: &str) -> sqlx::Result<Option<Payment>> {
    sqlx::query_as!(
        Payment,
        "SELECT * FROM sandbox_payments WHERE id = $1 OR payment_no = $1 OR transaction_id = $1
         ORDER BY created_at DESC LIMIT 1",
        key,
    )
    .fetch_optional(db)
    .await
}

pub async fn get(db: impl PgExecutor<'_>, key: &str) -> sqlx::Result<Payment> {
    find(db, key).await?.ok_or(sqlx::Error::RowNotFound)
}

pub async fn of_order(db: &PgPool, order_no: &str) -> sqlx::Result<Vec<Payment>> {
    sqlx::query_as!(
        Payment,
        "SELECT * FROM sandbox_payments WHERE order_no = $1 ORDER BY created_at",
        order_no,
    )
    .fetch_all(db)
    .await
}

/// Takes the money, if the payment can still be paid or, with `late`, just has not been.
pub async fn settle(
    db: impl PgExecutor<'_>,
    id: &str,
    transaction_id: &str,
    late: bool,
) -> sqlx::Result<Option<Payment>> {
    sqlx::query_as!(
        Payment,
        "UPDATE sandbox_payments SET paid_at = now(), transaction_id = $2, closed_at = NULL
         WHERE id = $1 AND paid_at IS NULL AND ($3 OR (closed_at IS NULL AND expires_at > now()))
         RETURNING *",
        id,
        transaction_id,
        late,
    )
    .fetch_optional(db)
    .await
}

/// Closes a payment, or returns nothing if it was paid.
pub async fn close(db: impl PgExecutor<'_>, id: &str) -> sqlx::Result<Option<Payment>> {
    sqlx::query_as!(
        Payment,
        "UPDATE sandbox_payments SET closed_at = coalesce(closed_at, now())
         WHERE id = $1 AND paid_at IS NULL RETURNING *",
        id,
    )
    .fetch_optional(db)
    .await
}
