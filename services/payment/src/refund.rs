//! A payment's one refund record. Its number is stored before the provider is called.

use axum::extract::State;
use contracts::{
    PaymentNo,
    payment::{Refund, RefundPayment, RefundStatus},
};
use sqlx::{PgConnection, PgExecutor};
use web::{Json, Problem};

use crate::{
    App,
    attempt::{self, Status},
    follow_up,
};

#[derive(Clone)]
pub struct Record {
    pub refund_no: String,
    pub status: RefundStatus,
    pub reason: String,
    pub by_provider: bool,
}

pub async fn refund_payment(
    State(app): State<App>,
    Json(asked): Json<RefundPayment>,
) -> Result<Json<Refund>, Problem> {
    let mut tx = app.db.begin().await?;
    let record =
        request(&mut tx, &asked).await?.ok_or_else(|| Problem::not_found("settled payment"))?;
    tx.commit().await?;
    Ok(Json(Refund { refund_no: record.refund_no, status: record.status }))
}

/// Starts the refund, restarts it for a new request, or leaves it. Nothing if no money was taken.
pub async fn request(tx: &mut PgConnection, asked: &RefundPayment) -> sqlx::Result<Option<Record>> {
    let payment_no = &asked.payment_no;
    if attempt::lock(tx, payment_no)
        .await?
        .is_none_or(|attempt| attempt.status != Status::Succeeded)
    {
        return Ok(None);
    }
    let remember = sqlx::query!(
        "INSERT INTO payment_refund_requests VALUES ($1, $2) ON CONFLICT DO NOTHING",
        payment_no.as_str(),
        asked.request_id,
    );
    let is_new = remember.execute(&mut *tx).await?.rows_affected() == 1;
    if let Some(record) = find(&mut *tx, payment_no).await?
        && !(is_new && has_stopped_short(tx, payment_no, &record).await?)
    {
        return Ok(Some(record));
    }

    let requests = sqlx::query_scalar!(
        r#"SELECT count(*) AS "count!" FROM payment_refund_requests WHERE payment_no = $1"#,
        payment_no.as_str(),
    );
    let record = Record {
        // A provider pays a number out once, and never revives one that has failed.
        refund_no: format!("{payment_no}-{}", requests.fetch_one(&mut *tx).await?),
        status: RefundStatus::Pending,
        reason: asked.reason.clone(),
        by_provider: false,
    };
    save(tx, payment_no, &record, None).await?;
    follow_up::wake(tx, payment_no).await?;
    Ok(Some(record))
}

/// Also true of a partly refunded payment, whose record stays pending when its number is spent.
async fn has_stopped_short(
    tx: &mut PgConnection,
    payment_no: &PaymentNo,
    record: &Record,
) -> sqlx::Result<bool> {
    if record.status != RefundStatus::Pending {
        return Ok(record.status == RefundStatus::Failed);
    }
    let spent = sqlx::query_scalar!(
        "SELECT bool_and(status <> 'pending') FROM payment_reversals WHERE payment_no = $1 AND refund_no = $2",
        payment_no.as_str(),
        record.refund_no,
    );
    Ok(spent.fetch_one(tx).await? == Some(true))
}

pub async fn find(db: impl PgExecutor<'_>, payment_no: &PaymentNo) -> sqlx::Result<Option<Record>> {
    sqlx::query_as!(
        Record,
        r#"SELECT refund_no, status AS "status: _", reason, by_provider FROM payment_refunds WHERE payment_no = $1"#,
        payment_no.as_str(),
    )
    .fetch_optional(db)
    .await
}

/// Writes and logs a change of status. The caller holds the payment's lock.
pub async fn save(
    tx: &mut PgConnection,
    payment_no: &PaymentNo,
    record: &Record,
    trouble: Option<&str>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "WITH saved AS (
             INSERT INTO payment_refunds (payment_no, refund_no, status, reason, by_provider, trouble)
             VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (payment_no) DO UPDATE
             SET refund_no = $2, status = $3, reason = $4, by_provider = $5, trouble = $6, updated_at = now())
         INSERT INTO payment_steps (payment_no, refund_no, status, cause) VALUES ($1, $2, $3, coalesce($6, $4))",
        payment_no.as_str(),
        record.refund_no,
        record.status as RefundStatus,
        record.reason,
        record.by_provider,
        trouble,
    )
    .execute(tx)
    .await?;
    Ok(())
}
