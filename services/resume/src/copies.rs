//! Linking a resume to a main one, and parting them. Callers hold the account's lock.

use contracts::UserId;
use differences::Differences;
use document::Document;
use sqlx::PgConnection;
use sqlx::types::Json;
use uuid::Uuid;

use crate::history::{self, Reason};
use crate::store::{self, Resume};

/// A copy of a copy is linked to the same main resume. `None` if the account is full.
pub async fn insert(
    tx: &mut PgConnection,
    owner: UserId,
    original: &Resume,
    document: &Document,
) -> anyhow::Result<Option<Resume>> {
    let differences = match &original.link {
        Some(link) => link.differences.edited(&link.main, document)?,
        None => Differences::between(&original.document, document)?,
    };
    let Some(copy) = store::insert(tx, owner, document, None).await? else { return Ok(None) };
    sqlx::query!(
        "UPDATE resumes SET document = NULL, main_id = $2, differences = $3 WHERE id = $1",
        copy.id,
        original.main_id.unwrap_or(original.id),
        Json(differences) as _,
    )
    .execute(&mut *tx)
    .await?;
    Ok(store::find(tx, owner, copy.id).await?)
}

/// Makes a copy a resume of its own. Its text and its ETag stay, so an open editor carries on.
pub async fn unlink(tx: &mut PgConnection, copy: &Resume) -> sqlx::Result<()> {
    sqlx::query!(
        "UPDATE resumes r SET document = $2, version = $3, main_id = NULL, differences = NULL, source = main.source
         FROM resumes main WHERE r.id = $1 AND main.id = r.main_id",
        copy.id,
        &copy.document as _,
        copy.version,
    )
    .execute(tx)
    .await
    .map(drop)
}

pub async fn unlink_all(tx: &mut PgConnection, owner: UserId, main: Uuid) -> sqlx::Result<()> {
    let ids = sqlx::query_scalar!(
        "SELECT id FROM resumes WHERE main_id = $1 AND user_id = $2",
        main,
        owner.0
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
    owner: UserId,
    main: Uuid,
    step: &Differences,
) -> sqlx::Result<()> {
    if !step.removes_anything() {
        return Ok(());
    }
    let copies = sqlx::query!(
        r#"SELECT id, differences AS "differences!: Json<Differences>" FROM resumes WHERE main_id = $1"#,
        main
    );
    for row in copies.fetch_all(&mut *tx).await? {
        if row.differences.would_lose(step)
            && let Some(copy) = store::find(&mut *tx, owner, row.id).await?
        {
            history::keep(tx, &copy, Reason::Edit).await?;
        }
    }
    Ok(())
}
