//! Every error answer, as an RFC 9457 problem.

use std::{fmt, time::Duration};

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use resilience::CallError;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::request_id;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Problem)]
pub struct ProblemBody {
    /// Stable: programs branch on this.
    #[serde(rename = "type")]
    #[schema(example = "/problems/invalid-phone")]
    pub kind: String,
    pub title: String,
    pub status: u16,
    /// For people.
    pub detail: String,
    /// Finds the request in the logs.
    pub request_id: String,
}

#[derive(Debug, Clone)]
pub struct Problem {
    status: StatusCode,
    slug: String,
    detail: String,
    retry_after: Option<Duration>,
}

impl Problem {
    /// `slug` is the stable name, such as `invalid-phone`; `detail` tells a person the cause.
    pub fn new(status: StatusCode, slug: &str, detail: impl Into<String>) -> Self {
        Self { status, slug: slug.to_owned(), detail: detail.into(), retry_after: None }
    }

    pub fn bad_request(slug: &str, detail: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, slug, detail)
    }

    pub fn forbidden(slug: &str, detail: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, slug, detail)
    }

    pub fn conflict(slug: &str, detail: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, slug, detail)
    }

    pub fn unprocessable(slug: &str, detail: impl Into<String>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, slug, detail)
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not-found", format!("There is no such {what}."))
    }

    pub fn unauthenticated() -> Self {
        let detail =
            "Sign in, and send the access token as `Authorization: Bearer`. It lasts 15 minutes.";
        Self::new(StatusCode::UNAUTHORIZED, "unauthenticated", detail)
    }

    pub fn rate_limited(wait: Duration) -> Self {
        let detail = format!("Too many requests. Try again in {} s.", whole_seconds(wait));
        Self::new(StatusCode::TOO_MANY_REQUESTS, "rate-limited", detail).retry_after(wait)
    }

    /// For a request that is turned away before any of it is done.
    pub fn overloaded() -> Self {
        metrics::counter!("vitae_shed_requests_total").increment(1);
        let detail = "Too much is being asked at once. Nothing was done; try again in a moment.";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "overloaded", detail)
            .retry_after(Duration::from_secs(1))
    }

    /// Logs the cause, which the caller does not get to see.
    pub fn unavailable(cause: impl fmt::Display) -> Self {
        tracing::warn!("unavailable: {cause:#}");
        let detail = "A part of the service is not answering. Try again in a moment.";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail)
            .retry_after(Duration::from_secs(1))
    }

    /// Logs the cause, which the caller does not get to see.
    pub fn internal(cause: impl fmt::Display) -> Self {
        tracing::error!("internal error: {cause:#}");
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "internal",
            "Something went wrong on our side.",
        )
    }

    #[must_use]
    pub fn retry_after(self, wait: Duration) -> Self {
        Self { retry_after: Some(wait), ..self }
    }

    pub fn status(&self) -> StatusCode {
        self.status
    }

    pub fn slug(&self) -> &str {
        &self.slug
    }

    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// Reads another service's error answer.
    pub fn parse(status: StatusCode, body: &[u8]) -> Option<Self> {
        let body: ProblemBody = serde_json::from_slice(body).ok()?;
        Some(Self::new(status, body.kind.strip_prefix("/problems/")?, body.detail))
    }

    pub fn body(&self) -> ProblemBody {
        let mut title = self.slug.replace('-', " ");
        if let Some(initial) = title.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        ProblemBody {
            kind: format!("/problems/{}", self.slug),
            title,
            status: self.status.as_u16(),
            detail: self.detail.clone(),
            request_id: request_id::current().to_string(),
        }
    }
}

fn whole_seconds(wait: Duration) -> u64 {
    wait.as_secs_f64().ceil().max(1.0) as u64
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = (self.status, axum::Json(self.body())).into_response();
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/problem+json"));
        if let Some(wait) = self.retry_after {
            headers.insert(header::RETRY_AFTER, whole_seconds(wait).into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.detail, self.slug)
    }
}

impl std::error::Error for Problem {}

impl From<sqlx::Error> for Problem {
    fn from(error: sqlx::Error) -> Self {
        // PostgreSQL's codes for U+0000 in text and in jsonb.
        let code = error.as_database_error().and_then(|error| error.code());
        if matches!(code.as_deref(), Some("22021" | "22P05")) {
            return Self::bad_request("invalid-request", "Text cannot contain the NUL character.");
        }
        if messaging::is_outage(&error) { Self::unavailable(error) } else { Self::internal(error) }
    }
}

impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        error.downcast::<sqlx::Error>().map_or_else(Self::internal, Self::from)
    }
}

/// Passes a refusal on as it is; an unknown outcome asks the caller to try again.
impl From<CallError<Problem>> for Problem {
    fn from(error: CallError<Problem>) -> Self {
        match error {
            CallError::Refused(problem) => problem,
            CallError::Unknown(cause) => Self::unavailable(cause),
        }
    }
}
