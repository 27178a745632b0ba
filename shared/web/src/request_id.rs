//! One id follows a request through every service, log line and error answer.

use axum::{
    extract::Request,
    http::HeaderName,
    middleware::Next,
    response::{IntoResponse, Response},
};
use tracing::Instrument;
use uuid::Uuid;

use crate::Problem;

pub const HEADER: HeaderName = HeaderName::from_static("x-request-id");

tokio::task_local! {
    static REQUEST_ID: Uuid;
}

/// The id of the request being served. Background work gets a new one each time.
pub fn current() -> Uuid {
    REQUEST_ID.try_with(|id| *id).unwrap_or_else(|_| Uuid::now_v7())
}

pub async fn scope<T>(id: Uuid, work: impl Future<Output = T>) -> T {
    REQUEST_ID.scope(id, work.instrument(tracing::info_span!(parent: None, "request", %id))).await
}

/// Middleware that serves a request under its caller's id, in a task of its own: a handler runs
/// to its end even if the caller hangs up, in process just as over HTTP.
pub async fn serve_detached(request: Request, next: Next) -> Response {
    let given =
        request.headers().get(HEADER).and_then(|id| Uuid::try_parse_ascii(id.as_bytes()).ok());
    let id = given.unwrap_or_else(Uuid::now_v7);
    match tokio::spawn(scope(id, next.run(request))).await {
        Ok(response) => response,
        // A panic's message can quote a user's text.
        Err(_) => {
            scope(id, async { Problem::internal("the handler panicked").into_response() }).await
        }
    }
}
