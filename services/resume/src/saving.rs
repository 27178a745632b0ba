//! One change to a stored resume, together with what it means for history and linked copies.

use axum::http::StatusCode;
use differences::Differences;
use document::Document;
use sqlx::{PgPool, Postgres, Transaction};
use uuid::Uuid;
use web::Problem;

use crate::copies;
use crate::history::{self, Reason};
use crate::owner::Owner;
use crate::store::{self, Content, Resume};

/// Nothing else changes the owner's resumes while this exists.
pub struct Edit {
    pub tx: Transaction<'static, Postgres>,
    pub current: Resume,
}

impl Edit {
    pub async fn begin(db: &PgPool, owner: &Owner, id: Uuid) -> Result<Self, Problem> {
        let mut tx = db.begin().await?;
        store::lock_account(&mut tx, owner.id).await?;
        let current = store::find(&mut *tx, owner, id).await?;
        Ok(Self { tx, current: current.ok_or_else(|| Problem::not_found("resume"))? })
    }

    /// An optimistic lock. A copy's version covers its main resume, so an editor that has not
    /// seen the main resume's newest text cannot store the old text as a difference.
    pub fn require(&self, versions: &[i64]) -> Result<(), Problem> {
        let version = self.current.version;
        if versions.contains(&version) {
            return Ok(());
        }
        let detail = format!("The resume was saved elsewhere, and is now at version {version}.");
        Err(Problem::new(StatusCode::PRECONDITION_FAILED, "stale-version", detail))
    }

    /// A document that changes nothing is accepted from any version.
    pub async fn replace(
        mut self,
        versions: &[i64],
        document: Document,
        reason: Reason,
    ) -> Result<Resume, Problem> {
        let document = store::pinned(document);
        if self.current.document == document {
            self.tx.commit().await?;
            return Ok(self.current);
        }
        self.require(versions)?;
        let step =
            Differences::between(&self.current.document, &document).map_err(Problem::internal)?;
        if reason == Reason::Restore
            || step.removes_more_than_bullets()
            || history::is_due(&mut self.tx, &self.current).await?
        {
            history::keep(&mut self.tx, &self.current, reason).await?;
        }
        if let Some(link) = &self.current.link {
            let differences = link.differences.edited(&link.main, &document);
            return self.write(Content::Linked(&differences.map_err(Problem::internal)?)).await;
        }
        copies::keep_versions_before(&mut self.tx, &self.current, &step).await?;
        self.write(Content::Whole(&document)).await
    }

    pub async fn write(mut self, content: Content<'_>) -> Result<Resume, Problem> {
        store::update(&mut self.tx, &self.current, content).await?;
        self.commit().await
    }

    /// Gives the resume as it then is.
    pub async fn commit(mut self) -> Result<Resume, Problem> {
        let saved = store::find(&mut *self.tx, &self.current.owner, self.current.id).await?;
        self.tx.commit().await?;
        sabotage::crash_point!("resume-saved");
        saved.ok_or_else(|| Problem::not_found("resume"))
    }
}
