//! Access tokens. Only this service holds the private key; the gateway checks with the public one.

use aws_lc_rs::signature::{Ed25519KeyPair, KeyPair};
use axum::extract::State;
use contracts::{
    UserId,
    user::{Claims, TokenKey},
};
use crypto::Keyring;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use serde::Serialize;
use utoipa::ToSchema;
use web::Json;

use crate::App;

const LIFETIME_SECONDS: i64 = 15 * 60;

#[derive(Serialize, ToSchema)]
pub struct SignedIn {
    user_id: UserId,
    /// Send it as `Authorization: Bearer`.
    access_token: String,
    expires_in_seconds: i64,
}

pub struct Tokens {
    private_key: EncodingKey,
    public_key: TokenKey,
}

impl Tokens {
    pub fn new(seeds: &Keyring) -> anyhow::Result<Self> {
        let (version, seed) = seeds.expose_newest();
        let pair = Ed25519KeyPair::from_seed_unchecked(seed)?;
        Ok(Self {
            private_key: EncodingKey::from_ed_der(pair.to_pkcs8v1()?.as_ref()),
            public_key: TokenKey {
                id: version.to_string(),
                public_key: pair.public_key().as_ref().to_vec(),
            },
        })
    }

    pub fn sign_in(&self, user_id: UserId, operator: bool) -> anyhow::Result<SignedIn> {
        let header =
            Header { kid: Some(self.public_key.id.clone()), ..Header::new(Algorithm::EdDSA) };
        let now = chrono::Utc::now().timestamp();
        let claims = Claims { sub: user_id, iat: now, exp: now + LIFETIME_SECONDS, operator };
        let access_token = jsonwebtoken::encode(&header, &claims, &self.private_key)?;
        Ok(SignedIn { user_id, access_token, expires_in_seconds: LIFETIME_SECONDS })
    }
}

pub async fn list_keys(State(app): State<App>) -> Json<Vec<TokenKey>> {
    Json(vec![app.tokens.public_key.clone()])
}
