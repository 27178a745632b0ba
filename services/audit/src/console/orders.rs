//! Anyone's orders.

use axum::extract::State;
use chrono::{DateTime, Utc};
use contracts::{
    Money, Operator, OrderNo, PaymentMethod, PaymentNo, UserId, order::ProductKind,
    user::GetMaskedPhone,
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use web::{Json, Page, PageQuery, Path, Problem, Query};

use super::timeline::{self, TimelineEntry};
use crate::{App, order_status::OrderStatus};

#[derive(Serialize, ToSchema)]
pub struct ConsoleOrder {
    pub order_no: OrderNo,
    pub user_id: UserId,
    pub status: OrderStatus,
    pub sku: String,
    pub kind: ProductKind,
    pub total: Money,
    #[schema(required)]
    pub payment_method: Option<PaymentMethod>,
    #[schema(required)]
    pub payment_no: Option<PaymentNo>,
    #[schema(required)]
    pub receipt_no: Option<String>,
    pub created_at: DateTime<Utc>,
    #[schema(required)]
    pub paid_at: Option<DateTime<Utc>>,
}

/// A checked query for [`ConsoleOrder`]s, with these words after `FROM orders`.
macro_rules! query_orders {
    ($after:literal $(, $argument:expr)* $(,)?) => {
        sqlx::query!(
            r#"SELECT order_no, user_id, status AS "status: crate::order_status::OrderStatus", sku,
                      kind AS "kind: contracts::order::ProductKind", amount, currency AS "currency: contracts::Currency",
                      payment_method AS "payment_method: contracts::PaymentMethod", payment_no, receipt_no, created_at, paid_at
               FROM orders "# + $after
            $(, $argument)*
        )
        .map(|row| $crate::console::orders::ConsoleOrder {
            order_no: row.order_no.into(),
            user_id: row.user_id.into(),
            status: row.status,
            sku: row.sku,
            kind: row.kind,
            total: contracts::Money { amount: row.amount, currency: row.currency },
            payment_method: row.payment_method,
            payment_no: row.payment_no.map(Into::into),
            receipt_no: row.receipt_no,
            created_at: row.created_at,
            paid_at: row.paid_at,
        })
    };
}
pub(super) use query_orders;

pub async fn find(app: &App, order_no: &OrderNo) -> sqlx::Result<Option<ConsoleOrder>> {
    query_orders!("WHERE bucket = $1 AND order_no = $2", order_no.bucket(), order_no.as_str())
        .fetch_optional(&app.books.order)
        .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OrderFilter {
    status: Option<OrderStatus>,
    user_id: Option<UserId>,
}

/// List everyone's orders
#[utoipa::path(get, path = "/api/v1/admin/orders", tag = "console", security(("bearer" = ["operator"])),
    params(OrderFilter, PageQuery),
    responses((status = OK, description = "One page, newest first", body = Page<ConsoleOrder>)))]
pub async fn list_all_orders(
    State(app): State<App>,
    _: Operator,
    Query(filter): Query<OrderFilter>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<ConsoleOrder>>, Problem> {
    let after = OrderNo::from(
        page.cursor::<u128>()?.map(|order_no| order_no.to_string()).unwrap_or_default(),
    );
    let orders = query_orders!(
        "WHERE created_at <= coalesce((SELECT created_at FROM orders WHERE bucket = $1 AND order_no = $2), 'infinity')
           AND ($2 = '' OR (created_at, order_no) < (SELECT created_at, order_no FROM orders WHERE bucket = $1 AND order_no = $2))
           AND ($3::text IS NULL OR status = $3) AND ($4::bigint IS NULL OR user_id = $4)
         ORDER BY created_at DESC, order_no DESC LIMIT $5",
        after.bucket(),
        after.as_str(),
        filter.status as _,
        filter.user_id.map(|user| user.0),
        page.rows_to_fetch(),
    );
    Ok(Json(
        page.page(orders.fetch_all(&app.books.order).await?, |order| order.order_no.to_string()),
    ))
}

#[derive(Serialize, ToSchema)]
pub struct OrderStory {
    order: ConsoleOrder,
    /// The buyer's, masked; null while the user service is down.
    #[schema(required)]
    phone: Option<String>,
    /// Oldest first.
    timeline: Vec<TimelineEntry>,
}

/// Get an order with all that has happened to it
#[utoipa::path(get, path = "/api/v1/admin/orders/{order_no}", tag = "console", security(("bearer" = ["operator"])),
    params(("order_no" = String, Path)),
    responses((status = OK, description = "The order", body = OrderStory), (status = NOT_FOUND, description = "No such order")))]
pub async fn get_order_story(
    State(app): State<App>,
    _: Operator,
    Path(order_no): Path<OrderNo>,
) -> Result<Json<OrderStory>, Problem> {
    let order = find(&app, &order_no).await?.ok_or_else(|| Problem::not_found("order"))?;
    let phone = app
        .platform
        .peers
        .call_once(&GetMaskedPhone { user_id: order.user_id })
        .await
        .ok()
        .flatten();
    Ok(Json(OrderStory { timeline: timeline::of(&app, &order).await?, order, phone }))
}
