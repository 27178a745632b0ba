use axum::extract::State;
use checks::{MAX_POSTING_CHARS, Report};
use contracts::Caller;
use document::Document;
use serde::Deserialize;
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::{App, render};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ResumeCheckRequest {
    document: Document,
    /// The text of a job posting, in English or Chinese.
    posting: Option<String>,
}

/// Check a document
///
/// The text of its PDF, its faults, and the terms of a posting that it has and lacks. Nothing is
/// saved or charged.
#[utoipa::path(post, path = "/api/v1/resumes/check", tag = "resumes", security(("bearer" = [])),
    request_body = ResumeCheckRequest,
    responses(
        (status = OK, body = Report),
        (status = UNPROCESSABLE_ENTITY, description = "Invalid, or too long"),
        (status = SERVICE_UNAVAILABLE, description = "The queue is full"),
    ))]
pub async fn check_resume(
    State(app): State<App>,
    _: Caller,
    Json(request): Json<ResumeCheckRequest>,
) -> Result<Json<Report>, Problem> {
    super::problems::accept(&request.document)?;
    let posting = request.posting.unwrap_or_default();
    if posting.chars().count() > MAX_POSTING_CHARS {
        let detail = format!("A posting may have at most {MAX_POSTING_CHARS} characters.");
        return Err(Problem::unprocessable("posting-too-long", detail));
    }
    Ok(Json(render::check_document(&app.renderers, request.document, posting).await?))
}
