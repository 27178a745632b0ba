use axum::{extract::State, http::StatusCode};
use contracts::SignIn;
use secrecy::SecretString;
use serde::Deserialize;
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::{
    App,
    account::Account,
    codes::{self, CodePurpose},
    phone::Phone,
    phone_index,
    phone_reads::Purpose,
    second_factor,
    sign_ins::{self, Device, Ended, Grant, SignedIn},
};

#[derive(Deserialize, ToSchema)]
pub struct PasswordChange {
    #[schema(value_type = String, format = Password)]
    password: SecretString,
    #[schema(value_type = String, format = Password, min_length = 15, max_length = 1024)]
    new_password: SecretString,
}

/// Change the password
///
/// Every other sign-in ends.
#[utoipa::path(put, path = "/api/v1/me/password", tag = "accounts", security(("bearer" = [])), request_body = PasswordChange, responses(
    (status = NO_CONTENT, description = "Changed"),
    (status = BAD_REQUEST, description = "`weak-password` or `common-password`"),
    (status = FORBIDDEN, description = "`wrong-password`")))]
pub async fn change_password(
    State(app): State<App>,
    sign_in: SignIn,
    Json(form): Json<PasswordChange>,
) -> Result<Ended, Problem> {
    let account = super::prove(&app, sign_in.user, &form.password).await?;
    super::vet(&form.new_password, &account.phone(&app.db, Purpose::PasswordCheck).await?).await?;
    let hash = super::hash(&app, &form.new_password).await?;
    let mut tx = app.db.begin().await?;
    account.lock_unchanged(&app, &mut tx).await?;
    super::store(&mut tx, account.id, &hash).await?;
    let ended = sign_ins::end_all(&mut tx, account.id, Some(sign_in.id)).await?;
    tx.commit().await?;
    Ok(ended)
}

#[derive(Deserialize, ToSchema)]
pub struct PasswordReset {
    #[schema(example = "137 0001 0000")]
    phone: String,
    /// From the SMS for `reset_password`.
    code: String,
    /// The new one.
    #[schema(value_type = String, format = Password, min_length = 15, max_length = 1024)]
    password: SecretString,
    /// A TOTP code or a recovery code, if the account has them: the phone alone is then not enough.
    second_factor: Option<String>,
}

/// Reset a forgotten password
///
/// Every sign-in ends, every API key is revoked, and this device is signed in.
#[utoipa::path(post, path = "/api/v1/auth/password-resets", tag = "accounts", request_body = PasswordReset, responses(
    (status = OK, description = "Signed in", body = SignedIn),
    (status = BAD_REQUEST, description = "`invalid-phone`, `invalid-code`, `weak-password` or `common-password`"),
    (status = UNAUTHORIZED, description = "`second-factor-required` or `invalid-second-factor`"),
    (status = NOT_FOUND, description = "`no-account`, told only after a valid code"),
    (status = CONFLICT, description = "`sms-not-set-up` or `account-being-erased`")))]
pub async fn reset_password(
    State(app): State<App>,
    device: Device,
    Json(form): Json<PasswordReset>,
) -> Result<(Ended, Grant), Problem> {
    let no_account =
        || Problem::new(StatusCode::NOT_FOUND, "no-account", "This phone has no account.");
    let phone = Phone::parse(&form.phone, app.settings.default_region)?;
    super::vet(&form.password, &phone).await?;
    let code = codes::check(&app, &phone, CodePurpose::ResetPassword, Some(&form.code)).await?;
    let code = code.ok_or_else(codes::no_sms)?;
    let user = phone_index::owner_of(&app.vault, &phone).await?.ok_or_else(no_account)?;
    let account = Account::find(&app.vault, user).await?.ok_or_else(no_account)?;
    second_factor::check(&app, &account, form.second_factor.as_deref(), StatusCode::UNAUTHORIZED)
        .await?;
    let hash = super::hash(&app, &form.password).await?;

    let mut tx = app.db.begin().await?;
    let account = account.lock_unchanged(&app, &mut tx).await?;
    code.spend(&mut tx).await?;
    let ended = super::reset(&mut tx, user, &hash).await?;
    let grant = sign_ins::start(&app, &mut tx, &account, &device).await?;
    tx.commit().await?;
    Ok((ended, grant))
}
