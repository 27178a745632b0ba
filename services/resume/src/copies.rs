//! Linking a resume to a main one, and parting them. Callers hold the account's lock.

use differences::Differences;
use document::Document;
use sqlx::PgConnection;
use uuid::Uuid;

use crate::history::{self, Reason};
use crate::owner::Owner;
use crate::store::{self, Content, DIFFERENCES, Resume, SOURCE};

/// A copy of a copy is linked to the same main resume. `None` if the account is full.
pub async fn insert(
    tx: &mut PgConnection,
    original: &Resume,
    document: &Document,
) -> anyhow::Result<Option<Resume>> {
    let owner = &original.owner;
    let differences = match &original.link {
        Some(link) => link.differences.edited(&link.main, document)?,
        None => Differences::between(&original.document, document)?,
    };
    let Some(copy) = store::insert(tx, owner, document, None).await? else { return Ok(None) };
    let sealed = Content::Linked(&differences).seal(&copy)?;
    sqlx::query!(
        "UPDATE resumes SET document = NULL, main_id = $2, differences = $3, heading = $4 WHERE id = $1",
        copy.id,
        original.main_id.unwrap_or(original.id),
        sealed.differences,
        sealed.heading,
    )
    .execute(&mut *tx)
    .await?;
    Ok(store::find(tx, owner, copy.id).await?)
}

/// Makes a copy a resume of its own. Its text and its ETag stay, so an open editor carries on.
pub async fn unlink(tx: &mut PgConnection, copy: &Resume) -> sqlx::Result<()> {
    let (sealed, source) =
        (Content::Whole(&copy.document).seal(copy)?, store::source(&mut *tx, copy).await?);
    sqlx::query!(
        "UPDATE resumes SET document = $2, heading = $3, source = $4, version = $5, main_id = NULL, differences = NULL
         WHERE id = $1 AND main_id IS NOT NULL",
        copy.id,
        sealed.document,
        sealed.heading,
        source.map(|source| copy.owner.seal(SOURCE, copy.id, &source)).transpose()?,
        copy.version,
    )
    .execute(tx)
    .await
    .map(drop)
}

pub async fn unlink_all(tx: &mut PgConnection, owner: &Owner, main: Uuid) -> sqlx::Result<()> {
    let ids = sqlx::query_scalar!(
        "SELECT id FROM resumes WHERE main_id = $1 AND user_id = $2",
        main,
        owner.id.0
    );
    for id in ids.fetch_all(&mut *tx).await? {
        if let Some(copy) = store::find(&mut *tx, owner, id).await? {
            unlink(tx, &copy).await?;
        }
    }
    Ok(())
}

/// An entry that `step` removes from the main resume leaves its copies too. A copy that had
/// written something there keeps it in its history.
pub async fn keep_versions_before(
    tx: &mut PgConnection,
    main: &Resume,
    step: &Differences,
) -> sqlx::Result<()> {
    if !step.removes_anything() {
        return Ok(());
    }
    let copies = sqlx::query!(
        r#"SELECT id, differences AS "differences!" FROM resumes WHERE main_id = $1"#,
        main.id
    );
    for row in copies.fetch_all(&mut *tx).await? {
        if main.owner.open::<Differences>(DIFFERENCES, row.id, &row.differences)?.would_lose(step)
            && let Some(copy) = store::find(&mut *tx, &main.owner, row.id).await?
        {
            history::keep(tx, &copy, Reason::Edit).await?;
        }
    }
    Ok(())
}
