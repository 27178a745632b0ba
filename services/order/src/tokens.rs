//! Order tokens: one token, one order.
//!
//! A token is signed for its user, so it is good without Redis. Redis only picks which of several
//! requests does the work; the unique index on user and token is what allows a single order.

use std::sync::LazyLock;

use axum::{extract::State, http::StatusCode};
use chrono::Utc;
use contracts::{Caller, UserId};
use redis::{AsyncCommands, ExistenceCheck, Script, SetExpiry, SetOptions};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use web::{Json, Problem};

use crate::{App, admission};

const PURPOSE: &str = "order-token";

static CLAIM: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("claim_token.lua")));

#[derive(Serialize, ToSchema)]
pub struct OrderToken {
    /// Send it as the `Idempotency-Key` of one order.
    token: String,
}

pub struct Token {
    pub id: Uuid,
    expires_at_ms: i64,
}

#[derive(PartialEq, Eq)]
pub enum Claim {
    Won,
    /// Another request has it, and is working, done or dead.
    Taken,
    /// Redis is down or has forgotten the token.
    Unknown,
}

/// Get an order token
#[utoipa::path(post, path = "/api/v1/order-tokens", tag = "orders", security(("bearer" = [])),
    responses((status = CREATED, description = "Valid for five minutes, for this user", body = OrderToken)))]
pub async fn create_order_token(
    State(app): State<App>,
    Caller(user): Caller,
) -> Result<(StatusCode, Json<OrderToken>), Problem> {
    admission::admit_checkout(&app)?;
    let lifetime_ms = app.settings.order_token_lifetime.as_millis() as u64;
    let token = Token {
        id: Uuid::new_v4(),
        expires_at_ms: Utc::now().timestamp_millis() + lifetime_ms.cast_signed(),
    };
    let stored = app
        .platform
        .redis
        .clone()
        .pset_ex::<_, _, ()>(token.redis_key(), "issued", lifetime_ms)
        .await;
    if let Err(error) = stored {
        tracing::debug!(%error, "an order token is not in Redis");
    }
    let claims = format!("{}.{}", token.id.simple(), token.expires_at_ms);
    let signature =
        hex::encode(app.vault.keys().keyed_hash(PURPOSE, format!("{user}.{claims}").as_bytes()));
    Ok((StatusCode::CREATED, Json(OrderToken { token: format!("{claims}.{signature}") })))
}

impl Token {
    pub fn verify(app: &App, user: UserId, text: &str) -> Option<Self> {
        let (claims, signature) = text.rsplit_once('.')?;
        let signed = app.vault.keys().is_keyed_hash(
            PURPOSE,
            format!("{user}.{claims}").as_bytes(),
            &hex::decode(signature).ok()?,
        );
        let (id, expires_at_ms) = claims.split_once('.').filter(|_| signed)?;
        Some(Self { id: id.parse().ok()?, expires_at_ms: expires_at_ms.parse().ok()? })
    }

    pub fn has_expired(&self) -> bool {
        self.expires_at_ms <= Utc::now().timestamp_millis()
    }

    pub async fn claim(&self, app: &App) -> Claim {
        let before = CLAIM
            .key(self.redis_key())
            .invoke_async::<Option<String>>(&mut app.platform.redis.clone())
            .await;
        match before.unwrap_or_default().as_deref() {
            Some("issued") => Claim::Won,
            Some(_) => Claim::Taken,
            None => Claim::Unknown,
        }
    }

    /// After a refusal, so that the next try need not wait for an order that is not coming.
    pub async fn release(&self, app: &App) {
        let if_present = SetOptions::default()
            .conditional_set(ExistenceCheck::XX)
            .with_expiration(SetExpiry::KEEPTTL);
        let _: Result<(), _> =
            app.platform.redis.clone().set_options(self.redis_key(), "issued", if_present).await;
    }

    fn redis_key(&self) -> String {
        format!("order-token:{}", self.id)
    }
}

pub fn invalid_token() -> Problem {
    Problem::bad_request(
        "invalid-order-token",
        "The order token is not yours or has expired. Get a new one.",
    )
}
