//! SMS codes: six digits, ten minutes, five wrong guesses, one use.

use std::{net::IpAddr, time::Duration};

use axum::{extract::State, http::StatusCode};
use contracts::ClientIp;
use resilience::CallError;
use serde::{Deserialize, Serialize};
use sqlx::{PgConnection, PgPool};
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::{App, attempts::Attempt, phone::Phone, phone_index, sms::Message};

const LIFETIME: Duration = Duration::from_secs(600);
const RESEND_PAUSE: Duration = Duration::from_secs(60);
const MAX_WRONG_GUESSES: i32 = 5;
const KEY_PURPOSE: &str = "sms-code";

#[derive(Clone, Copy, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum CodePurpose {
    Register,
    ResetPassword,
    /// Sent to the new phone.
    ChangePhone,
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
/// It is sent whether or not the phone has an account, so neither the answer nor its timing tells.
#[utoipa::path(post, path = "/api/v1/auth/sms-codes", tag = "accounts", request_body = CodeRequest, responses(
    (status = ACCEPTED, description = "The code is on its way", body = CodeSent),
    (status = BAD_REQUEST, description = "`invalid-phone`, or `sms-refused` if it cannot be sent to"),
    (status = CONFLICT, description = "`sms-not-set-up`: this site needs no code"),
    (status = TOO_MANY_REQUESTS, description = "`rate-limited`, by phone or by address, or `sms-cap-reached`")))]
pub async fn send_sms_code(
    State(app): State<App>,
    ClientIp(address): ClientIp,
    Json(request): Json<CodeRequest>,
) -> Result<(StatusCode, Json<CodeSent>), Problem> {
    let phone = Phone::parse(&request.phone, app.settings.default_region)?;
    let sms = app.sms.as_ref().ok_or_else(no_sms)?;
    let (code, lifetime) = issue(&app, &phone, request.purpose, address).await?;
    let message = Message::Code { code };
    match resilience::retry_unknown(2, || sms.send(&phone, &message, lifetime)).await {
        Ok(()) => {
            let sent = CodeSent {
                phone: phone.expose().to_owned(),
                expires_in_seconds: lifetime.as_secs(),
            };
            Ok((StatusCode::ACCEPTED, Json(sent)))
        }
        Err(CallError::Refused(refusal)) if refusal.blames_message => {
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
    address: IpAddr,
) -> Result<(String, Duration), Problem> {
    let mut tx = app.db.begin().await?;
    Attempt::sms(app, phone, address).count_in(app, &mut tx).await?;
    let keys = app.vault.keys();
    // A code from before a key rotation keeps its row.
    let earlier = sqlx::query_scalar!(
        "SELECT phone_hash FROM sms_codes WHERE phone_hash = ANY ($1) AND purpose = $2 ORDER BY sent_at DESC LIMIT 1",
        &phone_index::hashes(&keys, phone),
        purpose as _,
    );
    let earlier = earlier.fetch_optional(&mut *tx).await?;
    let phone_hash = earlier.unwrap_or_else(|| phone_index::hash(&keys, phone));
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
        keys.seal(KEY_PURPOSE, new_code.as_bytes(), &phone_hash),
        LIFETIME.as_secs_f64(),
        pause.as_secs_f64(),
        MAX_WRONG_GUESSES,
    )
    .fetch_optional(&mut *tx)
    .await?
    .ok_or_else(|| Problem::rate_limited(RESEND_PAUSE))?;
    tx.commit().await?;
    Ok((
        open(app, &stored.code_sealed, &phone_hash)?,
        Duration::from_secs(stored.seconds_left.unsigned_abs()),
    ))
}

/// A code that was right and in date. Whether it is still unused is for [`Self::spend`] to decide.
pub struct Checked {
    phone_hash: Vec<u8>,
    purpose: CodePurpose,
}

/// `None` on a site with no SMS provider, which needs no code.
pub async fn check(
    app: &App,
    phone: &Phone,
    purpose: CodePurpose,
    typed: Option<&str>,
) -> Result<Option<Checked>, Problem> {
    if app.sms.is_none() {
        return Ok(None);
    }
    // The row lock makes guesses take turns, so a burst gets no more than its five.
    let mut tx = app.db.begin().await?;
    let stored = sqlx::query!(
        "SELECT phone_hash, code_sealed FROM sms_codes
         WHERE phone_hash = ANY ($1) AND purpose = $2 AND expires_at > now() AND wrong_guesses < $3
         ORDER BY sent_at DESC LIMIT 1 FOR UPDATE",
        &phone_index::hashes(&app.vault.keys(), phone),
        purpose as _,
        MAX_WRONG_GUESSES,
    );
    let stored = stored.fetch_optional(&mut *tx).await?.ok_or_else(invalid_code)?;
    if plain(typed.unwrap_or_default()) == open(app, &stored.code_sealed, &stored.phone_hash)? {
        return Ok(Some(Checked { phone_hash: stored.phone_hash, purpose }));
    }
    sqlx::query!(
        "UPDATE sms_codes SET wrong_guesses = wrong_guesses + 1 WHERE phone_hash = $1 AND purpose = $2",
        stored.phone_hash,
        purpose as _,
    )
    .execute(&mut *tx)
    .await?;
    tx.commit().await?;
    Err(invalid_code())
}

impl Checked {
    pub async fn spend(self, tx: &mut PgConnection) -> Result<(), Problem> {
        let spend = sqlx::query!(
            "UPDATE sms_codes SET used = true WHERE phone_hash = $1 AND purpose = $2 AND NOT used",
            self.phone_hash,
            self.purpose as _,
        );
        if spend.execute(tx).await?.rows_affected() == 1 { Ok(()) } else { Err(invalid_code()) }
    }
}

/// Any code as it was issued, however it was spaced, cased or widened in typing.
pub fn plain(typed: &str) -> String {
    typed.nfkc().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase()).collect()
}

pub async fn forget_expired(db: &PgPool) -> sqlx::Result<()> {
    sqlx::query!("DELETE FROM sms_codes WHERE expires_at < now()").execute(db).await.map(drop)
}

fn open(app: &App, sealed: &[u8], phone_hash: &[u8]) -> anyhow::Result<String> {
    Ok(String::from_utf8(app.vault.keys().open(KEY_PURPOSE, sealed, phone_hash)?)?)
}

pub fn no_sms() -> Problem {
    Problem::conflict(
        "sms-not-set-up",
        "This site sends no SMS. Its operator can reset a password.",
    )
}

fn invalid_code() -> Problem {
    Problem::bad_request(
        "invalid-code",
        "The SMS code is wrong or has expired. Check it, or ask for a new one.",
    )
}
