//! Share links: a resume as it now stands, for anyone who has the link.

mod conceal;
pub mod links;
pub mod outline;
pub mod password;
mod renders;

pub use conceal::{Detail, conceal};
use contracts::Platform;
pub use renders::Renders;
use sqlx::PgConnection;
use web::Problem;

use crate::export::content_hash;
use crate::store::Resume;

/// Notes that the owner has paid for the resume as it is here.
pub async fn record_export(tx: &mut PgConnection, resume: &Resume) -> Result<(), Problem> {
    sqlx::query!(
        "INSERT INTO resume_exports (resume_id, content_hash) SELECT id, $2 FROM resumes WHERE id = $1 FOR KEY SHARE
         ON CONFLICT DO NOTHING",
        resume.id,
        content_hash(resume)?,
    )
    .execute(tx)
    .await?;
    Ok(())
}

/// A link is no way around paying, and a visitor never spends the owner's exports.
pub async fn offers_pdf(platform: &Platform, resume: &Resume) -> Result<bool, Problem> {
    let exported = sqlx::query_scalar!(
        r#"SELECT EXISTS (SELECT FROM resume_exports WHERE resume_id = $1 AND content_hash = $2) AS "exported!""#,
        resume.id,
        content_hash(resume)?,
    );
    Ok(!platform.sells || exported.fetch_one(&platform.db).await?)
}
