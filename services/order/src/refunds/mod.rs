//! The three ways that a refund starts: the buyer asks, an operator forces one, or the provider
//! has already made one. All lead to the same [`saga`].

mod saga;

use axum::{extract::State, http::StatusCode, response::Response};
use contracts::{
    Caller, OrderNo,
    entitlement::IsGrantUsed,
    order::{ForceRefund, ProductKind, ResumeOrder, purchase_used},
    wallet::IsTopUpUsed,
};
pub use saga::{Starter, advance_due, follow_provider, start};
use uuid::Uuid;
use web::{IdempotencyKey, Json, Path, Problem};

use crate::{
    App,
    order::{Order, OrderView},
    state::OrderStatus,
};

/// Refund an unused purchase
///
/// The order turns `refunding`, then `refunded`; or it returns to `paid`, with a `refund_failure`.
#[utoipa::path(post, path = "/api/v1/orders/{order_no}/refunds", tag = "orders", security(("bearer" = [])),
    params(("order_no" = String, Path), ("Idempotency-Key" = String, Header, description = "Any unique text, such as a UUID")),
    responses(
        (status = ACCEPTED, description = "The order, refunding", body = OrderView),
        (status = NOT_FOUND, description = "No such order"),
        (status = CONFLICT, description = "`order-not-refundable`, `refund-window-over` or `purchase-used`")))]
pub async fn refund_order(
    State(app): State<App>,
    Caller(buyer): Caller,
    Path(order_no): Path<OrderNo>,
    IdempotencyKey(key): IdempotencyKey,
) -> Result<Response, Problem> {
    let order = Order::of_buyer(&app.platform.db, buyer, &order_no).await?;
    let objection = objection(&app, &order).await;
    let request = idempotency::Request::new(buyer, key, format!("refund {order_no}"));
    let mut tx = app.platform.begin().await?;
    if let Some(first) = request.claim(&mut tx).await? {
        return Ok(web::replayed_response(first));
    }
    let started = objection.is_none()
        && saga::start(&mut tx, Uuid::now_v7(), &order_no, saga::Starter::Buyer).await?;
    let answer = if started {
        web::json_answer(
            StatusCode::ACCEPTED,
            &Order::of_buyer(&mut *tx, buyer, &order_no).await?.view(&app.settings),
        )?
    } else {
        let refusal = objection.unwrap_or_else(not_refundable);
        web::json_answer(refusal.status(), &refusal.body())?
    };
    request.store(&mut tx, &answer).await?;
    tx.commit().await?;
    sabotage::crash_point!("refund-accepted");
    Ok(web::first_response(answer))
}

/// Tells the buyer at once of what would stop the refund. Use is checked again, under a lock, by the
/// saga's first step, so an unanswered question here is no objection.
async fn objection(app: &App, order: &Order) -> Option<Problem> {
    let Some(deadline) = order.refundable_until(&app.settings) else {
        return Some(not_refundable());
    };
    if deadline < chrono::Utc::now() {
        return Some(Problem::conflict(
            "refund-window-over",
            "The time in which this order could be refunded has passed.",
        ));
    }
    let (peers, order_no) = (&app.platform.peers, order.order_no.clone());
    let used = match order.kind {
        ProductKind::TopUp => peers.call_once(&IsTopUpUsed { order_no }).await,
        ProductKind::Membership | ProductKind::Exports => {
            peers.call_once(&IsGrantUsed { order_no }).await
        }
    };
    used.unwrap_or(false).then(purchase_used)
}

pub async fn force(
    State(app): State<App>,
    Json(call): Json<ForceRefund>,
) -> Result<Json<()>, Problem> {
    let mut tx = app.platform.begin().await?;
    let order =
        Order::lock(&mut tx, &call.order_no).await?.ok_or_else(|| Problem::not_found("order"))?;
    let repeat = sqlx::query!("SELECT id FROM refund_sagas WHERE id = $1", call.refund_id)
        .fetch_optional(&mut *tx)
        .await?;
    if repeat.is_none() {
        if order.status != OrderStatus::Paid {
            return Err(not_refundable());
        }
        saga::start(&mut tx, call.refund_id, &call.order_no, saga::Starter::Operator).await?;
    }
    Ok(Json(tx.commit().await?))
}

pub async fn resume(
    State(app): State<App>,
    Json(call): Json<ResumeOrder>,
) -> Result<Json<()>, Problem> {
    sqlx::query!(
        "WITH sagas AS (UPDATE refund_sagas SET due_at = now() WHERE order_no = $1)
         UPDATE wallet_payments SET due_at = now() WHERE order_no = $1 AND state IN ('trying', 'confirming', 'cancelling')",
        call.order_no.as_str(),
    )
    .execute(&app.platform.db)
    .await?;
    Ok(Json(()))
}

fn not_refundable() -> Problem {
    Problem::conflict("order-not-refundable", "Only a paid order can be refunded, and only once.")
}
