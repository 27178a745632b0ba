//! The `resumes` table. Every query names the owner, so another user's resume is simply not found.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, Utc};
use contracts::UserId;
use serde::Serialize;
use sqlx::types::Json;
use sqlx::{PgConnection, PgPool};
use utoipa::ToSchema;
use uuid::Uuid;

use document::{Document, Language};

pub const MAX_RESUMES: i64 = 200;

#[derive(Serialize, ToSchema)]
pub struct Resume {
    pub id: Uuid,
    /// The ETag, without its quotes.
    pub version: i64,
    pub created_at: DateTime<Utc>,
    pub updated_at: DateTime<Utc>,
    #[schema(value_type = Document)]
    pub document: Json<Document>,
}

#[derive(Serialize, ToSchema)]
pub struct ResumeSummary {
    pub id: Uuid,
    pub title: String,
    /// The name of the person whose resume it is.
    pub name: String,
    #[schema(value_type = Language)]
    pub language: Json<Language>,
    pub template: String,
    pub updated_at: DateTime<Utc>,
}

/// `None` if the account is full.
pub async fn insert(
    tx: &mut PgConnection,
    owner: UserId,
    document: &Document,
    source: Option<&str>,
) -> sqlx::Result<Option<Resume>> {
    // One insert an account at a time, or several could each count one place left.
    sqlx::query!("SELECT FROM pg_advisory_xact_lock($1)", owner.0).execute(&mut *tx).await?;
    sqlx::query_as!(
        Resume,
        r#"INSERT INTO resumes (id, user_id, document, source)
           SELECT $1, $2, $3, $4 WHERE (SELECT count(*) FROM resumes WHERE user_id = $2) < $5
           RETURNING id, version, created_at, updated_at, document AS "document: _""#,
        Uuid::now_v7(),
        owner.0,
        Json(document) as _,
        source,
        MAX_RESUMES,
    )
    .fetch_optional(tx)
    .await
}

pub async fn find(db: &PgPool, owner: UserId, id: Uuid) -> sqlx::Result<Option<Resume>> {
    sqlx::query_as!(
        Resume,
        r#"SELECT id, version, created_at, updated_at, document AS "document: _"
           FROM resumes WHERE id = $1 AND user_id = $2"#,
        id,
        owner.0,
    )
    .fetch_optional(db)
    .await
}

/// The file that the resume was imported from.
pub async fn source(db: &PgPool, owner: UserId, id: Uuid) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar!("SELECT source FROM resumes WHERE id = $1 AND user_id = $2", id, owner.0)
        .fetch_optional(db)
        .await
        .map(Option::flatten)
}

/// An optimistic lock: `None` unless the resume is at one of `versions` and `document` changes it.
pub async fn update(
    db: &PgPool,
    owner: UserId,
    id: Uuid,
    versions: &[i64],
    document: &Document,
) -> sqlx::Result<Option<Resume>> {
    sqlx::query_as!(
        Resume,
        r#"UPDATE resumes SET document = $4, version = version + 1, updated_at = now()
           WHERE id = $1 AND user_id = $2 AND version = ANY($3) AND document <> $4
           RETURNING id, version, created_at, updated_at, document AS "document: _""#,
        id,
        owner.0,
        versions,
        Json(document) as _,
    )
    .fetch_optional(db)
    .await
}

/// False if there was no such resume.
pub async fn delete(db: &PgPool, owner: UserId, id: Uuid) -> sqlx::Result<bool> {
    let deleted = sqlx::query!("DELETE FROM resumes WHERE id = $1 AND user_id = $2", id, owner.0);
    Ok(deleted.execute(db).await?.rows_affected() == 1)
}

pub async fn list(
    db: &PgPool,
    owner: UserId,
    after: Option<Cursor>,
    limit: i64,
) -> sqlx::Result<Vec<ResumeSummary>> {
    let (updated_at, id) = after.map(|Cursor(updated_at, id)| (updated_at, id)).unzip();
    sqlx::query_as!(
        ResumeSummary,
        r#"SELECT id, updated_at, document->>'title' AS "title!", document#>>'{basics,name}' AS "name!",
                  document->'language' AS "language!: _", document#>>'{design,template}' AS "template!"
           FROM resumes
           WHERE user_id = $1 AND ($2::timestamptz IS NULL OR (updated_at, id) < ($2, $3))
           ORDER BY updated_at DESC, id DESC LIMIT $4"#,
        owner.0,
        updated_at,
        id,
        limit,
    )
    .fetch_all(db)
    .await
}

/// A place in the list: the last resume of the page before.
pub struct Cursor(pub DateTime<Utc>, pub Uuid);

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}_{}", self.0.timestamp_micros(), self.1)
    }
}

impl FromStr for Cursor {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (micros, id) = text.split_once('_').ok_or(())?;
        let micros = micros.parse().ok().filter(|micros| *micros >= 0);
        let time = micros.and_then(DateTime::from_timestamp_micros);
        time.zip(id.parse().ok()).map(|(time, id)| Self(time, id)).ok_or(())
    }
}
