//! Looking accounts up.

use axum::extract::State;
use contracts::{
    Caller, UserId,
    user::{FindUser, GetMaskedPhone, RevealPhone},
};
use serde::Serialize;
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::{
    App,
    account::Account,
    phone::Phone,
    phone_index,
    phone_reads::{self, Purpose},
    second_factor,
};

#[derive(Serialize, ToSchema)]
pub struct Me {
    user_id: UserId,
    #[schema(example = "+86137****0000")]
    phone: String,
    /// May use the operator console, with a token from after the role was granted.
    operator: bool,
    /// The role has been granted, and waits for TOTP to be set up.
    operator_needs_totp: bool,
    totp: bool,
    recovery_codes_left: i64,
}

/// Get the signed-in user
#[utoipa::path(get, path = "/api/v1/me", tag = "accounts", security(("bearer" = [])),
    responses((status = OK, description = "The user, with the phone masked", body = Me)))]
pub async fn get_me(State(app): State<App>, Caller(user): Caller) -> Result<Json<Me>, Problem> {
    let account = Account::of_caller(&app, user).await?;
    Ok(Json(Me {
        user_id: user,
        phone: account.masked_phone()?,
        operator: account.operator && !account.needs_totp(&app),
        operator_needs_totp: account.needs_totp(&app),
        totp: account.has_totp,
        recovery_codes_left: second_factor::recovery_codes_left(&app.db, user).await?,
    }))
}

pub async fn get_masked_phone(
    State(app): State<App>,
    Json(call): Json<GetMaskedPhone>,
) -> Result<Json<Option<String>>, Problem> {
    let account = Account::find(&app.vault, call.user_id).await?;
    Ok(Json(account.map(|account| account.masked_phone()).transpose()?))
}

pub async fn reveal_phone(
    State(app): State<App>,
    Json(call): Json<RevealPhone>,
) -> Result<Json<String>, Problem> {
    let account = Account::find(&app.vault, call.user_id)
        .await?
        .ok_or_else(|| Problem::not_found("account"))?;
    let logged =
        phone_reads::log(&app.db, &[account.id], Purpose::Reveal, Some(call.operator)).await?;
    Ok(Json(account.open_phone(&logged)?.expose().to_owned()))
}

pub async fn find(
    State(app): State<App>,
    Json(call): Json<FindUser>,
) -> Result<Json<Option<UserId>>, Problem> {
    let phone = Phone::parse(&call.phone, app.settings.default_region)?;
    Ok(Json(phone_index::owner_of(&app.vault, &phone).await?))
}
