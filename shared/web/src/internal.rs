//! The callee's side of a call between services.

use std::time::Duration;

use axum::{
    extract::{Request, State},
    http::{HeaderName, HeaderValue},
    middleware::Next,
    response::{IntoResponse, Response},
};
use resilience::terms::Terms;
use telemetry::Parent;
use tokio::time::Instant;
use uuid::Uuid;

use crate::{Problem, request_id};

pub const CLUSTER_SECRET: HeaderName = HeaderName::from_static("x-vitae-cluster-secret");
/// A length of time and not an instant, so that clocks need not agree.
pub const TIME_LEFT_MS: HeaderName = HeaderName::from_static("x-vitae-time-left-ms");
pub const CALLER_RETRIES: HeaderName = HeaderName::from_static("x-vitae-caller-retries");
const WITH_NO_DEADLINE_MS: u32 = 60_000;

/// Middleware that serves a request under its caller's id, trace and terms, in a task of its own: a
/// handler runs to its end even if the caller hangs up, in process just as over HTTP.
pub async fn serve_detached(request: Request, next: Next) -> Response {
    let id = header(&request, request_id::HEADER).unwrap_or_else(Uuid::now_v7);
    let time_left_ms = header(&request, TIME_LEFT_MS).unwrap_or(WITH_NO_DEADLINE_MS);
    let terms = Terms {
        deadline: Instant::now() + Duration::from_millis(time_left_ms.into()),
        caller_retries: request.headers().contains_key(CALLER_RETRIES),
    };
    let name = format!("{} {}", request.method(), request_id::route_of(&request));
    let place: Option<String> = header(&request, HeaderName::from_static(telemetry::TRACEPARENT));
    let parent = Parent::Carried(place.as_deref());
    match tokio::spawn(request_id::scope(id, &name, parent, terms.apply(next.run(request)))).await {
        Ok(response) => response,
        // A panic's message can quote a user's text.
        Err(_) => {
            let answer = async { Problem::internal("the handler panicked").into_response() };
            request_id::scope(id, &name, parent, answer).await
        }
    }
}

fn header<T: std::str::FromStr>(request: &Request, name: HeaderName) -> Option<T> {
    request.headers().get(name)?.to_str().ok()?.parse().ok()
}

/// Middleware for a service with a port of its own: it believes what the gateway says of the
/// caller, so no one else may call more than its probes.
pub async fn require_cluster_secret(
    State(secret): State<HeaderValue>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    if ["/healthz", "/readyz"].contains(&request.uri().path()) {
        return Ok(next.run(request).await);
    }
    let given =
        request.headers().get(CLUSTER_SECRET).map(HeaderValue::as_bytes).unwrap_or_default();
    aws_lc_rs::constant_time::verify_slices_are_equal(given, secret.as_bytes())
        .map_err(|_| Problem::unavailable("a caller did not have the cluster secret"))?;
    Ok(next.run(request).await)
}
