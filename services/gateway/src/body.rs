//! Reads a request's body within the limits of size and time.

use std::time::Duration;

use axum::{
    body::{Body, Bytes, HttpBody},
    http::StatusCode,
};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use tokio::time::timeout;
use web::Problem;

/// A client that is still sending when the connection closes sees a reset, and not the answer.
const DRAIN: Duration = Duration::from_secs(1);

pub async fn read(mut body: Body, limit: usize, patience: Duration) -> Result<Bytes, Problem> {
    if body.size_hint().lower() <= limit as u64 {
        match timeout(patience, Limited::new(&mut body, limit).collect()).await {
            Ok(Ok(whole)) => return Ok(whole.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => {}
            Ok(Err(_)) => {
                return Err(Problem::bad_request(
                    "invalid-request",
                    "The request's body broke off.",
                ));
            }
            Err(_) => {
                return Err(Problem::new(
                    StatusCode::REQUEST_TIMEOUT,
                    "too-slow",
                    "The request's body took too long.",
                ));
            }
        }
    }
    let _ = timeout(DRAIN, async { while let Some(Ok(_)) = body.frame().await {} }).await;
    let detail = format!("The request's body is larger than the limit of {limit} bytes.");
    Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "too-large", detail))
}
