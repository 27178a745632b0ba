//! SMS codes: six digits, ten minutes, five wrong guesses, one use.

use std::time::Duration;

use axum::{extract::State, http::StatusCode};
use resilience::CallError;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::{App, phone::Phone};

const LIFETIME: Duration = Duration::from_secs(600);
const RESEND_PAUSE: Duration = Duration::from_secs(60);
const MAX_WRONG_GUESSES: i32 = 5;

#[derive(Clone, Copy, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum CodePurpose {
    Register,
}

#[derive(Deserialize, ToSchema)]
pub struct CodeRequest {
    #[schema(example = "137 0001 0000")]
    phone: String,
    purpose: CodePurpose,
}

#[derive(Serialize, ToSchema)]
pub struct CodeSent {
    /// The number as it was understood, in E.164 form.
    phone: String,
    expires_in_seconds: u64,
}

/// Send a code by SMS
///
/// The answer is the same whether or not the phone has an account.
#[utoipa::path(post, path = "/api/v1/auth/sms-codes", tag = "accounts", request_body = CodeRequest, responses(
    (status = ACCEPTED, description = "The code is on its way", body = CodeSent),
    (status = BAD_REQUEST, description = "`invalid-phone`, or `sms-refused` if it cannot be sent to"),
    (status = CONFLICT, description = "`sms-not-set-up`: this site needs no code"),
    (status = TOO_MANY_REQUESTS, description = "One code a minute for each phone")))]
pub async fn send_sms_code(
    State(app): State<App>,
    Json(request): Json<CodeRequest>,
) -> Result<(StatusCode, Json<CodeSent>), Problem> {
    let phone = Phone::parse(&request.phone, app.settings.default_region)?;
    let sms = app
        .sms
        .as_ref()
        .ok_or_else(|| Problem::conflict("sms-not-set-up", "This site needs no SMS code."))?;
    let (code, lifetime) = issue(&app, &phone, request.purpose).await?;
    let body = format!("Your Vitae code is {code}. Do not share it.");
    match resilience::retry_unknown(2, || sms.send(&phone, &body, lifetime)).await {
        Ok(()) => {
            let sent = CodeSent {
                phone: phone.expose().to_owned(),
                expires_in_seconds: lifetime.as_secs(),
            };
            Ok((StatusCode::ACCEPTED, Json(sent)))
        }
        Err(CallError::Refused(refusal)) if refusal.blames_message() => {
            tracing::warn!("code not sent: {refusal}");
            Err(Problem::bad_request("sms-refused", "An SMS cannot be sent to that number."))
        }
        Err(error) => Err(Problem::unavailable(error)),
    }
}

/// A code that has life left is sent again as it is, so SMS that arrive out of order all work.
async fn issue(
    app: &App,
    phone: &Phone,
    purpose: CodePurpose,
) -> Result<(String, Duration), Problem> {
    let phone_hash = app.phones.hash(phone);
    let new_code = format!("{:06}", rand::random_range(0..1_000_000));
    let pause = if app.platform.rate_limits { RESEND_PAUSE } else { Duration::ZERO };
    let stored = sqlx::query!(
        r#"INSERT INTO sms_codes AS old (phone_hash, purpose, code_sealed, expires_at)
           VALUES ($1, $2, $3, now() + make_interval(secs => $4))
           ON CONFLICT (phone_hash, purpose) DO UPDATE
           SET sent_at = now(), used = false, (code_sealed, wrong_guesses, expires_at) = (
               SELECT code_sealed, wrong_guesses, expires_at FROM (
                   SELECT 1, old.code_sealed, old.wrong_guesses, old.expires_at
                   WHERE NOT old.used AND old.wrong_guesses < $6 AND old.expires_at > now() + make_interval(secs => $4 / 2)
                   UNION ALL SELECT 2, $3, 0, excluded.expires_at
                   ORDER BY 1 LIMIT 1) chosen)
           WHERE old.sent_at <= clock_timestamp() - make_interval(secs => $5)
           RETURNING code_sealed, extract(epoch FROM expires_at - now())::bigint AS "seconds_left!""#,
        phone_hash,
        purpose as _,
        app.code_keys.seal(new_code.as_bytes(), &phone_hash),
        LIFETIME.as_secs_f64(),
        pause.as_secs_f64(),
        MAX_WRONG_GUESSES,
    )
    .fetch_optional(&app.platform.db)
    .await?
    .ok_or_else(|| Problem::rate_limited(RESEND_PAUSE))?;
    Ok((
        open(app, &stored.code_sealed, &phone_hash)?,
        Duration::from_secs(stored.seconds_left.unsigned_abs()),
    ))
}

/// Accepts a code that is right and in date. Whether it is still unused is for [`spend`] to decide.
pub async fn check(
    app: &App,
    phone_hash: &[u8],
    purpose: CodePurpose,
    typed: &str,
) -> Result<(), Problem> {
    // The row lock makes guesses take turns, so a burst gets no more than its five.
    let mut tx = app.platform.db.begin().await?;
    let sealed = sqlx::query_scalar!(
        "SELECT code_sealed FROM sms_codes
         WHERE phone_hash = $1 AND purpose = $2 AND expires_at > now() AND wrong_guesses < $3 FOR UPDATE",
        phone_hash,
        purpose as _,
        MAX_WRONG_GUESSES,
    );
    let code =
        open(app, &sealed.fetch_optional(&mut *tx).await?.ok_or_else(invalid_code)?, phone_hash)?;
    let digits: String = unicode_normalization::UnicodeNormalization::nfkc(typed)
        .filter(char::is_ascii_digit)
        .collect();
    if digits == code {
        return Ok(());
    }
    sqlx::query!(
        "UPDATE sms_codes SET wrong_guesses = wrong_guesses + 1 WHERE phone_hash = $1 AND purpose = $2",
        phone_hash,
        purpose as _,
    )
    .execute(&mut *tx)
    .await?;
    tx.commit().await?;
    Err(invalid_code())
}

pub async fn spend(
    tx: &mut PgConnection,
    phone_hash: &[u8],
    purpose: CodePurpose,
) -> Result<(), Problem> {
    let spend = sqlx::query!(
        "UPDATE sms_codes SET used = true WHERE phone_hash = $1 AND purpose = $2 AND NOT used",
        phone_hash,
        purpose as _,
    );
    if spend.execute(tx).await?.rows_affected() == 1 { Ok(()) } else { Err(invalid_code()) }
}

pub async fn forget_expired(app: App) -> anyhow::Result<()> {
    sqlx::query!("DELETE FROM sms_codes WHERE expires_at < now()")
        .execute(&app.platform.db)
        .await?;
    Ok(())
}

fn open(app: &App, sealed: &[u8], phone_hash: &[u8]) -> anyhow::Result<String> {
    Ok(String::from_utf8(app.code_keys.open(sealed, phone_hash)?)?)
}

fn invalid_code() -> Problem {
    Problem::bad_request(
        "invalid-code",
        "The SMS code is wrong or has expired. Check it, or ask for a new one.",
    )
}
