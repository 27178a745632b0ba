//! A buyer's orders.

use axum::extract::State;
use contracts::{
    Caller, OrderNo,
    payment::CheckPayments,
    personal::{CopyUserData, DataPart},
};
use web::{Json, Page, PageQuery, Path, Problem, Query};

use crate::{
    App,
    order::{Order, OrderView, query_orders},
    state::OrderStatus,
};

/// List the user's orders
#[utoipa::path(get, path = "/api/v1/orders", tag = "orders", security(("bearer" = [])), params(PageQuery),
    responses((status = OK, description = "One page, newest first", body = Page<OrderView>)))]
pub async fn list_orders(
    State(app): State<App>,
    Caller(buyer): Caller,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<OrderView>>, Problem> {
    // Numbers grow longer over the years, so they are compared as numbers.
    let orders = query_orders!(
        "SELECT",
        "FROM orders WHERE bucket = $1 AND user_id = $2 AND ($3::text IS NULL OR order_no::numeric < $3::text::numeric)
         ORDER BY order_no::numeric DESC LIMIT $4",
        buyer.bucket(),
        buyer.0,
        page.cursor::<u128>()?.map(|order_no| order_no.to_string()),
        page.rows_to_fetch(),
    );
    let views = orders
        .fetch_all(&app.platform.db)
        .await?
        .into_iter()
        .map(|order| order.view(&app.settings));
    Ok(Json(page.page(views.collect(), |order| order.order_no.to_string())))
}

/// Get an order
///
/// Asking about a pending order also prompts a check with its payment provider.
#[utoipa::path(get, path = "/api/v1/orders/{order_no}", tag = "orders", security(("bearer" = [])),
    params(("order_no" = String, Path)),
    responses((status = OK, description = "The order", body = OrderView), (status = NOT_FOUND, description = "No such order")))]
pub async fn get_order(
    State(app): State<App>,
    Caller(buyer): Caller,
    Path(order_no): Path<OrderNo>,
) -> Result<Json<OrderView>, Problem> {
    let order = Order::of_buyer(&app.platform.db, buyer, &order_no).await?;
    if order.status == OrderStatus::Pending {
        let peers = app.platform.peers.clone();
        // If this is lost, the scheduled check-back still comes.
        app.platform
            .jobs
            .spawn(async move { drop(peers.call_once(&CheckPayments { order_no }).await) });
    }
    Ok(Json(order.view(&app.settings)))
}

pub async fn copy(
    State(app): State<App>,
    Json(call): Json<CopyUserData>,
) -> Result<Json<DataPart>, Problem> {
    let buyer = call.user_id;
    let orders = query_orders!(
        "SELECT",
        "FROM orders WHERE bucket = $1 AND user_id = $2 ORDER BY created_at",
        buyer.bucket(),
        buyer.0
    );
    let views = orders.map(|order| order.view(&app.settings)).fetch_all(&app.platform.db).await?;
    Ok(Json(DataPart::only("orders.json", serde_json::json!(views))))
}
