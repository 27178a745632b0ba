//! Refresh tokens, which rotate. An old one shows that two parties hold the chain, and ends it.
//!
//! The one just replaced is let off for a moment, and gets the same successor again: two tabs that
//! refresh together end up with one cookie.

use axum::{
    extract::State,
    http::{
        HeaderMap, StatusCode,
        header::{COOKIE, SET_COOKIE},
    },
    response::{IntoResponse, Response},
};
use contracts::UserId;
use cookie::{Cookie, SameSite, time::Duration};
use crypto::OwnerKey;
use sqlx::PgConnection;
use uuid::Uuid;
use web::Problem;

use super::{Device, Ended, Grant, SignedIn};
use crate::{App, account::Account};

const NAME: &str = "vitae_refresh";
const PURPOSE: &str = "refresh-token";

#[derive(Clone, Copy)]
pub struct RefreshToken {
    pub sign_in: Uuid,
    pub generation: i64,
}

impl RefreshToken {
    pub fn cookie(self, app: &App, key: &OwnerKey) -> String {
        let claims = self.claims();
        let signature = hex::encode(key.keyed_hash(PURPOSE, claims.as_bytes()));
        let lifetime = app.settings.sign_in_lifetime.try_into().unwrap_or(Duration::MAX);
        cookie(app, format!("{claims}.{signature}"), lifetime)
    }

    fn claims(self) -> String {
        format!("{}.{}", self.sign_in.simple(), self.generation)
    }

    /// With its signature, which is yet to be checked.
    fn sent_in(headers: &HeaderMap) -> Option<(Self, Vec<u8>)> {
        let lines =
            headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
        let cookie =
            lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == NAME)?;
        let mut parts = cookie.value().splitn(3, '.');
        let token =
            Self { sign_in: parts.next()?.parse().ok()?, generation: parts.next()?.parse().ok()? };
        Some((token, hex::decode(parts.next()?).ok()?))
    }
}

fn cookie(app: &App, value: String, lifetime: Duration) -> String {
    let is_secure = app.platform.public_url.scheme() == "https";
    let cookie = Cookie::build((NAME, value)).path("/api/v1/auth").max_age(lifetime);
    cookie.http_only(true).same_site(SameSite::Strict).secure(is_secure).to_string()
}

/// A genuine token of a live sign-in, whose row is locked.
struct Presented {
    token: RefreshToken,
    account: Account,
    newest: i64,
    is_in_grace: bool,
}

async fn presented(
    app: &App,
    tx: &mut PgConnection,
    headers: &HeaderMap,
) -> sqlx::Result<Option<Presented>> {
    let Some((token, signature)) = RefreshToken::sent_in(headers) else { return Ok(None) };
    let row = sqlx::query!(
        r#"SELECT user_id AS "user: UserId", generation, refreshed_at > now() - make_interval(secs => $2) AS "is_in_grace!"
           FROM sign_ins WHERE id = $1 AND ended_at IS NULL AND refreshed_at > now() - make_interval(secs => $3) FOR UPDATE"#,
        token.sign_in,
        app.settings.refresh_grace.as_secs_f64(),
        app.settings.sign_in_lifetime.as_secs_f64(),
    );
    let Some(row) = row.fetch_optional(&mut *tx).await? else { return Ok(None) };
    let account = Account::read(&app.vault, tx, row.user).await?;
    let account =
        account.filter(|it| it.key.is_keyed_hash(PURPOSE, token.claims().as_bytes(), &signature));
    Ok(account.map(|account| Presented {
        token,
        account,
        newest: row.generation,
        is_in_grace: row.is_in_grace,
    }))
}

/// Get a new access token
///
/// It takes the `vitae_refresh` cookie, and replaces it.
#[utoipa::path(post, path = "/api/v1/auth/refresh", tag = "accounts", responses(
    (status = OK, description = "Still signed in", body = SignedIn),
    (status = UNAUTHORIZED, description = "`unauthenticated`: the sign-in has ended, or an old cookie has now ended it")))]
pub async fn refresh(
    State(app): State<App>,
    device: Device,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let mut tx = app.db.begin().await?;
    let Presented { token, account, newest, is_in_grace } =
        presented(&app, &mut tx, &headers).await?.ok_or_else(Problem::unauthenticated)?;
    let next = RefreshToken { generation: token.generation + 1, ..token };
    // A token is ahead of the database after a restore from a backup.
    if next.generation > newest {
        sqlx::query!(
            "UPDATE sign_ins SET generation = $2, device_sealed = $3, refreshed_at = now() WHERE id = $1",
            next.sign_in,
            next.generation,
            device.seal(&account.key, next.sign_in)?,
        )
        .execute(&mut *tx)
        .await?;
    } else if next.generation < newest || !is_in_grace {
        tracing::warn!(user = %account.id, "an old refresh token was used, which ends its sign-in");
        let ended = super::end(&mut *tx, account.id, token.sign_in).await?;
        tx.commit().await?;
        return Ok((ended, Problem::unauthenticated()).into_response());
    }
    tx.commit().await?;
    Ok(Grant::new(&app, &account, next)?.into_response())
}

/// Sign out
///
/// Ends the sign-in of the `vitae_refresh` cookie, with its access tokens.
#[utoipa::path(post, path = "/api/v1/auth/logout", tag = "accounts",
    responses((status = NO_CONTENT, description = "Signed out, if not already")))]
pub async fn logout(State(app): State<App>, headers: HeaderMap) -> Result<Response, Problem> {
    let mut tx = app.db.begin().await?;
    let ended: Option<Ended> = match presented(&app, &mut tx, &headers).await? {
        Some(Presented { token, account, .. }) => {
            super::end(&mut *tx, account.id, token.sign_in).await?
        }
        None => None,
    };
    tx.commit().await?;
    let removal = [(SET_COOKIE, cookie(&app, String::new(), Duration::ZERO))];
    Ok((StatusCode::NO_CONTENT, ended, removal, ()).into_response())
}
