//! Carries a refund to its end, a step at a time.
//!
//! Each step asks before it acts, so a lost reply or a crash never refunds twice. A refund fails
//! only when a query shows nothing refunded and nothing pending.

use contracts::payment::RefundStatus;
use resilience::CallError;

use crate::{
    App,
    attempt::{self, Attempt, Next},
    provider::{Paid, RefundOrder},
    refund::{self, Record},
    reversals::{self, Standing},
};

pub async fn step(app: &App, attempt: &Attempt) -> anyhow::Result<Next> {
    let payment_no = &attempt.payment_no;
    let settlement = sqlx::query_scalar!(
        "SELECT transaction_id FROM settlements WHERE payment_no = $1",
        payment_no.as_str()
    );
    let paid = Paid { attempt, transaction_id: settlement.fetch_one(&app.db).await? };
    let record = refund::find(&app.db, payment_no).await?;
    match record.filter(|record| record.status == RefundStatus::Pending) {
        Some(record) => drive(app, &paid, record).await,
        None => {
            let search = attempt.refunded < attempt.amount;
            let (standing, hidden) = refresh(app, &paid, None, search).await?;
            Ok(if standing.pending || hidden { Next::Again } else { Next::Done })
        }
    }
}

async fn drive(app: &App, paid: &Paid<'_>, record: Record) -> anyhow::Result<Next> {
    let attempt = paid.attempt;
    let (standing, _) = refresh(app, paid, Some(&record), false).await?;
    if standing.refunded >= attempt.amount {
        return Ok(Next::Done);
    }
    if standing.pending {
        return Ok(Next::Again);
    }
    if standing.numbers.contains(&record.refund_no) {
        return give_up(app, paid, record, "The provider could not complete the refund").await;
    }

    let amount = attempt.amount - standing.refunded;
    let order = RefundOrder { refund_no: &record.refund_no, amount, reason: &record.reason };
    match app.providers.of(attempt)?.refund(paid, order).await {
        Ok(accepted) => {
            sabotage::crash_point!("refund-sent");
            let standing = reversals::record(app, &attempt.payment_no, &[accepted]).await?;
            Ok(if standing.refunded >= attempt.amount { Next::Done } else { Next::Again })
        }
        Err(CallError::Refused(refusal)) if refusal.passing => {
            wait(app, &record, &refusal.to_string()).await
        }
        Err(CallError::Refused(refusal)) => give_up(app, paid, record, &refusal.to_string()).await,
        Err(unknown) => Err(unknown.into()),
    }
}

/// Records the provider's present view. The flag is a refund that it cannot yet describe.
async fn refresh(
    app: &App,
    paid: &Paid<'_>,
    record: Option<&Record>,
    search: bool,
) -> anyhow::Result<(Standing, bool)> {
    let payment_no = &paid.attempt.payment_no;
    let mut numbers = reversals::standing(&app.db, payment_no).await?.numbers;
    numbers.extend(record.map(|record| record.refund_no.clone()));
    let reported = app.providers.of(paid.attempt)?.reversals(paid, numbers, search).await?;
    Ok((reversals::record(app, payment_no, &reported.found).await?, reported.hidden))
}

/// The refusal may mean "already refunded", so the provider is asked once more, thoroughly.
async fn give_up(
    app: &App,
    paid: &Paid<'_>,
    record: Record,
    trouble: &str,
) -> anyhow::Result<Next> {
    let payment_no = &paid.attempt.payment_no;
    let (_, hidden) = refresh(app, paid, Some(&record), true).await?;

    let mut tx = app.db.begin().await?;
    attempt::lock(&mut tx, payment_no).await?;
    let current = refund::find(&mut *tx, payment_no).await?;
    if current
        .is_none_or(|now| now.status != RefundStatus::Pending || now.refund_no != record.refund_no)
    {
        return Ok(Next::Done);
    }
    let standing = reversals::standing(&mut *tx, payment_no).await?;
    if hidden || standing.pending || standing.refunded > 0 {
        tx.rollback().await?;
        return wait(app, &record, trouble).await;
    }
    tracing::warn!(%payment_no, "the refund has failed: {trouble}");
    refund::save(
        &mut tx,
        payment_no,
        &Record { status: RefundStatus::Failed, ..record },
        Some(trouble),
    )
    .await?;
    tx.commit().await?;
    Ok(Next::Done)
}

async fn wait(app: &App, record: &Record, trouble: &str) -> anyhow::Result<Next> {
    tracing::warn!(record.refund_no, "the refund waits: {trouble}");
    sqlx::query!(
        "UPDATE payment_refunds SET trouble = $2 WHERE refund_no = $1 AND status = 'pending'",
        record.refund_no,
        trouble,
    )
    .execute(&app.db)
    .await?;
    Ok(Next::Again)
}
