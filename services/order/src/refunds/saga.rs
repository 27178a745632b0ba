//! The refund saga: take the purchase back, pay the money back, finish; or restore the purchase.
//!
//! Each step is stored before it is tried and is safe to repeat, so a crash or a lost reply only
//! means that it is tried again. Paying back is the point of no return: the purchase is restored
//! only once the payment service knows that nothing was refunded and nothing is pending.

use anyhow::Context;
use contracts::{
    Event, OrderNo, PaymentMethod,
    entitlement::{RestoreGrant, RevokeGrant},
    events::OrderRefunded,
    order::{ProductKind, Reversal},
    payment::{RefundPayment, RefundStatus},
    publish,
    wallet::{RefundHold, RestoreTopUp, RevokeTopUp},
};
use resilience::CallError;
use sqlx::PgConnection;
use telemetry::Parent;
use uuid::Uuid;

use crate::{
    App, batch,
    order::{Order, RefundFailure, query_orders},
    state,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Starter {
    Buyer,
    Operator,
    Provider,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
enum Step {
    Revoking,
    Refunding,
    Restoring,
    Refunded,
    Undone,
}

#[derive(Clone)]
struct Saga {
    id: Uuid,
    order_no: OrderNo,
    started_by: Starter,
    step: Step,
    failure: Option<RefundFailure>,
}

/// False unless the order is paid, which is also what allows only one saga at a time.
pub async fn start(
    tx: &mut PgConnection,
    id: Uuid,
    order_no: &OrderNo,
    started_by: Starter,
) -> sqlx::Result<bool> {
    if !state::advance(tx, order_no, state::Step::StartRefund).await? {
        return Ok(false);
    }
    note_failure(tx, order_no, None).await?;
    sqlx::query!(
        "INSERT INTO refund_sagas (id, order_no, started_by, step) VALUES ($1, $2, $3, 'revoking')",
        id,
        order_no.as_str(),
        started_by as _,
    )
    .execute(tx)
    .await?;
    Ok(true)
}

/// The money has gone back: wake the saga that is waiting for that, or start one.
pub async fn follow_provider(tx: &mut PgConnection, order_no: &OrderNo) -> sqlx::Result<()> {
    start(tx, Uuid::now_v7(), order_no, Starter::Provider).await?;
    sqlx::query!("UPDATE refund_sagas SET due_at = now() WHERE order_no = $1", order_no.as_str())
        .execute(tx)
        .await?;
    Ok(())
}

pub async fn advance_due(app: App) -> anyhow::Result<()> {
    // Taking a saga already schedules its next try.
    let due = sqlx::query_as!(
        Saga,
        r#"UPDATE refund_sagas SET due_at = now() + interval '3 s'
           WHERE id = ANY (ARRAY(
               SELECT id FROM refund_sagas WHERE step IN ('revoking', 'refunding', 'restoring') AND due_at <= now()
               ORDER BY due_at LIMIT 100 FOR UPDATE SKIP LOCKED))
           RETURNING id, order_no, started_by AS "started_by: _", step AS "step: _", failure AS "failure: _""#
    );
    let due = due.fetch_all(&app.platform.db).await?;
    batch::run(
        due.into_iter()
            .map(|saga| {
                web::request_id::scope(saga.id, "refund", Parent::None, advance(&app, saga))
            })
            .collect(),
    )
    .await
}

async fn advance(app: &App, saga: Saga) -> anyhow::Result<()> {
    let id = saga.id;
    let outcome = run_steps(app, saga).await;
    if let Err(error) = &outcome {
        let noted = sqlx::query!(
            "UPDATE refund_sagas SET last_error = $2 WHERE id = $1",
            id,
            format!("{error:#}")
        );
        noted.execute(&app.platform.db).await?;
    }
    outcome
}

async fn run_steps(app: &App, mut saga: Saga) -> anyhow::Result<()> {
    let order_no = &saga.order_no;
    let order = query_orders!(
        "SELECT",
        "FROM orders WHERE bucket = $1 AND order_no = $2",
        order_no.bucket(),
        order_no.as_str()
    );
    let order = order.fetch_one(&app.platform.db).await?;
    loop {
        let (step, failure) = match saga.step {
            Step::Revoking => revoke(app, &saga, &order).await?,
            Step::Refunding => pay_back(app, &saga, &order).await?,
            Step::Restoring => restore(app, &saga, &order).await?,
            Step::Refunded | Step::Undone => return Ok(()),
        };
        sabotage::crash_point!("refund-step-done");
        let next = Saga { step, failure, ..saga.clone() };
        if next.step == saga.step || !store(app, &saga, &next).await? {
            return Ok(());
        }
        saga = next;
    }
}

type Next = anyhow::Result<(Step, Option<RefundFailure>)>;

async fn revoke(app: &App, saga: &Saga, order: &Order) -> Next {
    let revoked = match order.kind {
        ProductKind::TopUp => {
            app.platform.peers.call_once(&RevokeTopUp(reversal(saga, order))).await
        }
        _ => app.platform.peers.call_once(&RevokeGrant(reversal(saga, order))).await,
    };
    match revoked {
        Ok(()) => Ok((Step::Refunding, None)),
        // Restoring what was never revoked shuts out an earlier try that may still be on its way.
        Err(CallError::Refused(why)) if why.slug() == "purchase-used" => {
            Ok((Step::Restoring, Some(RefundFailure::PurchaseUsed)))
        }
        Err(error) => Err(error.into()),
    }
}

async fn restore(app: &App, saga: &Saga, order: &Order) -> Next {
    match order.kind {
        ProductKind::TopUp => {
            app.platform.peers.call_once(&RestoreTopUp(reversal(saga, order))).await?
        }
        _ => app.platform.peers.call_once(&RestoreGrant(reversal(saga, order))).await?,
    }
    Ok((Step::Undone, saga.failure))
}

async fn pay_back(app: &App, saga: &Saga, order: &Order) -> Next {
    let payment_no = order.payment_no.clone().context("a paid order has no payment")?;
    if order.refunded_at_provider {
        return Ok((Step::Refunded, None));
    }
    if order.payment_method == Some(PaymentMethod::Wallet) {
        app.platform.peers.call_once(&RefundHold { payment_no }).await?;
        return Ok((Step::Refunded, None));
    }
    let refund =
        RefundPayment { request_id: saga.id, payment_no, reason: "Order refunded".to_owned() };
    Ok(match app.platform.peers.call_once(&refund).await?.status {
        RefundStatus::Succeeded => (Step::Refunded, None),
        RefundStatus::Pending => (Step::Refunding, None),
        RefundStatus::Failed => (Step::Restoring, Some(RefundFailure::ProviderRefused)),
    })
}

fn reversal(saga: &Saga, order: &Order) -> Reversal {
    let forced = saga.started_by != Starter::Buyer;
    Reversal {
        refund_id: saga.id,
        order_no: order.order_no.clone(),
        user_id: order.user_id,
        forced,
    }
}

/// False if another instance has moved the saga on meanwhile.
async fn store(app: &App, saga: &Saga, next: &Saga) -> anyhow::Result<bool> {
    let order_no = &saga.order_no;
    let mut tx = app.platform.begin().await?;
    let order = Order::lock(&mut tx, order_no).await?.context("a refund has no order")?;
    let moved = sqlx::query!(
        "UPDATE refund_sagas SET step = $3, failure = $4, last_error = NULL, updated_at = now() WHERE id = $1 AND step = $2",
        saga.id,
        saga.step as _,
        next.step as _,
        next.failure as _,
    );
    if moved.execute(&mut *tx).await?.rows_affected() == 0 {
        return Ok(false);
    }
    if next.step == Step::Refunded {
        state::advance(&mut tx, order_no, state::Step::FinishRefund).await?;
        publish(&mut tx, Event::OrderRefunded(OrderRefunded { order_no: order_no.clone() }))
            .await?;
    } else if next.step == Step::Undone {
        state::advance(&mut tx, order_no, state::Step::UndoRefund).await?;
        note_failure(&mut tx, order_no, next.failure).await?;
        if order.refunded_at_provider {
            follow_provider(&mut tx, order_no).await?;
        }
    }
    tx.commit().await?;
    app.platform.outbox.wake();
    Ok(true)
}

async fn note_failure(
    tx: &mut PgConnection,
    order_no: &OrderNo,
    failure: Option<RefundFailure>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "UPDATE orders SET refund_failure = $3 WHERE bucket = $1 AND order_no = $2 AND refund_failure IS DISTINCT FROM $3",
        order_no.bucket(),
        order_no.as_str(),
        failure as _,
    )
    .execute(tx)
    .await?;
    Ok(())
}
