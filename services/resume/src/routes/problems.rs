//! This service's errors as its callers see them.

use std::time::Duration;

use axum::http::StatusCode;
use web::Problem;

use crate::render::RenderError;
use crate::templates::Template;
use document::{Document, Invalid};

/// Checks a document that a caller sent.
pub fn accept(document: &Document) -> Result<(), Problem> {
    document.validate().map_err(invalid_resume)?;
    let template = Template::find(&document.design.template);
    let template =
        template.map_err(|error| invalid_resume(Invalid::new("design.template", error)))?;
    let source = template.source(document.design.template_version);
    source.map(drop).map_err(|error| invalid_resume(Invalid::new("design.template_version", error)))
}

fn invalid_resume(error: Invalid) -> Problem {
    Problem::unprocessable("invalid-resume", error.to_string())
}

impl From<RenderError> for Problem {
    fn from(error: RenderError) -> Self {
        match error {
            RenderError::Busy => {
                let detail =
                    "Many resumes are being laid out. Nothing was charged; try again shortly.";
                Self::new(StatusCode::SERVICE_UNAVAILABLE, "renderer-busy", detail)
                    .retry_after(Duration::from_secs(2))
            }
            RenderError::TooManyPages(_) | RenderError::TooSlow | RenderError::TooBig => {
                Self::unprocessable("resume-too-complex", format!("Nothing was charged: {error}."))
            }
            RenderError::BadPhoto(_) => {
                Self::unprocessable("unreadable-photo", format!("Nothing was changed: {error}."))
            }
            RenderError::Failed(_) => Self::internal(error),
        }
    }
}
