//! Registration: a new id, then the wallet, then the user.
//!
//! A crash in between leaves a wallet with no user, which is harmless and is swept away. The other
//! order would leave a user who cannot pay.

use anyhow::Context;
use axum::{extract::State, http::StatusCode};
use contracts::{UserId, wallet::CreateWallet};
use secrecy::SecretString;
use serde::Deserialize;
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::{
    App,
    account::{self, Account},
    codes::{self, Checked, CodePurpose},
    passwords,
    phone::Phone,
    phone_index::{self, phone_taken},
    sign_ins::{self, Device, Grant, SignedIn},
};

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
    (status = BAD_REQUEST, description = "`invalid-phone`, `invalid-code`, `weak-password` or `common-password`"),
    (status = CONFLICT, description = "`phone-taken`, told only after a valid code")))]
pub async fn register(
    State(app): State<App>,
    device: Device,
    Json(form): Json<Registration>,
) -> Result<(StatusCode, Grant), Problem> {
    let phone = Phone::parse(&form.phone, app.settings.default_region)?;
    passwords::vet(&form.password, &phone).await?;
    let code = codes::check(&app, &phone, CodePurpose::Register, form.code.as_deref()).await?;
    // This only spares a hash and a wallet; the unique index decides.
    if phone_index::owner_of(&app.vault, &phone).await?.is_some() {
        return Err(phone_taken());
    }
    let password_hash = passwords::hash(&app, &form.password).await?;
    let user_id = UserId(app.ids.next().map_err(Problem::unavailable)?);
    app.platform.peers.call(&CreateWallet { user_id }).await?;
    sabotage::crash_point!("wallet-created");

    let mut tx = app.db.begin().await?;
    let account = create_user(&app, &mut tx, user_id, &phone, &password_hash, code).await?;
    let grant = sign_ins::start(&app, &mut tx, &account, &device).await?;
    tx.commit().await?;
    sabotage::crash_point!("user-created");
    Ok((StatusCode::CREATED, grant))
}

async fn create_user(
    app: &App,
    tx: &mut sqlx::PgConnection,
    user_id: UserId,
    phone: &Phone,
    password_hash: &str,
    code: Option<Checked>,
) -> Result<Account, Problem> {
    let held = app.vault.hold(tx).await.map_err(Problem::unavailable)?;
    let key = app.vault.create_owner_key(tx, user_id.0).await?.context("a new id has been used")?;
    let created = sqlx::query!(
        "WITH claim AS (
             INSERT INTO user_id_claims (user_id, abandoned) VALUES ($1, false) ON CONFLICT DO NOTHING RETURNING user_id
         ), made AS (INSERT INTO users (user_id) SELECT user_id FROM claim RETURNING user_id)
         INSERT INTO accounts (user_id, phone_sealed, mask_sealed, password_hash) SELECT user_id, $2, $3, $4 FROM made",
        user_id.0,
        phone.seal(&key),
        account::sealed_mask(&key, phone)?,
        password_hash,
    );
    if created.execute(&mut *tx).await?.rows_affected() == 0 {
        return Err(Problem::unavailable("a registration was so slow that its wallet was swept"));
    }
    phone_index::claim(tx, &held, user_id, phone).await?;
    if let Some(code) = code {
        code.spend(tx).await?;
    }
    Ok(Account::read(&app.vault, tx, user_id).await?.context("a new account is missing")?)
}
