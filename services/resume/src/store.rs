//! The `resumes` table. Every query names the owner, so another user's resume is simply not found.
//!
//! A linked copy is stored as its differences, and leaves this module as a whole document.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, Utc};
use contracts::UserId;
use differences::Differences;
use document::{Document, Language};
use serde::Serialize;
use sqlx::types::Json;
use sqlx::{PgConnection, PgExecutor, PgPool};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::templates::Template;

pub const MAX_RESUMES: i64 = 200;

#[derive(Serialize, ToSchema)]
pub struct Resume {
    pub id: Uuid,
    /// The ETag, without its quotes. A linked copy's also rises when its main resume is saved.
    pub version: i64,
    /// The resume that this is a linked copy of.
    #[schema(required)]
    pub main_id: Option<Uuid>,
    pub created_at: DateTime<Utc>,
    pub updated_at: DateTime<Utc>,
    #[schema(value_type = Document)]
    pub document: Json<Document>,
    #[serde(skip)]
    pub link: Option<Link>,
}

/// What a linked copy's document is made of.
pub struct Link {
    pub main: Document,
    pub differences: Differences,
}

#[derive(Serialize, ToSchema)]
pub struct ResumeSummary {
    pub id: Uuid,
    pub version: i64,
    pub title: String,
    /// The name of the person whose resume it is.
    pub name: String,
    #[schema(value_type = Language)]
    pub language: Json<Language>,
    pub template: String,
    /// The resume that this is a linked copy of.
    #[schema(required)]
    pub main_id: Option<Uuid>,
    #[schema(required)]
    pub main_title: Option<String>,
    pub updated_at: DateTime<Utc>,
}

/// Makes an account's writes take turns until the transaction ends. No two inserts then each
/// count one place left, and no main resume changes while a copy is being compared with it.
pub async fn lock_account(tx: &mut PgConnection, owner: UserId) -> sqlx::Result<()> {
    sqlx::query!("SELECT FROM pg_advisory_xact_lock($1)", owner.0).execute(tx).await.map(drop)
}

/// Records the template's newest version in a document that names none, so no upgrade moves it.
pub fn pinned(mut document: Document) -> Document {
    let newest = Template::find(&document.design.template).ok().map(|template| template.version);
    document.design.template_version = document.design.template_version.or(newest);
    document
}

/// `None` if the account is full.
pub async fn insert(
    tx: &mut PgConnection,
    owner: UserId,
    document: &Document,
    source: Option<&str>,
) -> sqlx::Result<Option<Resume>> {
    lock_account(tx, owner).await?;
    let id = Uuid::now_v7();
    sqlx::query!(
        "INSERT INTO resumes (id, user_id, document, source)
         SELECT $1, $2, $3, $4 WHERE (SELECT count(*) FROM resumes WHERE user_id = $2) < $5",
        id,
        owner.0,
        Json(pinned(document.clone())) as _,
        source,
        MAX_RESUMES,
    )
    .execute(&mut *tx)
    .await?;
    find(tx, owner, id).await
}

pub async fn find(
    db: impl PgExecutor<'_>,
    owner: UserId,
    id: Uuid,
) -> sqlx::Result<Option<Resume>> {
    let row = sqlx::query!(
        r#"SELECT r.version + coalesce(main.version, 0) AS "version!", r.main_id, r.created_at, r.updated_at,
                  coalesce(main.document, r.document) AS "document!: Json<Document>",
                  r.differences AS "differences: Json<Differences>"
           FROM resumes r LEFT JOIN resumes main ON main.id = r.main_id
           WHERE r.id = $1 AND r.user_id = $2"#,
        id,
        owner.0,
    );
    let Some(row) = row.fetch_optional(db).await? else { return Ok(None) };
    let (document, link) = match (row.document, row.differences) {
        (Json(main), Some(Json(differences))) => {
            let resolved = differences.apply(&main).map_err(sqlx::Error::decode)?;
            (Json(resolved), Some(Link { main, differences }))
        }
        (document, None) => (document, None),
    };
    let (version, main_id, created_at, updated_at) =
        (row.version, row.main_id, row.created_at, row.updated_at);
    Ok(Some(Resume { id, version, main_id, created_at, updated_at, document, link }))
}

/// The file that the resume, or its main resume, was imported from.
pub async fn source(db: &PgPool, owner: UserId, id: Uuid) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar!(
        "SELECT source FROM resumes
         WHERE id = (SELECT coalesce(main_id, id) FROM resumes WHERE id = $1 AND user_id = $2)",
        id,
        owner.0
    )
    .fetch_optional(db)
    .await
    .map(Option::flatten)
}

pub enum Content<'a> {
    Whole(&'a Document),
    Linked(&'a Differences),
}

pub async fn update(
    tx: &mut PgConnection,
    owner: UserId,
    id: Uuid,
    content: Content<'_>,
) -> sqlx::Result<()> {
    let (document, differences) = match content {
        Content::Whole(document) => (Some(Json(document)), None),
        Content::Linked(differences) => (None, Some(Json(differences))),
    };
    sqlx::query!(
        "UPDATE resumes SET document = $3, differences = $4, version = version + 1, updated_at = now()
         WHERE id = $1 AND user_id = $2",
        id,
        owner.0,
        document as _,
        differences as _,
    )
    .execute(tx)
    .await
    .map(drop)
}

/// False if there was no such resume. The foreign key refuses one that still has linked copies.
pub async fn delete(tx: &mut PgConnection, owner: UserId, id: Uuid) -> sqlx::Result<bool> {
    let deleted = sqlx::query!("DELETE FROM resumes WHERE id = $1 AND user_id = $2", id, owner.0);
    Ok(deleted.execute(tx).await?.rows_affected() == 1)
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
        r#"SELECT r.id, r.updated_at, r.main_id, main.document->>'title' AS main_title,
                  r.version + coalesce(main.version, 0) AS "version!",
                  coalesce(own#>>'{title,value}', base->>'title') AS "title!",
                  coalesce(own#>>'{basics.name,value}', base#>>'{basics,name}') AS "name!",
                  coalesce(own#>'{language,value}', base->'language') AS "language!: _",
                  coalesce(own#>>'{design.template,value,0}', base#>>'{design,template}') AS "template!"
           FROM resumes r LEFT JOIN resumes main ON main.id = r.main_id,
                LATERAL (SELECT r.differences#>'{changed,resume}' AS own,
                                coalesce(main.document, r.document) AS base) parts
           WHERE r.user_id = $1 AND ($2::timestamptz IS NULL OR (r.updated_at, r.id) < ($2, $3))
           ORDER BY r.updated_at DESC, r.id DESC LIMIT $4"#,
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
