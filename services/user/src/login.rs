use axum::{extract::State, http::StatusCode};
use contracts::UserId;
use crypto::{PasswordError, Verdict};
use secrecy::SecretString;
use serde::Deserialize;
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::{App, phone::Phone, tokens::SignedIn};

#[derive(Deserialize, ToSchema)]
pub struct Credentials {
    #[schema(example = "137 0001 0000")]
    phone: String,
    #[schema(value_type = String, format = Password)]
    password: SecretString,
}

/// Sign in
#[utoipa::path(post, path = "/api/v1/auth/login", tag = "accounts", request_body = Credentials, responses(
    (status = OK, description = "Signed in", body = SignedIn),
    (status = UNAUTHORIZED, description = "`invalid-credentials`, for an unknown phone and a wrong password alike")))]
pub async fn login(
    State(app): State<App>,
    Json(form): Json<Credentials>,
) -> Result<Json<SignedIn>, Problem> {
    let phone = Phone::parse(&form.phone, app.settings.default_region)?;
    let user = sqlx::query!(
        "SELECT user_id, password_hash, operator FROM phone_index JOIN users USING (user_id) WHERE phone_hash = $1",
        app.phones.hash(&phone),
    )
    .fetch_optional(&app.platform.db)
    .await?;
    let stored = user.as_ref().map(|user| user.password_hash.as_str());
    let verdict = app.passwords.verify(&form.password, stored).await.map_err(hashing_failed)?;
    let Some(user) = user.filter(|_| verdict != Verdict::Wrong) else {
        return Err(Problem::new(
            StatusCode::UNAUTHORIZED,
            "invalid-credentials",
            "The phone or the password is wrong.",
        ));
    };
    if verdict == Verdict::RightButOutdated {
        rehash(&app, UserId(user.user_id), &user.password_hash, &form.password).await?;
    }
    Ok(Json(app.tokens.sign_in(UserId(user.user_id), user.operator)?))
}

async fn rehash(
    app: &App,
    user: UserId,
    outdated: &str,
    password: &SecretString,
) -> Result<(), Problem> {
    let hash = app.passwords.hash(password).await.map_err(hashing_failed)?;
    sqlx::query!(
        "UPDATE users SET password_hash = $3 WHERE user_id = $1 AND password_hash = $2",
        user.0,
        outdated,
        hash
    )
    .execute(&app.platform.db)
    .await?;
    Ok(())
}

pub fn hashing_failed(error: PasswordError) -> Problem {
    match error {
        PasswordError::Overloaded => Problem::unavailable(error),
        PasswordError::Argon2(_) => Problem::internal(error),
    }
}
