//! Check-back and close. Only a query's answer ends an attempt; a close's own reply never does.

use std::time::Duration;

use axum::extract::State;
use chrono::Utc;
use contracts::{
    PaymentNo,
    payment::{CheckPayments, ClosePayments, Closed},
};
use futures_util::future::try_join_all;
use web::{Json, Problem};

use crate::{
    App,
    attempt::{self, Attempt, Next, Status},
    provider::Trade,
    settle::{self, Recorded},
};

/// Less than a caller waits. The follow-up job finishes what this leaves.
const CLOSE_WAIT: Duration = Duration::from_secs(3);
/// A closed attempt is asked about once more, in case a payment or a prepay was still in flight.
const LAST_LOOK_SECS: f64 = 10.0;

pub async fn check_payments(
    State(app): State<App>,
    Json(request): Json<CheckPayments>,
) -> Result<Json<()>, Problem> {
    sqlx::query!(
        "UPDATE payments SET check_at = greatest(now(), coalesce(checked_at, created_at) + interval '2 seconds')
         WHERE order_no = $1 AND coalesce(check_at, 'infinity')
                                 > greatest(now(), coalesce(checked_at, created_at) + interval '2 seconds')",
        request.order_no.as_str(),
    )
    .execute(&app.db)
    .await?;
    Ok(Json(()))
}

pub async fn close_payments(
    State(app): State<App>,
    Json(ClosePayments { order_no }): Json<ClosePayments>,
) -> Result<Json<Closed>, Problem> {
    let unfinished = attempt::unfinished(&app.db, &order_no).await?;
    try_join_all(unfinished.iter().map(|payment_no| close_now(&app, payment_no, "order closing")))
        .await?;
    let paid = sqlx::query_scalar!(
        r#"SELECT EXISTS (SELECT FROM payments WHERE order_no = $1 AND status = 'succeeded') AS "paid!""#,
        order_no.as_str(),
    );
    Ok(Json(Closed { paid: paid.fetch_one(&app.db).await? }))
}

/// Stores the decision to close, then gives the provider a short while to confirm it.
pub async fn close_now(app: &App, payment_no: &PaymentNo, cause: &str) -> sqlx::Result<()> {
    attempt::advance(&app.db, payment_no, Status::Closing, cause, Some(CLOSE_WAIT.as_secs_f64()))
        .await?;
    let attempt = attempt::get(&app.db, payment_no).await?;
    if let Ok(Err(error)) = tokio::time::timeout(CLOSE_WAIT, look(app, &attempt)).await {
        tracing::warn!(%payment_no, "will be closed later: {error:#}");
    }
    Ok(())
}

/// Asks the provider how the attempt stands, and closes it there if it is no longer wanted.
pub async fn look(app: &App, attempt: &Attempt) -> anyhow::Result<Next> {
    let (client, payment_no) = (app.providers.of(attempt)?, &attempt.payment_no);
    let unwanted = attempt.status != Status::Pending || attempt.expires_at <= Utc::now();

    let mut trade = client.query(attempt).await?;
    if unwanted && matches!(trade, Trade::Unpaid) {
        if let Err(error) = client.close(attempt).await {
            tracing::info!(%payment_no, "the close was not confirmed: {error}");
        }
        trade = client.query(attempt).await?;
    }
    let cause = match trade {
        Trade::Paid(settlement) => match settle::record(app, &settlement, "check-back").await? {
            Recorded::First | Recorded::Duplicate => return Ok(Next::Done),
            Recorded::Mismatched(_) => "settlement mismatched",
        },
        Trade::Closed => "closed at the provider",
        Trade::Missing if unwanted => "unknown to the provider",
        Trade::Missing | Trade::Unpaid => return Ok(Next::Again),
    };
    attempt::advance(&app.db, payment_no, Status::Closed, cause, Some(LAST_LOOK_SECS)).await?;
    Ok(Next::Done)
}
