//! axum's extractors, with problems for rejections.

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Request},
    http::request::Parts,
    response::{IntoResponse, Response},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::Problem;

/// The request's bytes, whose size the gateway has limited.
pub struct Body(pub Bytes);

impl<S: Send + Sync> FromRequest<S> for Body {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let bytes = Bytes::from_request(request, state).await;
        bytes.map(Self).map_err(|rejection| {
            Problem::new(rejection.status(), "invalid-request", rejection.body_text())
        })
    }
}

/// JSON under any content type. A cross-site form gains nothing by it: it has no token, and the
/// gateway turns it away from the routes that set a cookie.
pub struct Json<T>(pub T);

impl<T: DeserializeOwned> Json<T> {
    pub fn parse(bytes: &[u8]) -> Result<T, Problem> {
        use axum::extract::rejection::JsonRejection::JsonDataError;
        axum::Json::from_bytes(bytes).map(|json| json.0).map_err(|rejection| match rejection {
            JsonDataError(error) => Problem::unprocessable("invalid-request", error.body_text()),
            other => Problem::bad_request("malformed-json", other.body_text()),
        })
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        Self::parse(&Body::from_request(request, state).await?.0).map(Self)
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

/// An id that cannot be parsed names nothing, so it is a 404 like any other.
pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|_| Problem::not_found("object"))
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query
            .map(|query| Self(query.0))
            .map_err(|error| Problem::bad_request("invalid-request", error.body_text()))
    }
}
