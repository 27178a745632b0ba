use axum::{extract::State, http::StatusCode};
use contracts::UserId;
use crypto::Verdict;
use secrecy::SecretString;
use serde::Deserialize;
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::{
    App,
    account::Account,
    attempts::Attempt,
    passwords,
    phone::Phone,
    phone_index, second_factor,
    sign_ins::{self, Device, Grant, SignedIn},
};

#[derive(Deserialize, ToSchema)]
pub struct Credentials {
    #[schema(example = "137 0001 0000")]
    phone: String,
    #[schema(value_type = String, format = Password)]
    password: SecretString,
    /// A TOTP code or a recovery code, if the account has them.
    second_factor: Option<String>,
}

/// Sign in
///
/// The answer also sets the refresh cookie.
#[utoipa::path(post, path = "/api/v1/auth/login", tag = "accounts", request_body = Credentials, responses(
    (status = OK, description = "Signed in", body = SignedIn),
    (status = UNAUTHORIZED, description = "`invalid-credentials`, for an unknown phone and a wrong password alike; \
                                           after a right one, `second-factor-required` or `invalid-second-factor`"),
    (status = CONFLICT, description = "`account-being-erased`")))]
pub async fn login(
    State(app): State<App>,
    device: Device,
    Json(form): Json<Credentials>,
) -> Result<Grant, Problem> {
    let phone = Phone::parse(&form.phone, app.settings.default_region)?;
    let attempt = Attempt::sign_in(&app, &phone, device.address);
    attempt.count(&app).await?;
    let mut account = by_password(&app, &phone, &form.password).await?;
    attempt.forgive(&app).await?;
    second_factor::check(&app, &account, form.second_factor.as_deref(), StatusCode::UNAUTHORIZED)
        .await?;

    let mut tx = app.db.begin().await?;
    account = account.lock_unchanged(&app, &mut tx).await?;
    let grant = sign_ins::start(&app, &mut tx, &account, &device).await?;
    tx.commit().await?;
    Ok(grant)
}

/// An unknown phone and a wrong password each cost one query and one hash.
async fn by_password(
    app: &App,
    phone: &Phone,
    password: &SecretString,
) -> Result<Account, Problem> {
    let wrong = || {
        Problem::new(
            StatusCode::UNAUTHORIZED,
            "invalid-credentials",
            "The phone or the password is wrong.",
        )
    };
    loop {
        let found = sqlx::query!(
            r#"SELECT user_id AS "id: UserId", password_hash FROM phone_index JOIN accounts USING (user_id)
               WHERE phone_hash = ANY ($1) LIMIT 1"#,
            &phone_index::hashes(&app.vault.keys(), phone),
        );
        let found = found.fetch_optional(&app.db).await?;
        let verdict =
            passwords::verify(app, password, found.as_ref().map(|it| &*it.password_hash)).await?;
        let found = found.filter(|_| verdict != Verdict::Wrong).ok_or_else(wrong)?;
        let mut proven = found.password_hash;
        if verdict == Verdict::RightButOutdated {
            proven = rehash(app, found.id, &proven, password).await?;
        }
        // Otherwise another sign-in has rehashed it, or it has been changed: only a new check can tell.
        let account = Account::find(&app.vault, found.id).await?.ok_or_else(wrong)?;
        if account.password_hash == proven {
            return Ok(account);
        }
    }
}

async fn rehash(
    app: &App,
    user: UserId,
    outdated: &str,
    password: &SecretString,
) -> Result<String, Problem> {
    let hash = passwords::hash(app, password).await?;
    sqlx::query!(
        "UPDATE accounts SET password_hash = $3 WHERE user_id = $1 AND password_hash = $2",
        user.0,
        outdated,
        hash
    )
    .execute(&app.db)
    .await?;
    Ok(hash)
}
