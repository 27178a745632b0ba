//! Access tokens, and calls to the user service.

use serde::{Deserialize, Serialize};

use crate::{UserId, peers::call};

/// What an access token says. It is a JWT signed with Ed25519, its key named in `kid`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Claims {
    pub sub: UserId,
    pub iat: i64,
    pub exp: i64,
    #[serde(default)]
    pub operator: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListTokenKeys {}
call!(User, "token-keys", ListTokenKeys => Vec<TokenKey>);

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
