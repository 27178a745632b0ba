//! Cancelling and expiry. The attempts are closed at their providers first, so that a buyer who has
//! just paid keeps the order. A payment that slips through all the same is refunded.

use axum::extract::State;
use contracts::{Caller, Event, OrderNo, events::OrderClosed, payment::ClosePayments, publish};
use web::{Json, Path, Problem};

use crate::{
    App, batch, offers,
    order::{Order, OrderView},
    state::{self, OrderStatus, Step},
};

/// Cancel an unpaid order
#[utoipa::path(post, path = "/api/v1/orders/{order_no}/cancel", tag = "orders", security(("bearer" = [])),
    params(("order_no" = String, Path)),
    responses(
        (status = OK, description = "The order, closed", body = OrderView),
        (status = NOT_FOUND, description = "No such order"),
        (status = CONFLICT, description = "`order-paid`")))]
pub async fn cancel_order(
    State(app): State<App>,
    Caller(buyer): Caller,
    Path(order_no): Path<OrderNo>,
) -> Result<Json<OrderView>, Problem> {
    if Order::of_buyer(&app.platform.db, buyer, &order_no).await?.status == OrderStatus::Pending {
        close(&app, order_no.clone(), Step::Cancel).await?;
    }
    let order = Order::of_buyer(&app.platform.db, buyer, &order_no).await?;
    if order.status != OrderStatus::Closed {
        return Err(Problem::conflict(
            "order-paid",
            "This order has been paid, so it cannot be cancelled.",
        ));
    }
    Ok(Json(order.view(&app.settings)))
}

pub async fn close_expired(app: App) -> anyhow::Result<()> {
    let expired = sqlx::query_scalar!(
        "SELECT order_no FROM orders WHERE status = 'pending' AND expires_at <= now() ORDER BY expires_at LIMIT 500"
    );
    let expired = expired.fetch_all(&app.platform.db).await?;
    batch::run(
        expired.into_iter().map(|order_no| close(&app, order_no.into(), Step::Expire)).collect(),
    )
    .await
}

pub async fn close(app: &App, order_no: OrderNo, step: Step) -> anyhow::Result<()> {
    // With no answer the order closes anyway, and the event has the attempts closed later.
    let attempts =
        app.platform.peers.call_once(&ClosePayments { order_no: order_no.clone() }).await;
    if attempts.is_ok_and(|attempts| attempts.paid) {
        return Ok(());
    }
    sabotage::crash_point!("attempts-closed");
    let mut tx = app.platform.begin().await?;
    if state::advance(&mut tx, &order_no, step).await? {
        offers::release(&mut tx, &order_no).await?;
        publish(&mut tx, Event::OrderClosed(OrderClosed { order_no })).await?;
    }
    tx.commit().await?;
    app.platform.outbox.wake();
    Ok(())
}
