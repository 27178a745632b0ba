//! Starting to pay an order.

use axum::{extract::State, http::StatusCode};
use contracts::{
    Caller, ClientIp, Currency, OrderNo, PaymentMethod,
    order::ProductKind,
    payment::{OpenPayment, Payment},
    wallet::WALLET_CURRENCY,
};
use serde::Deserialize;
use utoipa::ToSchema;
use web::{Json, Path, Problem};

use crate::{
    App,
    order::Order,
    state::{OrderStatus, not_payable},
    wallet_payments,
};

#[derive(Deserialize, ToSchema)]
pub struct NewPayment {
    method: PaymentMethod,
}

/// Pay an order
///
/// Asking again returns that method's open attempt. A wallet payment has succeeded when this answers;
/// for the others, watch the order's status.
#[utoipa::path(post, path = "/api/v1/orders/{order_no}/payments", tag = "orders", security(("bearer" = [])),
    params(("order_no" = String, Path)), request_body = NewPayment,
    responses(
        (status = CREATED, description = "The attempt", body = Payment),
        (status = PAYMENT_REQUIRED, description = "`insufficient-balance`"),
        (status = NOT_FOUND, description = "No such order"),
        (status = CONFLICT, description = "`order-not-payable`: it is paid or closed"),
        (status = UNPROCESSABLE_ENTITY, description = "`method-not-available` or `currency-not-accepted`")))]
pub async fn pay_order(
    State(app): State<App>,
    Caller(buyer): Caller,
    ClientIp(client_ip): ClientIp,
    Path(order_no): Path<OrderNo>,
    Json(NewPayment { method }): Json<NewPayment>,
) -> Result<(StatusCode, Json<Payment>), Problem> {
    let _counted = app.checkouts.enter();
    let order = Order::of_buyer(&app.platform.db, buyer, &order_no).await?;
    check_payable(&app, &order, method)?;
    if method == PaymentMethod::Wallet {
        return Ok((StatusCode::CREATED, Json(wallet_payments::pay(&app, &order).await?)));
    }
    let attempt = OpenPayment {
        return_url: app
            .platform
            .public_url
            .join(&format!("checkout/{order_no}"))
            .map_err(Problem::internal)?,
        description: describe(&order),
        amount: order.total(),
        expires_at: order.expires_at,
        user_id: buyer,
        order_no,
        method,
        client_ip,
    };
    Ok((StatusCode::CREATED, Json(app.platform.peers.call(&attempt).await?)))
}

fn check_payable(app: &App, order: &Order, method: PaymentMethod) -> Result<(), Problem> {
    if order.status != OrderStatus::Pending || order.expires_at <= chrono::Utc::now() {
        return Err(not_payable());
    }
    if method == PaymentMethod::Wallet && order.kind == ProductKind::TopUp {
        return Err(Problem::unprocessable(
            "method-not-available",
            "A wallet cannot pay for its own top-up.",
        ));
    }
    if method != PaymentMethod::Wallet && !app.provider_methods.contains(&method) {
        return Err(Problem::unprocessable(
            "method-not-available",
            "This site does not take that payment method.",
        ));
    }
    if !accepts(method, order.currency) {
        let detail = format!("That payment method cannot pay in {}.", order.currency.code());
        return Err(Problem::unprocessable("currency-not-accepted", detail));
    }
    Ok(())
}

pub fn accepts(method: PaymentMethod, currency: Currency) -> bool {
    match method {
        PaymentMethod::Wechat | PaymentMethod::WechatH5 => currency == Currency::Cny,
        PaymentMethod::Wallet => currency == WALLET_CURRENCY,
        PaymentMethod::Stripe => true,
    }
}

/// What the provider's page and the buyer's statement show.
fn describe(order: &Order) -> String {
    match order.kind {
        ProductKind::Membership => format!("Vitae membership, {} days", order.days),
        ProductKind::Exports => format!("Vitae exports ({})", order.exports),
        ProductKind::TopUp => "Vitae wallet top-up".to_owned(),
    }
}
