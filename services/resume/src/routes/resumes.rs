use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use serde::de::IgnoredAny;
use utoipa::ToSchema;
use uuid::Uuid;
use web::{Json, Page, PageQuery, Path, Problem, Query};

use super::etags::IfMatch;
use crate::history::Reason;
use crate::listing::{self, Cursor, ResumeSummary};
use crate::owner::Owner;
use crate::saving::Edit;
use crate::store::{self, Resume};
use crate::{App, copies};
use document::Document;

/// List your resumes
///
/// The last edited comes first.
#[utoipa::path(get, path = "/api/v1/resumes", tag = "resumes", security(("bearer" = [])),
    params(PageQuery),
    responses((status = OK, body = Page<ResumeSummary>)))]
pub async fn list_resumes(
    State(app): State<App>,
    owner: Owner,
    Query(query): Query<PageQuery>,
) -> Result<Json<Page<ResumeSummary>>, Problem> {
    let rows =
        listing::list(&app.platform.db, &owner, query.cursor()?, query.rows_to_fetch()).await?;
    Ok(Json(query.page(rows, |last| Cursor(last.updated_at, last.id).to_string())))
}

/// Read a resume
#[utoipa::path(get, path = "/api/v1/resumes/{id}", tag = "resumes", security(("bearer" = [])),
    params(("id" = Uuid, Path)),
    responses(
        (status = OK, body = Resume, headers(("ETag" = String))),
        (status = NOT_FOUND, description = "You have no such resume"),
    ))]
pub async fn get_resume(
    State(app): State<App>,
    owner: Owner,
    Path(id): Path<Uuid>,
) -> Result<Resume, Problem> {
    find(&app, &owner, id).await
}

/// The other fields of a resume may be sent back too, and are ignored.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveResume {
    document: Document,
    #[serde(rename = "id")]
    #[schema(value_type = Option<String>)]
    _id: Option<IgnoredAny>,
    #[serde(rename = "version")]
    #[schema(value_type = Option<i64>)]
    _version: Option<IgnoredAny>,
    #[serde(rename = "main_id")]
    #[schema(value_type = Option<String>)]
    _main_id: Option<IgnoredAny>,
    #[serde(rename = "created_at")]
    #[schema(value_type = Option<String>)]
    _created_at: Option<IgnoredAny>,
    #[serde(rename = "updated_at")]
    #[schema(value_type = Option<String>)]
    _updated_at: Option<IgnoredAny>,
}

/// Save a resume
///
/// Of several saves from one version, one wins. A save that changes nothing succeeds from any
/// version, so one whose answer was lost can be repeated.
#[utoipa::path(put, path = "/api/v1/resumes/{id}", tag = "resumes", security(("bearer" = [])),
    params(("id" = Uuid, Path), ("If-Match" = String, Header, description = "The ETag that was edited")),
    request_body = SaveResume,
    responses(
        (status = OK, body = Resume, headers(("ETag" = String))),
        (status = NOT_FOUND, description = "You have no such resume"),
        (status = PRECONDITION_FAILED, description = "It has been saved since"),
        (status = UNPROCESSABLE_ENTITY, description = "The document is invalid"),
        (status = PRECONDITION_REQUIRED, description = "If-Match is missing"),
    ))]
pub async fn save_resume(
    State(app): State<App>,
    owner: Owner,
    Path(id): Path<Uuid>,
    IfMatch(versions): IfMatch,
    Json(SaveResume { document, .. }): Json<SaveResume>,
) -> Result<Resume, Problem> {
    super::problems::accept(&document)?;
    Edit::begin(&app.platform.db, &owner, id)
        .await?
        .replace(&versions, document, Reason::Edit)
        .await
}

/// Delete a resume
///
/// Its versions and share links go with it. Its linked copies become resumes of their own.
#[utoipa::path(delete, path = "/api/v1/resumes/{id}", tag = "resumes", security(("bearer" = [])),
    params(("id" = Uuid, Path)),
    responses(
        (status = NO_CONTENT, description = "Deleted"),
        (status = NOT_FOUND, description = "You have no such resume"),
    ))]
pub async fn delete_resume(
    State(app): State<App>,
    owner: Owner,
    Path(id): Path<Uuid>,
) -> Result<StatusCode, Problem> {
    let mut tx = app.platform.db.begin().await?;
    store::lock_account(&mut tx, owner.id).await?;
    copies::unlink_all(&mut tx, &owner, id).await?;
    let deleted = store::delete(&mut tx, owner.id, id).await?;
    tx.commit().await?;
    deleted.then_some(StatusCode::NO_CONTENT).ok_or_else(|| Problem::not_found("resume"))
}

pub(super) async fn find(app: &App, owner: &Owner, id: Uuid) -> Result<Resume, Problem> {
    store::find(&app.platform.db, owner, id).await?.ok_or_else(|| Problem::not_found("resume"))
}
