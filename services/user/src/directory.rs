//! Looking accounts up, and their role.

use anyhow::Context;
use axum::extract::State;
use contracts::{
    Caller, UserId,
    user::{FindUser, GetMaskedPhone},
};
use crypto::MasterKey;
use serde::Serialize;
use sqlx::PgPool;
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::{
    App, Settings,
    phone::{Phone, PhoneKeys},
};

#[derive(Serialize, ToSchema)]
pub struct Me {
    user_id: UserId,
    #[schema(example = "+86137****0000")]
    phone: String,
    /// May use the operator console, from the next sign-in after the role is granted.
    operator: bool,
}

/// Get the signed-in user
#[utoipa::path(get, path = "/api/v1/me", tag = "accounts", security(("bearer" = [])),
    responses((status = OK, description = "The user, with the phone masked", body = Me)))]
pub async fn get_me(State(app): State<App>, Caller(user): Caller) -> Result<Json<Me>, Problem> {
    describe(&app, user).await?.map(Json).ok_or_else(Problem::unauthenticated)
}

pub async fn get_masked_phone(
    State(app): State<App>,
    Json(call): Json<GetMaskedPhone>,
) -> Result<Json<Option<String>>, Problem> {
    Ok(Json(describe(&app, call.user_id).await?.map(|user| user.phone)))
}

async fn describe(app: &App, user_id: UserId) -> Result<Option<Me>, Problem> {
    let user =
        sqlx::query!("SELECT phone_sealed, operator FROM users WHERE user_id = $1", user_id.0);
    let Some(user) = user.fetch_optional(&app.platform.db).await? else { return Ok(None) };
    Ok(Some(Me {
        user_id,
        phone: app.phones.open(&user.phone_sealed, user_id)?.masked(),
        operator: user.operator,
    }))
}

pub async fn find(
    State(app): State<App>,
    Json(call): Json<FindUser>,
) -> Result<Json<Option<UserId>>, Problem> {
    Ok(Json(owner_of(&app, &Phone::parse(&call.phone, app.settings.default_region)?).await?))
}

pub async fn owner_of(app: &App, phone: &Phone) -> sqlx::Result<Option<UserId>> {
    let owner = sqlx::query_scalar!(
        "SELECT user_id FROM phone_index WHERE phone_hash = $1",
        app.phones.hash(phone)
    );
    Ok(owner.fetch_optional(&app.platform.db).await?.map(UserId))
}

/// Grants or takes away the operator role. No route does this: it needs the database and master key.
pub async fn set_operator(
    db: &PgPool,
    master: &MasterKey,
    settings: &Settings,
    phone: &str,
    operator: bool,
) -> anyhow::Result<UserId> {
    let phone = Phone::parse(phone, settings.default_region)?;
    let user_id = sqlx::query_scalar!(
        "UPDATE users SET operator = $2 WHERE user_id = (SELECT user_id FROM phone_index WHERE phone_hash = $1)
         RETURNING user_id",
        PhoneKeys::load(db, master).await?.hash(&phone),
        operator,
    );
    user_id
        .fetch_optional(db)
        .await?
        .map(UserId)
        .context("no account has that phone; sign up in the web app first")
}
