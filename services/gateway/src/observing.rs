//! Gives each request its id, its trace, its log line and its count.

use axum::{
    extract::Request,
    http::{HeaderValue, Method},
    middleware::Next,
    response::Response,
};
use telemetry::Parent;
use tokio::time::Instant;
use uuid::Uuid;
use web::request_id;

const USUAL_METHODS: [Method; 5] =
    [Method::GET, Method::HEAD, Method::POST, Method::PUT, Method::DELETE];

/// The id is always the gateway's own: the recovery log and lock owners depend on its being unique.
pub async fn observe(request: Request, next: Next) -> Response {
    let (id, began) = (Uuid::now_v7(), Instant::now());
    // Each label is a series to store, so a caller must not be able to invent one.
    let method =
        if USUAL_METHODS.contains(request.method()) { request.method().as_str() } else { "OTHER" };
    let route = request_id::route_of(&request);
    let (name, is_api) = (format!("{method} {route}"), route.starts_with("/api/"));
    let place = request
        .headers()
        .get(telemetry::TRACEPARENT)
        .and_then(|it| it.to_str().ok())
        .map(str::to_owned);
    let parent = match place.as_deref() {
        None if is_api => Parent::None,
        place => Parent::Carried(place),
    };
    let mut response = request_id::scope(id, &name, parent, async {
        let response = next.run(request).await;
        tracing::debug!(status = response.status().as_u16(), "answered");
        response
    })
    .await;
    if is_api {
        let status = response.status().as_str().to_owned();
        metrics::counter!("vitae_requests_total", "route" => name.clone(), "status" => status)
            .increment(1);
        metrics::histogram!("vitae_request_seconds", "route" => name).record(began.elapsed());
        let is_repeat = response.headers().contains_key(web::REPLAYED.0);
        metrics::counter!("vitae_repeated_requests_total").increment(is_repeat.into());
    }
    response
        .headers_mut()
        .extend(HeaderValue::try_from(id.to_string()).map(|id| (request_id::HEADER, id)));
    response
}
