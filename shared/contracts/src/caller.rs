//! Who is calling, as the gateway tells it. The gateway drops these headers from outside requests.

use std::{net::IpAddr, str::FromStr};

use axum::{
    extract::FromRequestParts,
    http::{HeaderName, StatusCode, request::Parts},
};
use web::Problem;

use crate::UserId;

pub const USER_HEADER: HeaderName = HeaderName::from_static("x-vitae-user");
pub const OPERATOR_HEADER: HeaderName = HeaderName::from_static("x-vitae-operator");
pub const CLIENT_IP_HEADER: HeaderName = HeaderName::from_static("x-vitae-client-ip");

/// The signed-in user.
pub struct Caller(pub UserId);

/// A signed-in user with the operator role.
pub struct Operator(pub UserId);

pub struct ClientIp(pub IpAddr);

fn header<T: FromStr>(parts: &Parts, name: HeaderName) -> Option<T> {
    parts.headers.get(name)?.to_str().ok()?.parse().ok()
}

impl<S: Send + Sync> FromRequestParts<S> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        header(parts, USER_HEADER).map(Self).ok_or_else(Problem::unauthenticated)
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Operator {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let refusal = || {
            Problem::new(StatusCode::FORBIDDEN, "operators-only", "This needs the operator role.")
        };
        header(parts, OPERATOR_HEADER).map(Self).ok_or_else(refusal)
    }
}

impl<S: Send + Sync> FromRequestParts<S> for ClientIp {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        header(parts, CLIENT_IP_HEADER)
            .map(Self)
            .ok_or_else(|| Problem::internal("the gateway named no client"))
    }
}
