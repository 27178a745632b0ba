//! Who is calling, as the gateway tells it. The gateway drops these headers from outside requests.

use std::{
    net::{IpAddr, Ipv6Addr},
    str::FromStr,
};

use axum::{
    extract::FromRequestParts,
    http::{HeaderName, request::Parts},
};
use uuid::Uuid;
use web::Problem;

use crate::UserId;

pub const USER_HEADER: HeaderName = HeaderName::from_static("x-vitae-user");
pub const SIGN_IN_HEADER: HeaderName = HeaderName::from_static("x-vitae-sign-in");
pub const OPERATOR_HEADER: HeaderName = HeaderName::from_static("x-vitae-operator");
pub const CLIENT_IP_HEADER: HeaderName = HeaderName::from_static("x-vitae-client-ip");

/// The user, by access token or by API key.
pub struct Caller(pub UserId);

/// The user in person: an API key has no sign-in.
#[derive(Clone, Copy)]
pub struct SignIn {
    pub user: UserId,
    pub id: Uuid,
}

/// A signed-in user with the operator role.
pub struct Operator(pub UserId);

pub struct ClientIp(pub IpAddr);

/// What a limit by address counts against: one IPv6 subscriber has a whole /64.
pub fn subscriber_of(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        IpAddr::V4(_) => address,
    }
}

fn header<T: FromStr>(parts: &Parts, name: HeaderName) -> Option<T> {
    parts.headers.get(name)?.to_str().ok()?.parse().ok()
}

impl<S: Send + Sync> FromRequestParts<S> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        header(parts, USER_HEADER).map(Self).ok_or_else(Problem::unauthenticated)
    }
}

impl<S: Send + Sync> FromRequestParts<S> for SignIn {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let Caller(user) = Caller::from_request_parts(parts, state).await?;
        let refusal =
            || Problem::forbidden("sign-in-required", "An API key cannot do this. Sign in.");
        Ok(Self { user, id: header(parts, SIGN_IN_HEADER).ok_or_else(refusal)? })
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Operator {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let refusal = || Problem::forbidden("operators-only", "This needs the operator role.");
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
