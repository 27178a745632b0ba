//! Earlier states of a resume. A version is a whole document, also for a linked copy.
//!
//! Each function takes a [`Resume`], which only its owner can have found.

use chrono::{DateTime, Utc};
use document::Document;
use serde::Serialize;
use sqlx::{PgConnection, PgExecutor, PgPool};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::store::Resume;

const DOCUMENT: &str = "version";
const NAME: &str = "version name";
pub const MAX_NAMED: i64 = 30;
const MINUTES_BETWEEN: i32 = 10;
/// The newest automatic versions, which are not thinned.
const UNTHINNED: i64 = 15;
const MAX_AUTOMATIC: i64 = 70;
const MAX_AUTOMATIC_BYTES: i64 = 8 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
#[schema(as = ResumeVersionReason)]
pub enum Reason {
    /// Kept before an edit.
    Edit,
    /// Kept before a restore, which restoring it undoes.
    Restore,
    Named,
}

#[derive(Serialize, ToSchema)]
#[schema(as = ResumeVersion)]
pub struct Version {
    pub id: Uuid,
    reason: Reason,
    #[schema(required)]
    name: Option<String>,
    created_at: DateTime<Utc>,
}

pub async fn is_due(tx: &mut PgConnection, resume: &Resume) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"SELECT NOT EXISTS (SELECT FROM resume_versions
               WHERE resume_id = $1 AND created_at > now() - make_interval(mins => $2)) AS "due!""#,
        resume.id,
        MINUTES_BETWEEN,
    )
    .fetch_one(tx)
    .await
}

/// Keeps the resume as an automatic version.
pub async fn keep(tx: &mut PgConnection, resume: &Resume, reason: Reason) -> sqlx::Result<()> {
    insert(tx, resume, reason, None).await?;
    // Past the newest few: one an hour for a day, one a day for a month, and then one a month.
    sqlx::query!(
        "WITH ranked AS (
             SELECT id, created_at, length(document) AS bytes,
                    row_number() OVER (ORDER BY created_at DESC) AS overall,
                    row_number() OVER (PARTITION BY date_trunc(CASE
                        WHEN created_at > now() - interval '1 day' THEN 'hour'
                        WHEN created_at > now() - interval '30 days' THEN 'day'
                        ELSE 'month' END, created_at) ORDER BY created_at) AS in_period
             FROM resume_versions WHERE resume_id = $1 AND name IS NULL
         ), thinned AS (
             SELECT id, count(*) OVER newer AS place, sum(bytes) OVER newer AS bytes
             FROM ranked WHERE overall <= $2 OR in_period = 1
             WINDOW newer AS (ORDER BY created_at DESC)
         )
         DELETE FROM resume_versions WHERE resume_id = $1 AND name IS NULL
             AND id NOT IN (SELECT id FROM thinned WHERE place <= $3 AND bytes <= $4)",
        resume.id,
        UNTHINNED,
        MAX_AUTOMATIC,
        MAX_AUTOMATIC_BYTES,
    )
    .execute(tx)
    .await
    .map(drop)
}

/// `None` if the resume has all the named versions that it may.
pub async fn keep_named(
    tx: &mut PgConnection,
    resume: &Resume,
    name: &str,
) -> sqlx::Result<Option<Version>> {
    let named = sqlx::query_scalar!(
        r#"SELECT count(name) AS "count!" FROM resume_versions WHERE resume_id = $1"#,
        resume.id
    );
    if named.fetch_one(&mut *tx).await? >= MAX_NAMED {
        return Ok(None);
    }
    insert(tx, resume, Reason::Named, Some(name)).await.map(Some)
}

async fn insert(
    tx: &mut PgConnection,
    resume: &Resume,
    reason: Reason,
    name: Option<&str>,
) -> sqlx::Result<Version> {
    let id = Uuid::now_v7();
    let created_at = sqlx::query_scalar!(
        "INSERT INTO resume_versions (id, resume_id, reason, name, document, created_at)
         VALUES ($1, $2, $3, $4, $5, clock_timestamp()) RETURNING created_at",
        id,
        resume.id,
        reason as _,
        name.map(|name| resume.owner.seal(NAME, id, &name)).transpose()?,
        resume.owner.seal(DOCUMENT, id, &resume.document)?,
    );
    Ok(Version {
        id,
        reason,
        name: name.map(str::to_owned),
        created_at: created_at.fetch_one(tx).await?,
    })
}

pub async fn list(db: &PgPool, resume: &Resume) -> sqlx::Result<Vec<Version>> {
    sqlx::query!(
        r#"SELECT id, reason AS "reason: Reason", name, created_at FROM resume_versions
           WHERE resume_id = $1 ORDER BY created_at DESC"#,
        resume.id,
    )
    .try_map(|row| {
        let name = row.name.map(|name| resume.owner.open(NAME, row.id, &name)).transpose()?;
        Ok(Version { id: row.id, reason: row.reason, name, created_at: row.created_at })
    })
    .fetch_all(db)
    .await
}

pub async fn document(
    db: impl PgExecutor<'_>,
    resume: &Resume,
    id: Uuid,
) -> sqlx::Result<Option<Document>> {
    let found = sqlx::query_scalar!(
        "SELECT document FROM resume_versions WHERE id = $1 AND resume_id = $2",
        id,
        resume.id,
    );
    found
        .fetch_optional(db)
        .await?
        .map(|sealed| resume.owner.open(DOCUMENT, id, &sealed))
        .transpose()
}

/// False if there was no such version.
pub async fn delete(db: &PgPool, resume: &Resume, id: Uuid) -> sqlx::Result<bool> {
    let deleted =
        sqlx::query!("DELETE FROM resume_versions WHERE id = $1 AND resume_id = $2", id, resume.id);
    Ok(deleted.execute(db).await?.rows_affected() == 1)
}
