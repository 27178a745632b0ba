//! A link's password: Argon2id off the async threads, and few guesses.

use std::time::Duration;

use argon2::Argon2;
use argon2::password_hash::{self, PasswordHasher, PasswordVerifier, phc::PasswordHash};
use axum::http::StatusCode;
use sqlx::PgPool;
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;
use web::Problem;

use super::links::Link;

const MAX_GUESSES: i32 = 10;
const GUESS_PERIOD: Duration = Duration::from_secs(10 * 60);
const MAX_WAIT: Duration = Duration::from_secs(10);

/// Each hash takes 19 MiB and a core.
static TURNS: Semaphore = Semaphore::const_new(2);

pub async fn hash(password: &str) -> Result<String, Problem> {
    if !(6..=200).contains(&password.trim().chars().count()) {
        let detail = "A link's password has 6 to 200 characters.";
        return Err(Problem::unprocessable("invalid-link-password", detail));
    }
    compute(password, |password| Ok(Argon2::default().hash_password(password)?.to_string())).await
}

pub async fn check(db: &PgPool, link: &Link, password: &str) -> Result<(), Problem> {
    let Some(hash) = &link.row.password_hash else { return Ok(()) };
    let hash = PasswordHash::new(hash).map_err(Problem::internal)?;
    take_guess(db, link).await?;
    if !compute(password, move |it| Ok(Argon2::default().verify_password(it, &hash).is_ok()))
        .await?
    {
        let detail = "That is not this link's password.";
        return Err(Problem::new(StatusCode::FORBIDDEN, "wrong-link-password", detail));
    }
    sqlx::query!(
        "UPDATE resume_shares SET guesses = greatest(guesses - 1, 0) WHERE token_hash = $1",
        link.row.token_hash
    )
    .execute(db)
    .await?;
    Ok(())
}

/// A guess counts before it is checked, so many at once get no more than many in turn.
async fn take_guess(db: &PgPool, link: &Link) -> Result<(), Problem> {
    let taken = sqlx::query!(
        "UPDATE resume_shares SET
             guesses = CASE WHEN guesses_until > now() THEN guesses + 1 ELSE 1 END,
             guesses_until = CASE WHEN guesses_until > now() THEN guesses_until ELSE now() + make_interval(secs => $2) END
         WHERE token_hash = $1 AND (guesses < $3 OR guesses_until <= now())",
        link.row.token_hash,
        GUESS_PERIOD.as_secs_f64(),
        MAX_GUESSES,
    );
    let allowed = taken.execute(db).await?.rows_affected() == 1;
    allowed.then_some(()).ok_or_else(|| Problem::rate_limited(GUESS_PERIOD))
}

async fn compute<T: Send + 'static>(
    password: &str,
    work: impl FnOnce(&[u8]) -> password_hash::Result<T> + Send + 'static,
) -> Result<T, Problem> {
    let _turn =
        tokio::time::timeout(MAX_WAIT, TURNS.acquire()).await.map_err(Problem::unavailable)?;
    // It is pasted from a message, or typed on a keyboard that composes accents another way.
    let password: String = password.trim().nfc().collect();
    let task = tokio::task::spawn_blocking(move || work(password.as_bytes()));
    task.await.map_err(Problem::internal)?.map_err(Problem::internal)
}
