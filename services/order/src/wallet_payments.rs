//! Paying from the wallet, as the TCC coordinator.
//!
//! The decision to confirm commits with the order's step to `paid`, so an order is paid exactly when
//! its hold will be confirmed. Each decision is stored before it is sent, and sent until it arrives.

use anyhow::Context;
use contracts::{
    OrderNo, PaymentMethod, PaymentNo,
    payment::{Payment, PaymentStatus},
    wallet::{CancelHold, ConfirmHold, HoldFunds},
};
use resilience::CallError;
use web::Problem;

use crate::{App, batch, order::Order, settling, state::not_payable};

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
enum State {
    Trying,
    Confirming,
    Confirmed,
    Cancelling,
    Cancelled,
}

pub async fn pay(app: &App, order: &Order) -> Result<Payment, Problem> {
    let payment_no = open_attempt(app, &order.order_no).await?;
    let (order_no, user_id, amount) = (order.order_no.clone(), order.user_id, order.total());
    let hold = HoldFunds { payment_no: payment_no.clone(), order_no, user_id, amount };
    let refusal = match app.platform.peers.call(&hold).await {
        Ok(()) => None,
        Err(CallError::Refused(refusal)) => Some(refusal),
        // The attempt stays open: the buyer's retry takes it up, or the job cancels it.
        Err(unknown) => return Err(unknown.into()),
    };
    sabotage::crash_point!("funds-held");
    let decision = decide(app, &order.order_no, &payment_no, refusal.is_none()).await?;
    sabotage::crash_point!("wallet-payment-decided");
    if let Err(error) = deliver(app, &payment_no, decision).await {
        tracing::warn!(%payment_no, "the decision will be sent again: {error:#}");
    }
    if matches!(decision, State::Confirming | State::Confirmed) {
        let (method, status) = (PaymentMethod::Wallet, PaymentStatus::Succeeded);
        return Ok(Payment { payment_no, method, status, code_url: None, checkout_url: None });
    }
    Err(refusal.unwrap_or_else(not_payable))
}

async fn open_attempt(app: &App, order_no: &OrderNo) -> Result<PaymentNo, Problem> {
    let attempt = sqlx::query_scalar!(
        "INSERT INTO wallet_payments (payment_no, order_no, state, due_at)
         VALUES ($1, $2, 'trying', now() + make_interval(secs => $3))
         ON CONFLICT (order_no) WHERE state IN ('trying', 'confirming', 'confirmed') DO UPDATE SET order_no = $2
         RETURNING payment_no",
        // The letter keeps these apart from the payment service's numbers, which have their own workers.
        format!("W{}", app.ids.next().map_err(Problem::unavailable)?),
        order_no.as_str(),
        app.settings.wallet_payment_timeout.as_secs_f64(),
    );
    Ok(attempt.fetch_one(&app.platform.db).await?.into())
}

/// Decides once; whoever comes later is told what was decided.
async fn decide(
    app: &App,
    order_no: &OrderNo,
    payment_no: &PaymentNo,
    is_held: bool,
) -> anyhow::Result<State> {
    let mut tx = app.platform.begin().await?;
    let order = Order::lock(&mut tx, order_no).await?.context("a wallet payment has no order")?;
    let state = sqlx::query_scalar!(
        r#"SELECT state AS "state: State" FROM wallet_payments WHERE payment_no = $1"#,
        payment_no.as_str()
    );
    let state = state.fetch_one(&mut *tx).await?;
    if state != State::Trying {
        return Ok(state);
    }
    let is_paid =
        is_held && settling::apply(app, &mut tx, &order, payment_no, PaymentMethod::Wallet).await?;
    let decision = if is_paid { State::Confirming } else { State::Cancelling };
    sqlx::query!(
        "UPDATE wallet_payments SET state = $2, due_at = now() + interval '1 s' WHERE payment_no = $1",
        payment_no.as_str(),
        decision as _,
    )
    .execute(&mut *tx)
    .await?;
    tx.commit().await?;
    app.platform.outbox.wake();
    Ok(decision)
}

async fn deliver(app: &App, payment_no: &PaymentNo, decision: State) -> anyhow::Result<()> {
    let (peers, number) = (&app.platform.peers, payment_no.clone());
    let delivered = match decision {
        State::Confirming => {
            peers.call_once(&ConfirmHold { payment_no: number }).await.map(|()| State::Confirmed)?
        }
        State::Cancelling => {
            peers.call_once(&CancelHold { payment_no: number }).await.map(|()| State::Cancelled)?
        }
        State::Trying | State::Confirmed | State::Cancelled => return Ok(()),
    };
    sabotage::crash_point!("wallet-decision-sent");
    sqlx::query!(
        "UPDATE wallet_payments SET state = $2 WHERE payment_no = $1",
        payment_no.as_str(),
        delivered as _
    )
    .execute(&app.platform.db)
    .await?;
    Ok(())
}

/// Cancels attempts that were never decided, and sends again the decisions that did not arrive.
pub async fn finish_overdue(app: App) -> anyhow::Result<()> {
    let overdue = sqlx::query!(
        r#"SELECT payment_no AS "payment_no: PaymentNo", order_no AS "order_no: OrderNo" FROM wallet_payments
           WHERE state IN ('trying', 'confirming', 'cancelling') AND due_at <= now() ORDER BY due_at LIMIT 500"#
    );
    let app = &app;
    let finishing =
        overdue.fetch_all(&app.platform.db).await?.into_iter().map(|attempt| async move {
            let decision = decide(app, &attempt.order_no, &attempt.payment_no, false).await?;
            deliver(app, &attempt.payment_no, decision).await
        });
    batch::run(finishing.collect()).await
}
