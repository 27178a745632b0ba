use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use differences::{Change, Decision};
use document::{Document, Language};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;
use web::{IdempotencyKey, Json, Path, Problem};

use super::create::full;
use super::etags::IfMatch;
use super::resumes::find;
use crate::history::{self, Reason};
use crate::owner::Owner;
use crate::saving::Edit;
use crate::store::{self, Content, Link, Resume};
use crate::{App, copies};

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewResumeCopy {
    title: String,
    /// Another language than the main resume's makes it a translation.
    language: Option<Language>,
}

/// Make a linked copy
///
/// It is read and saved like any resume, and follows its main resume wherever it does not differ.
#[utoipa::path(post, path = "/api/v1/resumes/{id}/copies", tag = "resumes", security(("bearer" = [])),
    params(("id" = Uuid, Path), ("Idempotency-Key" = String, Header)),
    request_body = NewResumeCopy,
    responses(
        (status = CREATED, body = Resume),
        (status = NOT_FOUND, description = "You have no such resume"),
        (status = CONFLICT, description = "The account is full"),
    ))]
pub async fn copy_resume(
    State(app): State<App>,
    owner: Owner,
    Path(id): Path<Uuid>,
    IdempotencyKey(key): IdempotencyKey,
    Json(new): Json<NewResumeCopy>,
) -> Result<Response, Problem> {
    let request = owner.request(&key, format!("copy {id} {new:?}"));
    let mut tx = app.platform.db.begin().await?;
    if let Some(first) = request.claim(&mut tx).await? {
        return Ok(web::replayed_response(first));
    }
    store::lock_account(&mut tx, owner.id).await?;
    let original =
        store::find(&mut *tx, &owner, id).await?.ok_or_else(|| Problem::not_found("resume"))?;
    let language = new.language.unwrap_or(original.document.language);
    let document =
        Document { title: new.title, language, notes: String::new(), ..original.document.clone() };
    super::problems::accept(&document)?;
    let copy = copies::insert(&mut tx, &original, &document).await?.ok_or_else(full)?;
    let answer = web::json_answer(StatusCode::CREATED, &copy)?;
    request.store(&mut tx, &answer).await?;
    tx.commit().await?;
    Ok(web::first_response(answer))
}

#[derive(Serialize, ToSchema)]
pub struct ResumeDifferences {
    /// The copy's version that these are of, for `If-Match`.
    version: i64,
    main_title: String,
    /// `before` is the main resume's text, and `after` the copy's.
    changes: Vec<Change>,
}

/// List how a linked copy differs from its main resume
#[utoipa::path(get, path = "/api/v1/resumes/{id}/differences", tag = "resumes", security(("bearer" = [])),
    params(("id" = Uuid, Path)),
    responses(
        (status = OK, body = ResumeDifferences),
        (status = NOT_FOUND, description = "You have no such linked copy"),
    ))]
pub async fn list_differences(
    State(app): State<App>,
    owner: Owner,
    Path(id): Path<Uuid>,
) -> Result<Json<ResumeDifferences>, Problem> {
    let copy = find(&app, &owner, id).await?;
    let Link { main, differences } = copy.link.ok_or_else(no_copy)?;
    let changes = differences.review(&main).map_err(Problem::internal)?;
    Ok(Json(ResumeDifferences { version: copy.version, main_title: main.title, changes }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ResumeDifferenceDecision {
    /// The `id` of a change.
    change: String,
    decision: Decision,
}

/// Accept or revert one difference
#[utoipa::path(post, path = "/api/v1/resumes/{id}/differences", tag = "resumes", security(("bearer" = [])),
    params(("id" = Uuid, Path), ("If-Match" = String, Header)),
    request_body = ResumeDifferenceDecision,
    responses(
        (status = OK, body = Resume, headers(("ETag" = String))),
        (status = NOT_FOUND, description = "You have no such linked copy, or it has no such difference"),
        (status = PRECONDITION_FAILED, description = "It or its main resume has been saved since"),
    ))]
pub async fn decide_difference(
    State(app): State<App>,
    owner: Owner,
    Path(id): Path<Uuid>,
    IfMatch(versions): IfMatch,
    Json(ResumeDifferenceDecision { change, decision }): Json<ResumeDifferenceDecision>,
) -> Result<Resume, Problem> {
    let mut edit = Edit::begin(&app.platform.db, &owner, id).await?;
    edit.require(&versions)?;
    let Link { main, mut differences } = edit.current.link.take().ok_or_else(no_copy)?;
    if !differences.decide(&main, &change, decision).map_err(Problem::internal)? {
        return Err(Problem::not_found("difference"));
    }
    if matches!(decision, Decision::Revert) {
        history::keep(&mut edit.tx, &edit.current, Reason::Edit).await?;
    }
    edit.write(Content::Linked(&differences)).await
}

/// Unlink a copy
///
/// It keeps all its text, and follows its main resume no more.
#[utoipa::path(delete, path = "/api/v1/resumes/{id}/link", tag = "resumes", security(("bearer" = [])),
    params(("id" = Uuid, Path)),
    responses(
        (status = OK, body = Resume, headers(("ETag" = String))),
        (status = NOT_FOUND, description = "You have no such resume"),
    ))]
pub async fn unlink_resume(
    State(app): State<App>,
    owner: Owner,
    Path(id): Path<Uuid>,
) -> Result<Resume, Problem> {
    let mut edit = Edit::begin(&app.platform.db, &owner, id).await?;
    copies::unlink(&mut edit.tx, &edit.current).await?;
    edit.commit().await
}

fn no_copy() -> Problem {
    Problem::not_found("linked copy")
}
