use axum::extract::State;
use contracts::Caller;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use web::{Json, Page, Problem};

use crate::App;
use crate::render::{self, Job, Output};
use crate::templates::{TEMPLATES, Template};
use document::Document;
use document::warning::Warning;

/// List the templates
#[utoipa::path(get, path = "/api/v1/templates", tag = "resumes",
    responses((status = OK, body = Page<Template>)))]
pub async fn list_templates() -> Json<Page<&'static Template>> {
    Json(Page::whole(TEMPLATES.iter().collect()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ResumePreviewRequest {
    document: Document,
    /// Hashes of pages that the caller has, which are then sent without their SVG.
    #[serde(default)]
    known_pages: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ResumePreview {
    pages: Vec<render::Page>,
    warnings: Vec<Warning>,
    /// What `design.fit_pages` tightened the design to; null if it did not.
    #[schema(required)]
    fitted: Option<render::Density>,
}

/// Preview a document
///
/// The pages of its PDF, as SVG. Nothing is saved or charged, in any template.
#[utoipa::path(post, path = "/api/v1/resumes/preview", tag = "resumes", security(("bearer" = [])),
    request_body = ResumePreviewRequest,
    responses(
        (status = OK, body = ResumePreview),
        (status = UNPROCESSABLE_ENTITY, description = "Invalid, or too long to lay out"),
        (status = SERVICE_UNAVAILABLE, description = "The queue is full"),
    ))]
pub async fn preview_resume(
    State(app): State<App>,
    _: Caller,
    Json(request): Json<ResumePreviewRequest>,
) -> Result<Json<ResumePreview>, Problem> {
    super::problems::accept(&request.document)?;
    let ticket = app.renderers.admit_preview()?;
    let job = Job::new(&request.document, Output::Pages { known: request.known_pages })?;
    let rendered = ticket.render(job).await?;
    Ok(Json(ResumePreview {
        pages: rendered.pages,
        warnings: rendered.warnings,
        fitted: rendered.fitted,
    }))
}
