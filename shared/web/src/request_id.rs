//! One id follows a request through every service, log line and error answer.

use axum::{
    extract::{MatchedPath, Request},
    http::HeaderName,
};
use telemetry::Parent;
use tracing::Instrument;
use uuid::Uuid;

pub const HEADER: HeaderName = HeaderName::from_static("x-request-id");

tokio::task_local! {
    static REQUEST_ID: Uuid;
}

/// The id of the request being served. Background work gets a new one each time.
pub fn current() -> Uuid {
    REQUEST_ID.try_with(|id| *id).unwrap_or_else(|_| Uuid::now_v7())
}

/// Does `work` under that id, as one span of a trace.
pub fn scope<Work: Future>(
    id: Uuid,
    name: &str,
    parent: Parent,
    work: Work,
) -> impl Future<Output = Work::Output> + use<Work> {
    // At this level no filter can keep a line and drop its id.
    let span = tracing::error_span!(parent: None, "request", request_id = %id, otel.name = name);
    REQUEST_ID.scope(id, work.instrument(telemetry::placed(span, parent)))
}

/// Safe to log, unlike the path, which can hold a share link's token.
pub fn route_of(request: &Request) -> &str {
    request.extensions().get().map_or("other", MatchedPath::as_str)
}
