//! One box for whatever a buyer or a provider quotes.

use axum::extract::State;
use contracts::{
    Operator, OrderNo, UserId,
    user::{FindUser, GetMaskedPhone},
};
use resilience::CallError;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;
use web::{Json, Problem};

use super::orders::{self, ConsoleOrder, query_orders};
use crate::App;

const MAX_QUERY_BYTES: usize = 255;

#[derive(Deserialize, ToSchema)]
pub struct SearchRequest {
    /// An order number, Transaction ID, payment number, user id or phone.
    query: String,
}

#[derive(Default, Serialize, ToSchema)]
pub struct SearchResult {
    #[schema(required)]
    user: Option<FoundUser>,
    /// The one order, or the user's newest hundred.
    orders: Vec<ConsoleOrder>,
}

#[derive(Serialize, ToSchema)]
pub struct FoundUser {
    user_id: UserId,
    #[schema(example = "+86137****0000")]
    phone: String,
}

/// Search for a buyer or an order
///
/// It is a POST so that no phone gets into a URL.
#[utoipa::path(post, path = "/api/v1/admin/search", tag = "console", security(("bearer" = ["operator"])),
    request_body = SearchRequest, responses((status = OK, description = "What was found, if anything", body = SearchResult)))]
pub async fn search_orders(
    State(app): State<App>,
    _: Operator,
    Json(SearchRequest { query }): Json<SearchRequest>,
) -> Result<Json<SearchResult>, Problem> {
    if query.len() > MAX_QUERY_BYTES {
        return Err(Problem::unprocessable(
            "invalid-request",
            format!("A query has at most {MAX_QUERY_BYTES} bytes."),
        ));
    }
    // Numbers get pasted in groups, or with the backtick of WeChat Pay's bill.
    let number: String =
        query.nfkc().filter(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-')).collect();
    let mut orders = Vec::new();
    // The phone is tried first, so that it reaches no database, nor a database's log.
    let user_id = match app.platform.peers.call(&FindUser { phone: query }).await {
        Ok(owner) => owner,
        Err(CallError::Refused(_)) => {
            for order_no in order_numbers(&app, &number).await? {
                orders.extend(orders::find(&app, &order_no).await?);
            }
            orders.first().map(|order| order.user_id).or(number.parse().ok())
        }
        Err(unknown) => return Err(unknown.into()),
    };
    let Some(user_id) = user_id else { return Ok(Json(SearchResult::default())) };
    if orders.is_empty() {
        orders = query_orders!(
            "WHERE bucket = $1 AND user_id = $2 ORDER BY created_at DESC LIMIT 100",
            user_id.bucket(),
            user_id.0
        )
        .fetch_all(&app.books.order)
        .await?;
    }
    let phone = app.platform.peers.call(&GetMaskedPhone { user_id }).await?;
    Ok(Json(SearchResult { user: phone.map(|phone| FoundUser { user_id, phone }), orders }))
}

async fn order_numbers(app: &App, number: &str) -> sqlx::Result<Vec<OrderNo>> {
    let at_providers = sqlx::query_scalar!(
        "SELECT order_no FROM payments WHERE payment_no IN (
             SELECT $1::text UNION SELECT payment_no FROM settlements WHERE transaction_id = $1
             UNION SELECT payment_no FROM mismatched_settlements WHERE transaction_id = $1
             UNION SELECT payment_no FROM payment_refunds WHERE refund_no = $1)",
        number,
    );
    let from_wallet = sqlx::query_scalar!(
        "SELECT order_no FROM wallet_payments WHERE payment_no = upper($1)",
        number
    );
    let mut numbers = vec![number.to_owned()];
    numbers.extend(at_providers.fetch_all(&app.books.payment).await?);
    numbers.extend(from_wallet.fetch_all(&app.books.order).await?);
    numbers.dedup();
    Ok(numbers.into_iter().map(OrderNo::from).collect())
}
