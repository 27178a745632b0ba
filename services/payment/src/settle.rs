//! Recording a settlement: validate it, dedup it by Transaction ID, then announce it.

use contracts::{
    Event, Money,
    events::PaymentSucceeded,
    payment::{AdoptPayment, Provider},
    publish,
};
use sqlx::PgConnection;
use telemetry::Parent;
use web::request_id;

use crate::{
    App,
    attempt::{self, Attempt, Status},
    lost,
    provider::Settlement,
};

pub enum Recorded {
    First,
    Duplicate,
    /// Kept apart, for this reason.
    Mismatched(&'static str),
}

/// Records a settlement once, however often and by whatever way the provider reports it.
pub async fn record(app: &App, settled: &Settlement, cause: &str) -> sqlx::Result<Recorded> {
    // Validation comes first: a bad report must not take the Transaction ID from the true one.
    let attempt = match validate(find_or_adopt(app, settled).await?, settled) {
        Ok(attempt) => attempt,
        Err(reason) => return keep_apart(app, settled, reason).await,
    };
    let trace = attempt.trace.clone();
    let (id, parent) = (request_id::current(), Parent::Carried(trace.as_deref()));
    request_id::scope(id, "record settlement", parent, record_valid(app, attempt, settled, cause))
        .await
}

async fn record_valid(
    app: &App,
    attempt: Attempt,
    settled: &Settlement,
    cause: &str,
) -> sqlx::Result<Recorded> {
    let mut tx = app.db.begin().await?;
    // The unique indexes decide between concurrent copies; reading first would race.
    if !insert(&mut tx, settled).await? && !sabotage::without!("transaction-dedup") {
        tx.rollback().await?;
        return explain_conflict(app, settled).await;
    }
    let check_in_secs = settled.look_for_refunds.then_some(0.0);
    attempt::advance(&mut *tx, &attempt.payment_no, Status::Succeeded, cause, check_in_secs)
        .await?;
    let event = PaymentSucceeded {
        amount: attempt.money(attempt.amount),
        payment_no: attempt.payment_no,
        order_no: attempt.order_no,
        user_id: attempt.user_id,
        method: attempt.method,
        transaction_id: settled.transaction_id.clone(),
    };
    publish(&mut tx, Event::PaymentSucceeded(event)).await?;
    tx.commit().await?;
    sabotage::crash_point!("settlement-recorded");
    app.platform.outbox.wake();
    Ok(Recorded::First)
}

async fn find_or_adopt(app: &App, settled: &Settlement) -> sqlx::Result<Option<Attempt>> {
    let found = attempt::find(&app.db, &settled.payment_no).await?;
    let (None, true, Ok(currency)) =
        (&found, settled.ours && settled.amount > 0, settled.currency.parse())
    else {
        return Ok(found);
    };
    let (provider, payment_no, amount) =
        (settled.provider, settled.payment_no.clone(), Money { amount: settled.amount, currency });
    lost::adopt(&app.db, &AdoptPayment { provider, payment_no, amount }).await?;
    attempt::find(&app.db, &settled.payment_no).await
}

fn validate(attempt: Option<Attempt>, settled: &Settlement) -> Result<Attempt, &'static str> {
    match attempt.filter(|attempt| attempt.provider() == settled.provider) {
        _ if !settled.ours => Err("wrong merchant"),
        None => Err("unknown payment"),
        Some(attempt) if attempt.currency.code() != settled.currency => Err("wrong currency"),
        Some(attempt) if attempt.amount != settled.amount => Err("wrong amount"),
        Some(attempt) => Ok(attempt),
    }
}

async fn insert(tx: &mut PgConnection, settled: &Settlement) -> sqlx::Result<bool> {
    let insert = sqlx::query!(
        "INSERT INTO settlements (provider, transaction_id, payment_no, amount, currency, settled_at)
         VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
        settled.provider as Provider,
        settled.transaction_id,
        settled.payment_no.as_str(),
        settled.amount,
        settled.currency,
        settled.settled_at,
    );
    Ok(insert.execute(tx).await?.rows_affected() == 1)
}

async fn explain_conflict(app: &App, settled: &Settlement) -> sqlx::Result<Recorded> {
    let recorded = sqlx::query_scalar!(
        "SELECT transaction_id FROM settlements WHERE payment_no = $1",
        settled.payment_no.as_str(),
    );
    match recorded.fetch_optional(&app.db).await? {
        Some(id) if id == settled.transaction_id => Ok(Recorded::Duplicate),
        Some(_) => keep_apart(app, settled, "payment already settled").await,
        None => keep_apart(app, settled, "transaction of another payment").await,
    }
}

async fn keep_apart(
    app: &App,
    settled: &Settlement,
    reason: &'static str,
) -> sqlx::Result<Recorded> {
    tracing::warn!(payment_no = %settled.payment_no, settled.transaction_id, "settlement kept apart: {reason}");
    sqlx::query!(
        "INSERT INTO mismatched_settlements (provider, transaction_id, payment_no, reason, amount, currency)
         VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
        settled.provider as Provider,
        settled.transaction_id,
        settled.payment_no.as_str(),
        reason,
        settled.amount,
        settled.currency,
    )
    .execute(&app.db)
    .await?;
    Ok(Recorded::Mismatched(reason))
}
