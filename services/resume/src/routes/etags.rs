//! A resume's version in HTTP: out as `ETag`, and back as `If-Match`.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use web::{Json, Problem};

use crate::store::Resume;

pub fn etag(version: i64) -> String {
    format!("\"{version}\"")
}

impl IntoResponse for Resume {
    fn into_response(self) -> Response {
        ([(header::ETAG, etag(self.version))], Json(self)).into_response()
    }
}

/// The versions that a save may replace.
pub struct IfMatch(pub Vec<i64>);

impl<S: Send + Sync> FromRequestParts<S> for IfMatch {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let tags = parts.headers.get(header::IF_MATCH).and_then(|value| value.to_str().ok());
        // `*` names no version, and would overwrite a save that the caller has never seen.
        let Some(tags) = tags.filter(|tags| !matches!(tags.trim(), "" | "*")) else {
            let detail = "Send the ETag of the version that you edited in If-Match.";
            return Err(Problem::new(
                StatusCode::PRECONDITION_REQUIRED,
                "version-required",
                detail,
            ));
        };
        // A proxy that compresses the answer marks its ETag as weak.
        let version =
            |tag: &str| tag.trim().trim_start_matches("W/").trim_matches('"').parse().ok();
        Ok(Self(tags.split(',').filter_map(version).collect()))
    }
}
