//! Registration: a new id, then the wallet, then the user.
//!
//! A crash in between leaves a wallet with no user, which is harmless and is swept away. The other
//! order would leave a user who cannot pay.

use axum::{extract::State, http::StatusCode};
use contracts::{UserId, wallet::CreateWallet};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::{
    App,
    codes::{self, CodePurpose},
    directory,
    login::hashing_failed,
    phone::Phone,
    tokens::SignedIn,
};

const PASSWORD_LENGTHS: std::ops::RangeInclusive<usize> = 15..=1024;

#[derive(Deserialize, ToSchema)]
pub struct Registration {
    #[schema(example = "137 0001 0000")]
    phone: String,
    /// From the SMS. Not needed on a site with no SMS provider.
    code: Option<String>,
    #[schema(value_type = String, format = Password, min_length = 15, max_length = 1024)]
    password: SecretString,
}

/// Create an account
#[utoipa::path(post, path = "/api/v1/auth/register", tag = "accounts", request_body = Registration, responses(
    (status = CREATED, description = "The account exists and is signed in", body = SignedIn),
    (status = BAD_REQUEST, description = "`invalid-phone`, `invalid-code` or `weak-password`"),
    (status = CONFLICT, description = "`phone-taken`, told only after a valid code")))]
pub async fn register(
    State(app): State<App>,
    Json(form): Json<Registration>,
) -> Result<(StatusCode, Json<SignedIn>), Problem> {
    let phone = Phone::parse(&form.phone, app.settings.default_region)?;
    check_length(&form.password)?;
    if app.sms.is_some() {
        codes::check(
            &app,
            &app.phones.hash(&phone),
            CodePurpose::Register,
            &form.code.unwrap_or_default(),
        )
        .await?;
    }
    // This only spares a hash and a wallet; the unique index decides.
    if directory::owner_of(&app, &phone).await?.is_some() {
        return Err(phone_taken());
    }
    let password_hash = app.passwords.hash(&form.password).await.map_err(hashing_failed)?;
    let user_id = UserId(app.ids.next().map_err(Problem::unavailable)?);
    app.platform.peers.call(&CreateWallet { user_id }).await?;
    create_user(&app, user_id, &phone, &password_hash).await?;
    Ok((StatusCode::CREATED, Json(app.tokens.sign_in(user_id, false)?)))
}

async fn create_user(
    app: &App,
    user_id: UserId,
    phone: &Phone,
    password_hash: &str,
) -> Result<(), Problem> {
    let phone_hash = app.phones.hash(phone);
    let mut tx = app.platform.db.begin().await?;
    let created = sqlx::query!(
        "WITH claim AS (
             INSERT INTO user_id_claims (user_id, abandoned) VALUES ($1, false) ON CONFLICT DO NOTHING RETURNING user_id
         )
         INSERT INTO users (user_id, phone_sealed, password_hash) SELECT user_id, $2, $3 FROM claim",
        user_id.0,
        app.phones.seal(phone, user_id),
        password_hash,
    );
    if created.execute(&mut *tx).await?.rows_affected() == 0 {
        return Err(Problem::unavailable("a registration was so slow that its wallet was swept"));
    }
    let indexed = sqlx::query!(
        "INSERT INTO phone_index (phone_hash, user_id) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        phone_hash,
        user_id.0
    );
    if indexed.execute(&mut *tx).await?.rows_affected() == 0 {
        return Err(phone_taken());
    }
    if app.sms.is_some() {
        codes::spend(&mut tx, &phone_hash, CodePurpose::Register).await?;
    }
    Ok(tx.commit().await?)
}

fn check_length(password: &SecretString) -> Result<(), Problem> {
    if PASSWORD_LENGTHS.contains(&password.expose_secret().chars().count()) {
        return Ok(());
    }
    let (shortest, longest) = PASSWORD_LENGTHS.into_inner();
    let detail = format!(
        "A password has {shortest} to {longest} characters. A few words with spaces work well."
    );
    Err(Problem::bad_request("weak-password", detail))
}

fn phone_taken() -> Problem {
    Problem::conflict("phone-taken", "This phone already has an account. Sign in instead.")
}
