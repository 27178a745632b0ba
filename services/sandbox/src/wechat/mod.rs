//! WeChat Pay API v3, as a direct merchant in public-key mode sees it.

mod bill;
mod keys;
mod notices;
mod payments;
mod refunds;
mod signatures;

use axum::{
    Json, Router,
    http::StatusCode,
    middleware::from_fn_with_state,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use chrono::{DateTime, FixedOffset, SecondsFormat, Utc};
pub use keys::Keys;
pub use notices::{payment_notice, refund_notice};
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::{
    Sandbox,
    books::{self, Payment},
    faults::{Call, Effect, Fault},
};

const BEIJING: FixedOffset = FixedOffset::east_opt(8 * 3600).expect("eight hours is an offset");

pub fn routes(sandbox: &Sandbox) -> Router<Sandbox> {
    Router::new()
        .route("/v3/pay/transactions/native", post(payments::prepay_native))
        .route("/v3/pay/transactions/h5", post(payments::prepay_h5))
        .route("/v3/pay/transactions/id/{transaction_id}", get(payments::query))
        .route("/v3/pay/transactions/out-trade-no/{no}", get(payments::query))
        .route("/v3/pay/transactions/out-trade-no/{no}/close", post(payments::close))
        .route("/v3/refund/domestic/refunds", post(refunds::create))
        .route("/v3/refund/domestic/refunds/{no}", get(refunds::query))
        .route("/v3/bill/tradebill", get(bill::prepare))
        .route_layer(from_fn_with_state(sandbox.clone(), signatures::sign_answer))
        .route("/v3/billdownload/file", get(bill::download))
        .route_layer(from_fn_with_state(sandbox.clone(), signatures::check_request))
}

/// An error answer: its status, `code` and `message`.
struct Refusal(StatusCode, &'static str, String);

impl Refusal {
    fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Self(status, code, message.into())
    }

    fn bad_request(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, code, message)
    }

    fn system_error() -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "SYSTEM_ERROR", "Try the same call again.")
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({"code": self.1, "message": self.2}))).into_response()
    }
}

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        tracing::error!("the WeChat Pay stand-in failed: {:#}", error.into());
        Self::system_error()
    }
}

fn require(holds: bool, rule: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::bad_request("PARAM_ERROR", rule)) }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body)
        .map_err(|error| Refusal::bad_request("PARAM_ERROR", error.to_string()))
}

async fn find(sandbox: &Sandbox, key: &str) -> Result<Payment, Refusal> {
    let payment = books::find(&sandbox.db, key).await?.filter(|payment| !payment.is_stripe());
    payment.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "ORDER_NOT_EXIST", "No such order."))
}

async fn fault(sandbox: &Sandbox, call: Call, payment: &Payment) -> Result<Fault, Refusal> {
    let fault = Fault::take(&sandbox.db, call, payment).await?;
    let forbidden = |code, message| Err(Refusal::new(StatusCode::FORBIDDEN, code, message));
    match fault.effect() {
        Some(Effect::Fail) => Err(Refusal::system_error()),
        Some(Effect::Refuse) => forbidden("NO_AUTH", "The merchant may not do this."),
        Some(Effect::ShortBalance) => forbidden("NOT_ENOUGH", "The balance is too low."),
        _ => Ok(fault),
    }
}

fn timestamp(time: DateTime<Utc>) -> String {
    time.with_timezone(&BEIJING).to_rfc3339_opts(SecondsFormat::Secs, false)
}
