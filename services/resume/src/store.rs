//! The `resumes` table. A resume is found by its owner, so another user's is simply not found.
//!
//! A linked copy is stored as its differences, and leaves this module as a whole document.

use chrono::{DateTime, Utc};
use contracts::UserId;
use differences::Differences;
use document::Document;
use serde::Serialize;
use sqlx::{PgConnection, PgExecutor};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::listing::Heading;
use crate::owner::Owner;
use crate::templates::Template;

pub const MAX_RESUMES: i64 = 200;
const DOCUMENT: &str = "document";
pub const DIFFERENCES: &str = "differences";
pub const SOURCE: &str = "source";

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
    pub document: Document,
    #[serde(skip)]
    pub link: Option<Link>,
    #[serde(skip)]
    pub owner: Owner,
}

/// What a linked copy's document is made of.
pub struct Link {
    pub main: Document,
    pub differences: Differences,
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

/// `None` if the account is full, or has just been erased.
pub async fn insert(
    tx: &mut PgConnection,
    owner: &Owner,
    document: &Document,
    source: Option<&str>,
) -> sqlx::Result<Option<Resume>> {
    lock_account(tx, owner.id).await?;
    let id = Uuid::now_v7();
    sqlx::query!(
        "INSERT INTO resumes (id, user_id, document, heading, source)
         SELECT $1, $2, $3, $4, $5 FROM owner_keys
         WHERE owner = $2 AND wrapped IS NOT NULL AND (SELECT count(*) FROM resumes WHERE user_id = $2) < $6",
        id,
        owner.id.0,
        owner.seal(DOCUMENT, id, &pinned(document.clone()))?,
        Heading::of(document).seal(owner, id)?,
        source.map(|source| owner.seal(SOURCE, id, &source)).transpose()?,
        MAX_RESUMES,
    )
    .execute(&mut *tx)
    .await?;
    find(tx, owner, id).await
}

pub async fn find(
    db: impl PgExecutor<'_>,
    owner: &Owner,
    id: Uuid,
) -> sqlx::Result<Option<Resume>> {
    let row = sqlx::query!(
        r#"SELECT r.version + coalesce(main.version, 0) AS "version!", r.main_id, r.created_at, r.updated_at,
                  coalesce(main.document, r.document) AS "document!", r.differences
           FROM resumes r LEFT JOIN resumes main ON main.id = r.main_id
           WHERE r.id = $1 AND r.user_id = $2"#,
        id,
        owner.id.0,
    );
    let Some(row) = row.fetch_optional(db).await? else { return Ok(None) };
    let main: Document = owner.open(DOCUMENT, row.main_id.unwrap_or(id), &row.document)?;
    let (document, link) = match row.differences {
        Some(sealed) => {
            let differences: Differences = owner.open(DIFFERENCES, id, &sealed)?;
            (
                differences.apply(&main).map_err(sqlx::Error::decode)?,
                Some(Link { main, differences }),
            )
        }
        None => (main, None),
    };
    let (version, main_id, created_at, updated_at) =
        (row.version, row.main_id, row.created_at, row.updated_at);
    Ok(Some(Resume {
        id,
        version,
        main_id,
        created_at,
        updated_at,
        document,
        link,
        owner: owner.clone(),
    }))
}

/// The file that the resume, or its main resume, was imported from.
pub async fn source(db: impl PgExecutor<'_>, resume: &Resume) -> sqlx::Result<Option<String>> {
    let id = resume.main_id.unwrap_or(resume.id);
    let sealed = sqlx::query_scalar!("SELECT source FROM resumes WHERE id = $1", id)
        .fetch_optional(db)
        .await?;
    sealed.flatten().map(|sealed| resume.owner.open(SOURCE, id, &sealed)).transpose()
}

pub enum Content<'a> {
    Whole(&'a Document),
    Linked(&'a Differences),
}

/// The columns that hold a resume's content.
pub struct Sealed {
    pub document: Option<Vec<u8>>,
    pub differences: Option<Vec<u8>>,
    pub heading: Vec<u8>,
}

impl Content<'_> {
    pub fn seal(&self, Resume { owner, id, .. }: &Resume) -> sqlx::Result<Sealed> {
        let (document, differences, heading) = match self {
            Self::Whole(document) => {
                (Some(owner.seal(DOCUMENT, *id, document)?), None, Heading::of(document))
            }
            Self::Linked(differences) => {
                let heading = Heading::of_copy(differences).map_err(sqlx::Error::decode)?;
                (None, Some(owner.seal(DIFFERENCES, *id, differences)?), heading)
            }
        };
        Ok(Sealed { document, differences, heading: heading.seal(owner, *id)? })
    }
}

pub async fn update(
    tx: &mut PgConnection,
    resume: &Resume,
    content: Content<'_>,
) -> sqlx::Result<()> {
    let Sealed { document, differences, heading } = content.seal(resume)?;
    sqlx::query!(
        "UPDATE resumes SET document = $2, differences = $3, heading = $4, version = version + 1, updated_at = now()
         WHERE id = $1",
        resume.id,
        document,
        differences,
        heading,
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
