//! The second step of signing in: a code from an authenticator app, or a recovery code. Each works once.

pub mod routes;
mod totp;

use axum::http::StatusCode;
use contracts::UserId;
use sqlx::{PgConnection, PgPool};
use web::Problem;

use crate::{App, account::Account, attempts::Attempt, codes};

const SECRET: &str = "TOTP secret";
const RECOVERY: &str = "recovery-code";
const RECOVERY_CODES: usize = 10;

/// Passes an account that has no second factor. `status` is that of a refusal.
pub async fn check(
    app: &App,
    account: &Account,
    typed: Option<&str>,
    status: StatusCode,
) -> Result<(), Problem> {
    if !account.has_totp {
        return Ok(());
    }
    let code = codes::plain(typed.unwrap_or_default());
    if code.is_empty() {
        let detail =
            "Also send `second_factor`: a code from the authenticator app, or a recovery code.";
        return Err(Problem::new(status, "second-factor-required", detail));
    }
    let attempt = Attempt::second_factor(app, account.id);
    attempt.count(app).await?;
    let mut db = app.db.acquire().await?;
    if !spend_totp(&mut db, account, &code).await?
        && !spend_recovery_code(&mut db, account, &code).await?
    {
        return Err(invalid(status));
    }
    drop(db);
    Ok(attempt.forgive(app).await?)
}

/// The first code that is spent is what turns TOTP on.
async fn spend_totp(db: &mut PgConnection, account: &Account, code: &str) -> sqlx::Result<bool> {
    let Some(sealed) = &account.totp_sealed else { return Ok(false) };
    let secret = account.key.open(SECRET, sealed)?;
    let Some(step) = totp::step_of(&secret, code, chrono::Utc::now().timestamp()) else {
        return Ok(false);
    };
    let spend = sqlx::query!(
        "UPDATE accounts SET totp_last_step = $2 WHERE user_id = $1 AND coalesce(totp_last_step, 0) < $2 AND totp_sealed = $3",
        account.id.0,
        step,
        sealed,
    );
    Ok(spend.execute(db).await?.rows_affected() == 1)
}

async fn spend_recovery_code(
    db: &mut PgConnection,
    account: &Account,
    code: &str,
) -> sqlx::Result<bool> {
    // Base 32 has none of these digits, so each is a misread letter.
    let code = code.replace('0', "O").replace('1', "I").replace('8', "B");
    let spend = sqlx::query!(
        "DELETE FROM recovery_codes WHERE user_id = $1 AND code_hash = $2",
        account.id.0,
        account.key.keyed_hash(RECOVERY, code.as_bytes()),
    );
    Ok(spend.execute(db).await?.rows_affected() == 1)
}

async fn replace_recovery_codes(
    tx: &mut PgConnection,
    account: &Account,
) -> sqlx::Result<Vec<String>> {
    let half = || data_encoding::BASE32_NOPAD.encode(&rand::random::<[u8; 5]>())[..5].to_owned();
    let codes: Vec<_> = (0..RECOVERY_CODES).map(|_| format!("{}-{}", half(), half())).collect();
    let hash = |code: &String| account.key.keyed_hash(RECOVERY, codes::plain(code).as_bytes());
    sqlx::query!(
        "WITH old AS (DELETE FROM recovery_codes WHERE user_id = $1) INSERT INTO recovery_codes SELECT $1, unnest($2::bytea[])",
        account.id.0,
        &Vec::from_iter(codes.iter().map(hash)),
    )
    .execute(tx)
    .await?;
    Ok(codes)
}

pub async fn recovery_codes_left(db: &PgPool, user: UserId) -> sqlx::Result<i64> {
    sqlx::query_scalar!(
        r#"SELECT count(*) AS "left!" FROM recovery_codes WHERE user_id = $1"#,
        user.0
    )
    .fetch_one(db)
    .await
}

pub async fn remove(tx: &mut PgConnection, user: UserId) -> sqlx::Result<()> {
    sqlx::query!(
        "WITH codes AS (DELETE FROM recovery_codes WHERE user_id = $1)
         UPDATE accounts SET totp_sealed = NULL, totp_last_step = NULL WHERE user_id = $1",
        user.0,
    )
    .execute(tx)
    .await
    .map(drop)
}

fn invalid(status: StatusCode) -> Problem {
    Problem::new(status, "invalid-second-factor", "That code is wrong, or has been used.")
}
