//! The `resume_shares` table. Every visit reads it, so a revoked link stops at once.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use chrono::{DateTime, Utc};
use contracts::UserId;
use sqlx::types::Json;
use sqlx::{PgConnection, PgPool};
use uuid::Uuid;

use super::Detail;
use crate::store::Resume;

pub const MAX_LINKS: i64 = 20;

pub struct Link {
    pub token: String,
    pub resume_id: Uuid,
    pub hidden: Json<Vec<Detail>>,
    pub indexable: bool,
    pub password_hash: Option<String>,
    pub access_key: String,
    pub views: i64,
    pub created_at: DateTime<Utc>,
}

/// `None` if the resume has all the links that it may.
pub async fn insert(
    tx: &mut PgConnection,
    resume: &Resume,
    hidden: &[Detail],
    indexable: bool,
    password_hash: Option<String>,
) -> sqlx::Result<Option<Link>> {
    sqlx::query_as!(
        Link,
        r#"INSERT INTO resume_shares (token, resume_id, hidden, indexable, password_hash, access_key)
           SELECT $1, $2, $3, $4, $5, $6 WHERE (SELECT count(*) FROM resume_shares WHERE resume_id = $2) < $7
           RETURNING token, resume_id, hidden AS "hidden: _", indexable, password_hash, access_key, views, created_at"#,
        secret(),
        resume.id,
        Json(hidden) as _,
        indexable,
        password_hash,
        secret(),
        MAX_LINKS,
    )
    .fetch_optional(tx)
    .await
}

fn secret() -> String {
    BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 18]>())
}

pub async fn list(db: &PgPool, resume: &Resume) -> sqlx::Result<Vec<Link>> {
    sqlx::query_as!(
        Link,
        r#"SELECT token, resume_id, hidden AS "hidden: _", indexable, password_hash, access_key, views, created_at
           FROM resume_shares WHERE resume_id = $1 ORDER BY created_at DESC"#,
        resume.id,
    )
    .fetch_all(db)
    .await
}

/// The link, and whose it is.
pub async fn find(db: &PgPool, token: &str) -> sqlx::Result<Option<(Link, UserId)>> {
    let link = sqlx::query_as!(
        Link,
        r#"SELECT token, resume_id, hidden AS "hidden: _", indexable, password_hash, access_key, views, created_at
           FROM resume_shares WHERE token = $1"#,
        token,
    );
    let Some(link) = link.fetch_optional(db).await? else { return Ok(None) };
    let owner = sqlx::query_scalar!("SELECT user_id FROM resumes WHERE id = $1", link.resume_id);
    Ok(owner.fetch_optional(db).await?.map(|owner| (link, UserId(owner))))
}

/// False if there was no such link.
pub async fn delete(db: &PgPool, resume: &Resume, token: &str) -> sqlx::Result<bool> {
    let deleted = sqlx::query!(
        "DELETE FROM resume_shares WHERE token = $1 AND resume_id = $2",
        token,
        resume.id
    );
    Ok(deleted.execute(db).await?.rows_affected() == 1)
}

/// A view neither waits nor fails for its count: of two at the same instant, one may be missed.
pub async fn count_view(db: &PgPool, link: &Link) {
    let counted = sqlx::query!(
        "UPDATE resume_shares SET views = views + 1
         WHERE token = (SELECT token FROM resume_shares WHERE token = $1 FOR UPDATE SKIP LOCKED)",
        link.token,
    );
    if let Err(error) = counted.execute(db).await {
        tracing::warn!("a view was not counted: {error}");
    }
}
