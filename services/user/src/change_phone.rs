use axum::extract::State;
use contracts::{Caller, SignIn};
use secrecy::SecretString;
use serde::Deserialize;
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::{
    App, account,
    codes::{self, CodePurpose},
    directory::{self, Me},
    passwords,
    phone::Phone,
    phone_index,
};

#[derive(Deserialize, ToSchema)]
pub struct PhoneChange {
    #[schema(value_type = String, format = Password)]
    password: SecretString,
    /// The new one.
    #[schema(example = "137 0001 0000")]
    phone: String,
    /// From the SMS for `change_phone`. Not needed on a site with no SMS provider.
    code: Option<String>,
}

/// Change the phone
#[utoipa::path(put, path = "/api/v1/me/phone", tag = "accounts", security(("bearer" = [])), request_body = PhoneChange, responses(
    (status = OK, description = "The user", body = Me),
    (status = BAD_REQUEST, description = "`invalid-phone` or `invalid-code`"),
    (status = FORBIDDEN, description = "`wrong-password`"),
    (status = CONFLICT, description = "`phone-taken`, told only after a valid code")))]
pub async fn change_phone(
    State(app): State<App>,
    SignIn { user, .. }: SignIn,
    Json(form): Json<PhoneChange>,
) -> Result<Json<Me>, Problem> {
    let phone = Phone::parse(&form.phone, app.settings.default_region)?;
    let account = passwords::prove(&app, user, &form.password).await?;
    let code = codes::check(&app, &phone, CodePurpose::ChangePhone, form.code.as_deref()).await?;

    let mut tx = app.db.begin().await?;
    let held = app.vault.hold(&mut tx).await.map_err(Problem::unavailable)?;
    account.lock_unchanged(&app, &mut tx).await?;
    phone_index::claim(&mut tx, &held, user, &phone).await?;
    sqlx::query!(
        "UPDATE accounts SET phone_sealed = $2, mask_sealed = $3 WHERE user_id = $1",
        user.0,
        phone.seal(&account.key),
        account::sealed_mask(&account.key, &phone)?,
    )
    .execute(&mut *tx)
    .await?;
    if let Some(code) = code {
        code.spend(&mut tx).await?;
    }
    tx.commit().await?;
    directory::get_me(State(app), Caller(user)).await
}
