//! The HTTP side of idempotency keys.

use std::time::Duration;

use axum::{
    extract::FromRequestParts,
    http::{HeaderName, HeaderValue, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use idempotency::Answer;
use serde::Serialize;

use crate::Problem;

pub const REPLAYED: (HeaderName, HeaderValue) =
    (HeaderName::from_static("idempotent-replayed"), HeaderValue::from_static("true"));
const MAX_KEY_LENGTH: usize = 255;

pub struct IdempotencyKey(pub String);

impl<S: Send + Sync> FromRequestParts<S> for IdempotencyKey {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let header = parts.headers.get("idempotency-key").and_then(|value| value.to_str().ok());
        // The IETF draft quotes the key; most clients send it bare.
        let key = header.unwrap_or_default().trim_matches('"');
        if key.is_empty() || key.len() > MAX_KEY_LENGTH {
            let detail = format!(
                "Send an Idempotency-Key header of 1 to {MAX_KEY_LENGTH} ASCII characters; see /docs."
            );
            return Err(Problem::bad_request("idempotency-key-required", detail));
        }
        Ok(Self(key.to_owned()))
    }
}

pub fn json_answer(status: StatusCode, body: &impl Serialize) -> Result<Answer, Problem> {
    Ok(Answer {
        status: status.as_u16(),
        body: serde_json::to_vec(body).map_err(Problem::internal)?,
    })
}

pub fn first_response(answer: Answer) -> Response {
    let status = StatusCode::from_u16(answer.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let content_type =
        if status.is_success() { "application/json" } else { "application/problem+json" };
    (status, [(header::CONTENT_TYPE, content_type)], answer.body).into_response()
}

pub fn replayed_response(answer: Answer) -> Response {
    ([REPLAYED], first_response(answer)).into_response()
}

impl From<idempotency::Error> for Problem {
    fn from(error: idempotency::Error) -> Self {
        match error {
            idempotency::Error::DifferentRequest => Self::unprocessable(
                "idempotency-key-reused",
                "This Idempotency-Key was used for a different request.",
            ),
            idempotency::Error::StillRunning => Self::conflict(
                "request-in-progress",
                "The first request with this Idempotency-Key is still running.",
            )
            .retry_after(Duration::from_secs(1)),
            idempotency::Error::Database(error) => error.into(),
        }
    }
}
