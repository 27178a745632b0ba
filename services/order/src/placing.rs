//! `POST /orders`: however often a token is sent, it gives one order and one answer.

use std::time::Duration;

use axum::{
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use contracts::{Caller, Currency, OrderNo, UserId};
use serde::Deserialize;
use utoipa::ToSchema;
use web::{IdempotencyKey, Json, Problem};

use crate::{
    App, catalogue, offers,
    order::{Order, OrderView, query_orders},
    tokens::{Claim, Token, invalid_token},
};

/// A repeat looks for the first request's order after each of these pauses, and then presumes that
/// request dead and does the work itself.
const PAUSES_MS: [u64; 6] = [0, 20, 50, 100, 300, 500];

#[derive(Deserialize, ToSchema)]
pub struct NewOrder {
    #[schema(example = "pro-month")]
    sku: String,
    /// One of the product's `prices`; that of its `price` if left out.
    currency: Option<Currency>,
}

/// Place an order
///
/// A repeat with the same token gets the first answer, marked `Idempotent-Replayed: true`.
#[utoipa::path(post, path = "/api/v1/orders", tag = "orders", security(("bearer" = [])), request_body = NewOrder,
    params(("Idempotency-Key" = String, Header, description = "A token from `POST /order-tokens`")),
    responses(
        (status = CREATED, description = "The order, pending", body = OrderView),
        (status = BAD_REQUEST, description = "`invalid-order-token`"),
        (status = CONFLICT, description = "`sold-out` or `offer-already-taken`"),
        (status = UNPROCESSABLE_ENTITY, description = "`unknown-product`, `currency-not-accepted` or `idempotency-key-reused`")))]
pub async fn place_order(
    State(app): State<App>,
    Caller(buyer): Caller,
    IdempotencyKey(token): IdempotencyKey,
    Json(wanted): Json<NewOrder>,
) -> Result<Response, Problem> {
    let answer = place(app, buyer, &token, wanted).await;
    let is_invalid = answer.as_ref().is_err_and(|problem| problem.slug() == invalid_token().slug());
    metrics::counter!("vitae_order_tokens_total").increment(1);
    metrics::counter!("vitae_order_token_errors_total").increment(is_invalid.into());
    answer
}

async fn place(
    app: App,
    buyer: UserId,
    token: &str,
    wanted: NewOrder,
) -> Result<Response, Problem> {
    let _counted = app.checkouts.enter();
    let token = Token::verify(&app, buyer, token).ok_or_else(invalid_token)?;
    if token.claim(&app).await == Claim::Taken
        && let Some(first) = wait_for_first(&app, buyer, &token).await?
    {
        return replay(&app, first, &wanted);
    }
    let refusal = match create(&app, buyer, &token, &wanted).await {
        Ok(Some(order)) => {
            return Ok((StatusCode::CREATED, Json(order.view(&app.settings))).into_response());
        }
        Ok(None) => idempotency::Error::StillRunning.into(),
        Err(refusal) => refusal,
    };
    // Another request may have used the token just now, or before it expired or the offer sold out.
    if let Some(first) = find_first(&app, buyer, &token).await? {
        return replay(&app, first, &wanted);
    }
    token.release(&app).await;
    Err(refusal)
}

/// `None` if the token has been used.
async fn create(
    app: &App,
    buyer: UserId,
    token: &Token,
    wanted: &NewOrder,
) -> Result<Option<Order>, Problem> {
    if token.has_expired() {
        return Err(invalid_token());
    }
    let product = catalogue::quote(app, &wanted.sku, wanted.currency).await?;
    let turn = match product.stock_left {
        Some(0) => return Err(offers::sold_out()),
        Some(_) => offers::take_turn(app, &product.sku).await?,
        None => None,
    };
    let order_no = OrderNo::new(app.ids.next().map_err(Problem::unavailable)?, buyer);
    let mut tx = app.platform.begin().await?;
    let inserted = query_orders!(
        "INSERT INTO orders (bucket, order_no, user_id, token_id, sku, kind, days, exports, amount, currency, status, expires_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, 'pending', now() + make_interval(secs => $11))
         ON CONFLICT (bucket, user_id, token_id) DO NOTHING RETURNING",
        "",
        buyer.bucket(),
        order_no.as_str(),
        buyer.0,
        token.id,
        product.sku,
        product.kind as _,
        product.grants.days,
        product.grants.exports,
        product.price.amount,
        product.price.currency.code(),
        app.settings.unpaid_order_lifetime.as_secs_f64(),
    );
    let Some(order) = inserted.fetch_optional(&mut *tx).await? else { return Ok(None) };
    if product.stock_left.is_some() {
        offers::reserve(&mut tx, turn.as_ref(), &product.sku, buyer, &order_no).await?;
    }
    tx.commit().await?;
    sabotage::crash_point!("order-placed");
    Ok(Some(order))
}

async fn wait_for_first(app: &App, buyer: UserId, token: &Token) -> sqlx::Result<Option<Order>> {
    for pause in PAUSES_MS {
        tokio::time::sleep(Duration::from_millis(pause)).await;
        if let Some(first) = find_first(app, buyer, token).await? {
            return Ok(Some(first));
        }
    }
    Ok(None)
}

async fn find_first(app: &App, buyer: UserId, token: &Token) -> sqlx::Result<Option<Order>> {
    query_orders!(
        "SELECT",
        "FROM orders WHERE bucket = $1 AND user_id = $2 AND token_id = $3",
        buyer.bucket(),
        buyer.0,
        token.id
    )
    .fetch_optional(&app.platform.db)
    .await
}

fn replay(app: &App, first: Order, wanted: &NewOrder) -> Result<Response, Problem> {
    if first.sku != wanted.sku || wanted.currency.is_some_and(|currency| currency != first.currency)
    {
        return Err(idempotency::Error::DifferentRequest.into());
    }
    Ok((StatusCode::CREATED, [web::REPLAYED], Json(first.into_placed().view(&app.settings)))
        .into_response())
}
