use axum::extract::State;
use axum::http::StatusCode;
use differences::Change;
use document::Document;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;
use web::{Json, Page, Path, Problem};

use super::etags::IfMatch;
use super::resumes::find;
use crate::App;
use crate::history::{self, MAX_NAMED, Reason, Version};
use crate::owner::Owner;
use crate::saving::Edit;
use crate::store::Resume;

const MAX_NAME_CHARS: usize = 100;

/// List a resume's versions
///
/// The newest comes first.
#[utoipa::path(get, path = "/api/v1/resumes/{id}/versions", tag = "resumes", security(("bearer" = [])),
    params(("id" = Uuid, Path)),
    responses(
        (status = OK, body = Page<Version>),
        (status = NOT_FOUND, description = "You have no such resume"),
    ))]
pub async fn list_versions(
    State(app): State<App>,
    owner: Owner,
    Path(id): Path<Uuid>,
) -> Result<Json<Page<Version>>, Problem> {
    let resume = find(&app, &owner, id).await?;
    Ok(Json(Page::whole(history::list(&app.platform.db, &resume).await?)))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewResumeVersion {
    name: String,
}

/// Keep the resume as it is now, under a name
#[utoipa::path(post, path = "/api/v1/resumes/{id}/versions", tag = "resumes", security(("bearer" = [])),
    params(("id" = Uuid, Path)),
    request_body = NewResumeVersion,
    responses(
        (status = CREATED, body = Version),
        (status = NOT_FOUND, description = "You have no such resume"),
        (status = CONFLICT, description = "It has all the named versions that it may"),
    ))]
pub async fn name_version(
    State(app): State<App>,
    owner: Owner,
    Path(id): Path<Uuid>,
    Json(NewResumeVersion { name }): Json<NewResumeVersion>,
) -> Result<(StatusCode, Json<Version>), Problem> {
    if !(1..=MAX_NAME_CHARS).contains(&name.trim().chars().count()) {
        let detail = format!("A version's name has 1 to {MAX_NAME_CHARS} characters.");
        return Err(Problem::unprocessable("invalid-request", detail));
    }
    let mut edit = Edit::begin(&app.platform.db, &owner, id).await?;
    let version =
        history::keep_named(&mut edit.tx, &edit.current, name.trim()).await?.ok_or_else(|| {
            let detail =
                format!("A resume has up to {MAX_NAMED} named versions. Delete one first.");
            Problem::conflict("too-many-versions", detail)
        })?;
    edit.tx.commit().await?;
    Ok((StatusCode::CREATED, Json(version)))
}

#[derive(Serialize, ToSchema)]
pub struct ResumeVersionContent {
    document: Document,
    /// What has changed from this version to the present.
    changes: Vec<Change>,
    /// The present that it was compared with, for `If-Match`.
    present_version: i64,
}

/// Read a version, and what has changed since
#[utoipa::path(get, path = "/api/v1/resumes/{id}/versions/{version_id}", tag = "resumes", security(("bearer" = [])),
    params(("id" = Uuid, Path), ("version_id" = Uuid, Path)),
    responses(
        (status = OK, body = ResumeVersionContent),
        (status = NOT_FOUND, description = "You have no such resume or version"),
    ))]
pub async fn get_version(
    State(app): State<App>,
    owner: Owner,
    Path((id, version_id)): Path<(Uuid, Uuid)>,
) -> Result<Json<ResumeVersionContent>, Problem> {
    let resume = find(&app, &owner, id).await?;
    let document =
        history::document(&app.platform.db, &resume, version_id).await?.ok_or_else(no_version)?;
    let changes = differences::changes(&document, &resume.document).map_err(Problem::internal)?;
    Ok(Json(ResumeVersionContent { document, changes, present_version: resume.version }))
}

/// Restore a version
///
/// What it replaces is kept as a version first, so a restore can be undone by another.
#[utoipa::path(post, path = "/api/v1/resumes/{id}/versions/{version_id}/restore", tag = "resumes", security(("bearer" = [])),
    params(("id" = Uuid, Path), ("version_id" = Uuid, Path), ("If-Match" = String, Header)),
    responses(
        (status = OK, body = Resume, headers(("ETag" = String))),
        (status = NOT_FOUND, description = "You have no such resume or version"),
        (status = PRECONDITION_FAILED, description = "It has been saved since"),
    ))]
pub async fn restore_version(
    State(app): State<App>,
    owner: Owner,
    Path((id, version_id)): Path<(Uuid, Uuid)>,
    IfMatch(versions): IfMatch,
) -> Result<Resume, Problem> {
    let mut edit = Edit::begin(&app.platform.db, &owner, id).await?;
    let document = history::document(&mut *edit.tx, &edit.current, version_id)
        .await?
        .ok_or_else(no_version)?;
    edit.replace(&versions, document, Reason::Restore).await
}

/// Delete a version
#[utoipa::path(delete, path = "/api/v1/resumes/{id}/versions/{version_id}", tag = "resumes", security(("bearer" = [])),
    params(("id" = Uuid, Path), ("version_id" = Uuid, Path)),
    responses(
        (status = NO_CONTENT, description = "Deleted"),
        (status = NOT_FOUND, description = "You have no such resume or version"),
    ))]
pub async fn delete_version(
    State(app): State<App>,
    owner: Owner,
    Path((id, version_id)): Path<(Uuid, Uuid)>,
) -> Result<StatusCode, Problem> {
    let deleted =
        history::delete(&app.platform.db, &find(&app, &owner, id).await?, version_id).await?;
    deleted.then_some(StatusCode::NO_CONTENT).ok_or_else(no_version)
}

fn no_version() -> Problem {
    Problem::not_found("version")
}
