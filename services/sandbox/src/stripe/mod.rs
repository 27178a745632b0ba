//! Stripe's API v1: Checkout sessions, refunds, and the lists of charges and disputes.

mod events;
mod idempotency;
mod lists;
mod objects;
mod refunds;
mod sessions;

use std::collections::BTreeMap;

use axum::{
    Json, Router,
    extract::{Request, State},
    http::{StatusCode, header::AUTHORIZATION},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
    routing::{get, post},
};
pub use events::{refund_event, session_event, sign_event};
use serde_json::json;

use crate::{
    Sandbox,
    books::{self, Payment},
    faults::{Call, Effect, Fault},
};

/// A form or a query string, with its bracketed keys left flat.
type Parameters = BTreeMap<String, String>;

pub fn routes(sandbox: &Sandbox) -> Router<Sandbox> {
    Router::new()
        .route("/v1/checkout/sessions", post(sessions::create).get(lists::sessions))
        .route("/v1/checkout/sessions/{id}", get(sessions::retrieve))
        .route("/v1/checkout/sessions/{id}/expire", post(sessions::expire))
        .route("/v1/refunds", post(refunds::create).get(lists::refunds))
        .route("/v1/refunds/{id}", get(refunds::retrieve))
        .route("/v1/charges", get(lists::charges))
        .route("/v1/disputes", get(lists::disputes))
        .route_layer(from_fn_with_state(sandbox.clone(), idempotency::replay))
        .route_layer(from_fn_with_state(sandbox.clone(), authenticate))
}

async fn authenticate(
    State(sandbox): State<Sandbox>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let expected = format!("Bearer {}", sandbox.credentials.stripe.secret_key);
    if request.headers().get(AUTHORIZATION).is_none_or(|given| *given != expected) {
        let refusal = Refusal::invalid(None, "The API key is not this account's.");
        return Err(Refusal { status: StatusCode::UNAUTHORIZED, ..refusal });
    }
    Ok(next.run(request).await)
}

#[derive(Clone)]
struct Refusal {
    status: StatusCode,
    kind: &'static str,
    code: Option<&'static str>,
    message: String,
    /// Set when the request failed validation, so that no work began.
    param: Option<&'static str>,
}

impl Refusal {
    fn invalid(code: Option<&'static str>, message: impl Into<String>) -> Self {
        let (status, kind) = (StatusCode::BAD_REQUEST, "invalid_request_error");
        Self { status, kind, code, message: message.into(), param: None }
    }

    fn parameter(name: &'static str, rule: &str) -> Self {
        Self { param: Some(name), ..Self::invalid(None, format!("{name} {rule}.")) }
    }

    fn missing() -> Self {
        let refusal = Self::invalid(Some("resource_missing"), "No such object.");
        Self { status: StatusCode::NOT_FOUND, ..refusal }
    }

    fn api_error() -> Self {
        let refusal = Self::invalid(None, "Something went wrong on this side.");
        Self { status: StatusCode::INTERNAL_SERVER_ERROR, kind: "api_error", ..refusal }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let error = json!({"type": self.kind, "code": self.code, "message": self.message, "param": self.param});
        (self.status, axum::Extension(self), Json(json!({"error": error}))).into_response()
    }
}

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        tracing::error!("the Stripe stand-in failed: {:#}", error.into());
        Self::api_error()
    }
}

async fn find(sandbox: &Sandbox, key: &str) -> Result<Payment, Refusal> {
    books::find(&sandbox.db, key).await?.filter(Payment::is_stripe).ok_or_else(Refusal::missing)
}

async fn fault(sandbox: &Sandbox, call: Call, payment: &Payment) -> Result<Fault, Refusal> {
    let fault = Fault::take(&sandbox.db, call, payment).await?;
    match fault.effect() {
        Some(Effect::Fail) => Err(Refusal::api_error()),
        Some(Effect::Refuse) => Err(Refusal::invalid(None, "The account may not do this.")),
        Some(Effect::ShortBalance) => {
            Err(Refusal::invalid(Some("balance_insufficient"), "The balance is too low."))
        }
        _ => Ok(fault),
    }
}

fn text<'a>(parameters: &'a Parameters, name: &'static str) -> Result<&'a str, Refusal> {
    let value = parameters.get(name).filter(|value| !value.is_empty());
    value.map(String::as_str).ok_or_else(|| Refusal::parameter(name, "is required"))
}

fn integer(parameters: &Parameters, name: &'static str) -> Result<Option<i64>, Refusal> {
    let value = parameters.get(name).map(|value| value.parse()).transpose();
    value.map_err(|_| Refusal::parameter(name, "must be an integer"))
}
