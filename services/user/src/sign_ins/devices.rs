//! Sign-ins as their owner sees them.

use std::net::IpAddr;

use axum::{
    extract::{FromRequestParts, State},
    http::{header::USER_AGENT, request::Parts},
};
use chrono::{DateTime, Utc};
use contracts::{ClientIp, SignIn};
use crypto::OwnerKey;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;
use web::{Json, Page, Path, Problem};

use super::Ended;
use crate::{App, account::Account};

const MAX_USER_AGENT_CHARS: usize = 300;

#[derive(Serialize, Deserialize)]
pub struct Device {
    user_agent: String,
    pub address: IpAddr,
}

impl<S: Send + Sync> FromRequestParts<S> for Device {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let ClientIp(address) = ClientIp::from_request_parts(parts, state).await?;
        let user_agent =
            parts.headers.get(USER_AGENT).and_then(|it| it.to_str().ok()).unwrap_or_default();
        Ok(Self { user_agent: user_agent.chars().take(MAX_USER_AGENT_CHARS).collect(), address })
    }
}

impl Device {
    pub fn seal(&self, key: &OwnerKey, sign_in: Uuid) -> sqlx::Result<Vec<u8>> {
        key.seal_json(&place(sign_in), self)
    }
}

fn place(sign_in: Uuid) -> String {
    format!("device {sign_in}")
}

#[derive(Serialize, ToSchema)]
pub struct SignedInDevice {
    id: Uuid,
    user_agent: String,
    address: String,
    created_at: DateTime<Utc>,
    /// When it last got an access token.
    last_seen_at: DateTime<Utc>,
    /// The caller's own.
    current: bool,
}

/// List the signed-in devices
#[utoipa::path(get, path = "/api/v1/me/sign-ins", tag = "accounts", security(("bearer" = [])),
    responses((status = OK, description = "This one, then the last seen: 100 at most", body = Page<SignedInDevice>)))]
pub async fn list_sign_ins(
    State(app): State<App>,
    sign_in: SignIn,
) -> Result<Json<Page<SignedInDevice>>, Problem> {
    let account = Account::of_caller(&app, sign_in.user).await?;
    Ok(Json(Page::whole(list(&app, &account, sign_in.id).await?)))
}

pub async fn list(
    app: &App,
    account: &Account,
    current: Uuid,
) -> sqlx::Result<Vec<SignedInDevice>> {
    sqlx::query!(
        "SELECT id, device_sealed, created_at, refreshed_at FROM sign_ins
         WHERE user_id = $1 AND ended_at IS NULL AND refreshed_at > now() - make_interval(secs => $3)
         ORDER BY id = $2 DESC, refreshed_at DESC LIMIT 100",
        account.id.0,
        current,
        app.settings.sign_in_lifetime.as_secs_f64(),
    )
    .try_map(|row| {
        let Device { user_agent, address } = account.key.open_json(&place(row.id), &row.device_sealed)?;
        Ok(SignedInDevice {
            id: row.id,
            user_agent,
            address: address.to_string(),
            created_at: row.created_at,
            last_seen_at: row.refreshed_at,
            current: row.id == current,
        })
    })
    .fetch_all(&app.db)
    .await
}

/// Sign one device out
#[utoipa::path(delete, path = "/api/v1/me/sign-ins/{id}", tag = "accounts", security(("bearer" = [])),
    params(("id" = Uuid, Path)),
    responses((status = NO_CONTENT, description = "Signed out"), (status = NOT_FOUND, description = "You have no such sign-in")))]
pub async fn end_sign_in(
    State(app): State<App>,
    caller: SignIn,
    Path(id): Path<Uuid>,
) -> Result<Ended, Problem> {
    super::end(&app.db, caller.user, id).await?.ok_or_else(|| Problem::not_found("sign-in"))
}

/// Sign out everywhere
///
/// This device too. API keys go on working.
#[utoipa::path(delete, path = "/api/v1/me/sign-ins", tag = "accounts", security(("bearer" = [])),
    responses((status = NO_CONTENT, description = "Signed out")))]
pub async fn end_all_sign_ins(State(app): State<App>, caller: SignIn) -> Result<Ended, Problem> {
    Ok(super::end_all(&mut *app.db.acquire().await?, caller.user, None).await?)
}
