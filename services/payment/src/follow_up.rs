//! The job that asks the providers about each payment whose `check_at` has come.
//!
//! A claim only saves work. Every step is safe beside a copy of itself and after a crash.

use std::{sync::Arc, time::Duration};

use chrono::{DateTime, Utc};
use contracts::PaymentNo;
use resilience::backoff;
use sqlx::PgExecutor;
use tokio::{sync::Semaphore, time::timeout};

use crate::{
    App,
    attempt::{self, Next, Status},
    check, refund_driver,
};

const TICK: Duration = Duration::from_millis(200);
const AT_ONCE: usize = 32;
const CLAIM: Duration = Duration::from_secs(20);
const WAIT_STEP: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(300);

struct Due {
    payment_no: PaymentNo,
    check_at: Option<DateTime<Utc>>,
    checks: i32,
}

pub fn start(app: &App) {
    let state = (app.clone(), Arc::new(Semaphore::new(AT_ONCE)));
    app.platform.every("payment follow-up", TICK, state, claim_due);
}

/// Has the job look at a payment at once, and start its backoff afresh.
pub async fn wake(db: impl PgExecutor<'_>, payment_no: &PaymentNo) -> sqlx::Result<()> {
    sqlx::query!(
        "UPDATE payments SET check_at = now(), checks = 0 WHERE payment_no = $1",
        payment_no.as_str()
    )
    .execute(db)
    .await?;
    Ok(())
}

/// Each payment gets its own task, so a provider that hangs on one holds up no other.
async fn claim_due((app, slots): (App, Arc<Semaphore>)) -> anyhow::Result<()> {
    let claimed = sqlx::query_as!(
        Due,
        "UPDATE payments SET claimed_until = now() + make_interval(secs => $1), checked_at = now(), checks = checks + 1
         WHERE payment_no = ANY (ARRAY(
             SELECT payment_no FROM payments WHERE check_at <= now() AND claimed_until < now()
             ORDER BY check_at LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED))
         RETURNING payment_no, check_at, checks",
        CLAIM.as_secs_f64(),
        i64::try_from(slots.available_permits())?,
    )
    .fetch_all(&app.db)
    .await?;
    for due in claimed {
        let (worker, slot) = (app.clone(), slots.clone().acquire_owned().await?);
        app.platform.jobs.spawn(async move {
            if let Err(error) = follow_up(&worker, &due).await {
                tracing::warn!(payment_no = %due.payment_no, "will ask the provider again: {error:#}");
            }
            drop(slot);
        });
    }
    Ok(())
}

async fn follow_up(app: &App, due: &Due) -> anyhow::Result<()> {
    let attempt = attempt::get(&app.db, &due.payment_no).await?;
    let step = async {
        match attempt.status {
            Status::Succeeded => refund_driver::step(app, &attempt).await,
            _ => check::look(app, &attempt).await,
        }
    };
    let outcome = timeout(CLAIM, step).await.unwrap_or_else(|late| Err(late.into()));
    let wait =
        backoff::linear(WAIT_STEP, LONGEST_WAIT).take(due.checks.unsigned_abs() as usize).last();
    // If `check_at` has changed, someone has asked for another look since the claim. That stands.
    sqlx::query!(
        "UPDATE payments SET claimed_until = '-infinity', check_at = CASE
             WHEN check_at IS DISTINCT FROM $2 THEN check_at
             WHEN $3 THEN NULL
             WHEN status = 'pending' AND expires_at > now() THEN least(expires_at, now() + make_interval(secs => $4))
             ELSE now() + make_interval(secs => $4) END
         WHERE payment_no = $1",
        due.payment_no.as_str(),
        due.check_at,
        matches!(outcome, Ok(Next::Done)),
        wait.unwrap_or(WAIT_STEP).as_secs_f64(),
    )
    .execute(&app.db)
    .await?;
    outcome.map(drop)
}
