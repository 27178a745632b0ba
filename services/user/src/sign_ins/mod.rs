//! A sign-in is one device's stay: a chain of refresh tokens, each traded for an access token.

pub mod devices;
pub mod refresh;
pub mod tokens;

use axum::{
    http::{StatusCode, header::SET_COOKIE},
    response::{IntoResponse, IntoResponseParts, Response, ResponseParts},
};
use contracts::{
    UserId,
    user::{ACCESS_TOKEN_SECONDS, TRUST_CHANGED_HEADER},
};
pub use devices::Device;
use refresh::RefreshToken;
use serde::Serialize;
use sqlx::{PgConnection, PgExecutor};
use utoipa::ToSchema;
use uuid::Uuid;
use web::{Json, Problem};

use crate::{App, account::Account};

/// Past this many, the longest idle are dropped.
const KEPT: i64 = 50;

#[derive(Serialize, ToSchema)]
pub struct SignedIn {
    user_id: UserId,
    /// Send it as `Authorization: Bearer`.
    access_token: String,
    expires_in_seconds: i64,
}

/// The access token in the body, and the refresh token in a cookie.
pub struct Grant {
    body: SignedIn,
    cookie: String,
}

impl Grant {
    fn new(app: &App, account: &Account, refresh: RefreshToken) -> Result<Self, Problem> {
        let access_token = tokens::sign(app, account, refresh.sign_in)?;
        let body = SignedIn {
            user_id: account.id,
            access_token,
            expires_in_seconds: ACCESS_TOKEN_SECONDS,
        };
        Ok(Self { body, cookie: refresh.cookie(app, &account.key) })
    }
}

impl IntoResponse for Grant {
    fn into_response(self) -> Response {
        ([(SET_COOKIE, self.cookie)], Json(self.body)).into_response()
    }
}

/// Part of an answer, or by itself a 204: the gateway then refuses the ended sign-ins' tokens at once.
pub struct Ended(());

impl IntoResponseParts for Ended {
    type Error = std::convert::Infallible;

    fn into_response_parts(self, mut parts: ResponseParts) -> Result<ResponseParts, Self::Error> {
        parts.headers_mut().insert(TRUST_CHANGED_HEADER, 1.into());
        Ok(parts)
    }
}

impl IntoResponse for Ended {
    fn into_response(self) -> Response {
        (StatusCode::NO_CONTENT, self, ()).into_response()
    }
}

/// The caller holds the account's lock.
pub async fn start(
    app: &App,
    tx: &mut PgConnection,
    account: &Account,
    device: &Device,
) -> Result<Grant, Problem> {
    let id = Uuid::new_v4();
    // One whose access token may be in date stays, so that signing out everywhere reaches it.
    sqlx::query!(
        "WITH dropped AS (
             DELETE FROM sign_ins WHERE ended_at IS NULL AND refreshed_at < now() - make_interval(secs => $4)
                 AND id IN (SELECT id FROM sign_ins WHERE user_id = $2 ORDER BY refreshed_at DESC OFFSET $5))
         INSERT INTO sign_ins (id, user_id, device_sealed) VALUES ($1, $2, $3)",
        id,
        account.id.0,
        device.seal(&account.key, id)?,
        tokens::IN_DATE_FOR_SECS,
        KEPT,
    )
    .execute(tx)
    .await?;
    Grant::new(app, account, RefreshToken { sign_in: id, generation: 0 })
}

/// `None` if the user has no such sign-in.
async fn end(db: impl PgExecutor<'_>, user: UserId, id: Uuid) -> sqlx::Result<Option<Ended>> {
    let end = sqlx::query!(
        "UPDATE sign_ins SET ended_at = clock_timestamp() WHERE id = $1 AND user_id = $2 AND ended_at IS NULL",
        id,
        user.0,
    );
    Ok((end.execute(db).await?.rows_affected() == 1).then_some(Ended(())))
}

pub async fn end_all(
    tx: &mut PgConnection,
    user: UserId,
    but: Option<Uuid>,
) -> sqlx::Result<Ended> {
    sqlx::query!(
        "UPDATE sign_ins SET ended_at = clock_timestamp() WHERE user_id = $1 AND ended_at IS NULL AND id IS DISTINCT FROM $2",
        user.0,
        but,
    )
    .execute(tx)
    .await?;
    Ok(Ended(()))
}

/// Ends every sign-in, and revokes every API key.
pub async fn shut_out(tx: &mut PgConnection, user: UserId) -> sqlx::Result<Ended> {
    sqlx::query!("DELETE FROM api_keys WHERE user_id = $1", user.0).execute(&mut *tx).await?;
    end_all(tx, user, None).await
}

pub async fn forget_expired(app: &App) -> sqlx::Result<()> {
    sqlx::query!(
        "DELETE FROM sign_ins WHERE ended_at < now() - make_interval(secs => $1)
                                 OR refreshed_at < now() - make_interval(secs => $1 + $2)",
        tokens::IN_DATE_FOR_SECS,
        app.settings.sign_in_lifetime.as_secs_f64(),
    )
    .execute(&app.db)
    .await
    .map(drop)
}
