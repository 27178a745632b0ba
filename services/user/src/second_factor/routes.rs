use axum::{extract::State, http::StatusCode};
use contracts::SignIn;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::{
    App,
    account::Account,
    attempts::Attempt,
    codes, passwords,
    sign_ins::{self, Ended},
};

#[derive(Deserialize, ToSchema)]
pub struct Proof {
    #[schema(value_type = String, format = Password)]
    password: SecretString,
    /// A TOTP code or a recovery code, if the account has them.
    second_factor: Option<String>,
}

impl Proof {
    pub async fn check(&self, app: &App, caller: SignIn) -> Result<Account, Problem> {
        let account = passwords::prove(app, caller.user, &self.password).await?;
        super::check(app, &account, self.second_factor.as_deref(), StatusCode::FORBIDDEN).await?;
        Ok(account)
    }
}

#[derive(Serialize, ToSchema)]
pub struct TotpSecret {
    /// In base 32, for typing in.
    secret: String,
    /// `otpauth://`, for a QR code.
    uri: String,
}

/// Begin to set up TOTP
///
/// Nothing is asked for at sign-in until a first code has confirmed it.
#[utoipa::path(post, path = "/api/v1/me/totp", tag = "accounts", security(("bearer" = [])), request_body = Proof, responses(
    (status = OK, description = "What the authenticator app needs", body = TotpSecret),
    (status = FORBIDDEN, description = "`wrong-password`"),
    (status = CONFLICT, description = "`totp-on`")))]
pub async fn begin_totp(
    State(app): State<App>,
    caller: SignIn,
    Json(proof): Json<Proof>,
) -> Result<Json<TotpSecret>, Problem> {
    let account = passwords::prove(&app, caller.user, &proof.password).await?;
    let secret: [u8; 20] = rand::random();
    let store = sqlx::query!(
        "UPDATE accounts SET totp_sealed = $2 WHERE user_id = $1 AND totp_last_step IS NULL",
        account.id.0,
        account.key.seal(super::SECRET, &secret),
    );
    if store.execute(&app.db).await?.rows_affected() == 0 {
        return Err(already_on());
    }
    let (secret, phone) = (data_encoding::BASE32_NOPAD.encode(&secret), account.masked_phone()?);
    let label = utf8_percent_encode(&phone, NON_ALPHANUMERIC);
    Ok(Json(TotpSecret {
        uri: format!("otpauth://totp/Vitae:{label}?secret={secret}&issuer=Vitae"),
        secret,
    }))
}

#[derive(Deserialize, ToSchema)]
pub struct TotpCode {
    code: String,
}

#[derive(Serialize, ToSchema)]
pub struct RecoveryCodes {
    /// Each stands in once for a TOTP code. They are not shown again.
    recovery_codes: Vec<String>,
}

/// Turn TOTP on
///
/// Every other sign-in ends, as none of them has passed this step.
#[utoipa::path(post, path = "/api/v1/me/totp/confirm", tag = "accounts", security(("bearer" = [])), request_body = TotpCode, responses(
    (status = OK, description = "It is on", body = RecoveryCodes),
    (status = FORBIDDEN, description = "`invalid-second-factor`"),
    (status = CONFLICT, description = "`totp-on`")))]
pub async fn confirm_totp(
    State(app): State<App>,
    caller: SignIn,
    Json(TotpCode { code }): Json<TotpCode>,
) -> Result<(Ended, Json<RecoveryCodes>), Problem> {
    Attempt::second_factor(&app, caller.user).count(&app).await?;
    let mut tx = app.db.begin().await?;
    let account = Account::lock(&app.vault, &mut tx, caller.user)
        .await?
        .ok_or_else(Problem::unauthenticated)?;
    if account.has_totp {
        return Err(already_on());
    }
    if !super::spend_totp(&mut tx, &account, &codes::plain(&code)).await? {
        return Err(super::invalid(StatusCode::FORBIDDEN));
    }
    let recovery_codes = super::replace_recovery_codes(&mut tx, &account).await?;
    let ended = sign_ins::end_all(&mut tx, account.id, Some(caller.id)).await?;
    tx.commit().await?;
    Ok((ended, Json(RecoveryCodes { recovery_codes })))
}

/// Replace the recovery codes
#[utoipa::path(post, path = "/api/v1/me/totp/recovery-codes", tag = "accounts", security(("bearer" = [])), request_body = Proof, responses(
    (status = OK, description = "The only ones that now work", body = RecoveryCodes),
    (status = FORBIDDEN, description = "`wrong-password`, `second-factor-required` or `invalid-second-factor`"),
    (status = CONFLICT, description = "`totp-off`")))]
pub async fn renew_recovery_codes(
    State(app): State<App>,
    caller: SignIn,
    Json(proof): Json<Proof>,
) -> Result<Json<RecoveryCodes>, Problem> {
    let account = proof.check(&app, caller).await?;
    let mut tx = app.db.begin().await?;
    if !account.lock_unchanged(&app, &mut tx).await?.has_totp {
        return Err(Problem::conflict("totp-off", "This account has no TOTP."));
    }
    let recovery_codes = super::replace_recovery_codes(&mut tx, &account).await?;
    tx.commit().await?;
    Ok(Json(RecoveryCodes { recovery_codes }))
}

/// Turn TOTP off
#[utoipa::path(post, path = "/api/v1/me/totp/remove", tag = "accounts", security(("bearer" = [])), request_body = Proof, responses(
    (status = NO_CONTENT, description = "It is off"),
    (status = FORBIDDEN, description = "`wrong-password`, `second-factor-required` or `invalid-second-factor`"),
    (status = CONFLICT, description = "`totp-required`, for an operator where the site demands it")))]
pub async fn remove_totp(
    State(app): State<App>,
    caller: SignIn,
    Json(proof): Json<Proof>,
) -> Result<StatusCode, Problem> {
    if app.settings.operators_need_totp && Account::of_caller(&app, caller.user).await?.operator {
        return Err(Problem::conflict(
            "totp-required",
            "Operators of this site must keep TOTP on.",
        ));
    }
    let account = proof.check(&app, caller).await?;
    let mut tx = app.db.begin().await?;
    account.lock_unchanged(&app, &mut tx).await?;
    super::remove(&mut tx, account.id).await?;
    tx.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

fn already_on() -> Problem {
    Problem::conflict("totp-on", "TOTP is already on. Turn it off to set up another app.")
}
