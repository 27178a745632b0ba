//! Money going back: refunds, which are accepted first and finished shortly after, and disputes.

use chrono::{DateTime, Utc};
use serde_json::Value;
use sqlx::{PgConnection, PgExecutor};

use crate::{
    Sandbox,
    books::{self, Payment},
    notifications, random, stripe, wechat,
};

#[derive(Clone)]
pub struct Refund {
    pub id: String,
    pub payment_id: String,
    /// The merchant's number, which only WeChat Pay has.
    pub refund_no: Option<String>,
    pub dispute: bool,
    pub amount: i64,
    /// `pending`, `succeeded` or `failed`.
    pub status: String,
    pub will_fail: bool,
    pub notify: bool,
    pub request: Value,
    pub created_at: DateTime<Utc>,
}

#[derive(Default)]
pub struct NewRefund {
    pub refund_no: Option<String>,
    pub dispute: bool,
    /// All that is left, if not given.
    pub amount: Option<i64>,
    pub will_fail: bool,
    pub notify: bool,
    pub request: Value,
}

/// Accepts a refund, or returns the one that has its number. Nothing if too little is left.
pub async fn accept(
    sandbox: &Sandbox,
    paid: &Payment,
    new: NewRefund,
) -> anyhow::Result<Option<Refund>> {
    let mut tx = sandbox.db.begin().await?;
    sqlx::query!("SELECT id FROM sandbox_payments WHERE id = $1 FOR UPDATE", paid.id)
        .fetch_one(&mut *tx)
        .await?;
    if let Some(refund_no) = &new.refund_no
        && let Some(earlier) = find(&mut *tx, refund_no).await?
    {
        return Ok(Some(earlier));
    }
    let refunds = of_payment(&mut *tx, &paid.id).await?;
    let gone =
        refunds.iter().filter(|refund| refund.status != "failed").map(|refund| refund.amount);
    let left = paid.amount - gone.sum::<i64>();
    let amount = new.amount.unwrap_or(left);
    if !(1..=left).contains(&amount) {
        return Ok(None);
    }
    let id = match (paid.is_stripe(), new.dispute) {
        (true, true) => format!("du_{}", random::letters(24)),
        (true, false) => format!("re_{}", random::letters(24)),
        (false, _) => format!("5030{}", random::digits(25)),
    };
    let refund = sqlx::query_as!(
        Refund,
        "INSERT INTO sandbox_refunds (id, payment_id, refund_no, dispute, amount, status, will_fail, notify, request)
         VALUES ($1, $2, $3, $4, $5, 'pending', $6, $7, $8) RETURNING *",
        id,
        paid.id,
        new.refund_no,
        new.dispute,
        amount,
        new.will_fail,
        new.notify,
        new.request,
    )
    .fetch_one(&mut *tx)
    .await?;
    // A dispute takes the money as it opens.
    if refund.dispute {
        finish(sandbox, &mut tx, refund.clone(), "succeeded").await?;
    }
    tx.commit().await?;
    Ok(Some(refund))
}

/// Finds a refund by the provider's id or the merchant's number.
pub async fn find(db: impl PgExecutor<'_>, key: &str) -> sqlx::Result<Option<Refund>> {
    sqlx::query_as!(Refund, "SELECT * FROM sandbox_refunds WHERE id = $1 OR refund_no = $1", key)
        .fetch_optional(db)
        .await
}

pub async fn of_payment(db: impl PgExecutor<'_>, payment_id: &str) -> sqlx::Result<Vec<Refund>> {
    sqlx::query_as!(
        Refund,
        "SELECT * FROM sandbox_refunds WHERE payment_id = $1 ORDER BY created_at",
        payment_id,
    )
    .fetch_all(db)
    .await
}

/// Ends the refunds that have been pending long enough for the merchant to have seen them so.
pub async fn finish_due(sandbox: Sandbox) -> anyhow::Result<()> {
    let mut tx = sandbox.db.begin().await?;
    let due = sqlx::query_as!(
        Refund,
        "SELECT * FROM sandbox_refunds
         WHERE status = 'pending' AND created_at < now() - interval '300 milliseconds'
         FOR UPDATE SKIP LOCKED",
    )
    .fetch_all(&mut *tx)
    .await?;
    for refund in due {
        let status = if refund.will_fail { "failed" } else { "succeeded" };
        finish(&sandbox, &mut tx, refund, status).await?;
    }
    Ok(tx.commit().await?)
}

/// Returns the money to the merchant after all: a dispute is won, or a card's refund bounces.
pub async fn undo_all(sandbox: &Sandbox, payment: &Payment) -> anyhow::Result<usize> {
    let mut tx = sandbox.db.begin().await?;
    let gone = sqlx::query_as!(
        Refund,
        "SELECT * FROM sandbox_refunds WHERE payment_id = $1 AND status = 'succeeded' FOR UPDATE",
        payment.id,
    )
    .fetch_all(&mut *tx)
    .await?;
    let count = gone.len();
    for refund in gone {
        finish(sandbox, &mut tx, refund, "failed").await?;
    }
    tx.commit().await?;
    Ok(count)
}

async fn finish(
    sandbox: &Sandbox,
    tx: &mut PgConnection,
    refund: Refund,
    status: &str,
) -> anyhow::Result<()> {
    sqlx::query!("UPDATE sandbox_refunds SET status = $2 WHERE id = $1", refund.id, status)
        .execute(&mut *tx)
        .await?;
    let refund = &Refund { status: status.to_owned(), ..refund };
    if !refund.notify {
        return Ok(());
    }
    let payment = books::get(&mut *tx, &refund.payment_id).await?;
    let notice = if payment.is_stripe() {
        stripe::refund_event(sandbox, &payment, refund)
    } else {
        wechat::refund_notice(sandbox, &payment, refund)?
    };
    Ok(notifications::queue(tx, &payment, notice).await?)
}
