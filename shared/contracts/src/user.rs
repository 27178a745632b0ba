//! Access tokens, and calls to the user service.

use axum::http::HeaderName;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{UserId, peers::call};

pub const ACCESS_TOKEN_SECONDS: i64 = 15 * 60;
pub const API_KEY_PREFIX: &str = "vitae_";
/// On an answer that has ended a sign-in, so that the gateway learns of it before the caller does.
pub const TRUST_CHANGED_HEADER: HeaderName = HeaderName::from_static("x-vitae-trust-changed");

/// What an access token says. It is a JWT signed with Ed25519, its key named in `kid`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Claims {
    pub sub: UserId,
    /// The sign-in that it belongs to.
    pub sid: Uuid,
    pub iat: i64,
    pub exp: i64,
    #[serde(default)]
    pub operator: bool,
}

/// All that it takes to judge an access token without asking.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetTrust {
    /// The `as_of` of the last reply, to leave out most of what that told.
    pub since: Option<DateTime<Utc>>,
}
call!(User, "trust", GetTrust => Trust);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trust {
    pub keys: Vec<TokenKey>,
    /// Sign-ins that have ended while a token of theirs may be in date.
    pub ended: Vec<Uuid>,
    pub as_of: DateTime<Utc>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TokenKey {
    pub id: String,
    pub public_key: Vec<u8>,
}

/// Finds an account by its phone, however that is spelt. Refuses what is no phone number.
#[derive(Serialize, Deserialize)]
pub struct FindUser {
    pub phone: String,
}
call!(User, "users/find", FindUser => Option<UserId>);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetMaskedPhone {
    pub user_id: UserId,
}
call!(User, "users/masked-phone", GetMaskedPhone => Option<String>);

/// The whole phone. The operator's reason is the caller's to keep.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RevealPhone {
    pub user_id: UserId,
    pub operator: UserId,
}
call!(User, "users/reveal-phone", RevealPhone => String);

#[derive(Serialize, Deserialize)]
pub struct FindApiKeyOwner {
    pub key: String,
}
call!(User, "api-keys/owner", FindApiKeyOwner => Option<UserId>);
