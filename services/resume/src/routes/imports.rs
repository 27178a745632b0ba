use axum::extract::State;
use axum::http::StatusCode;
use contracts::Caller;
use document::warning::Warning;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use web::{Body, Json, Problem};

use super::create::full;
use crate::importing::{self, Contents, ImportError};
use crate::owner::Owner;
use crate::{App, store};

/// Read a resume file without saving it
///
/// The answer is what importing the same file would save.
#[utoipa::path(post, path = "/api/v1/resumes/read", tag = "resumes", security(("bearer" = [])),
    request_body(content = String, content_type = "application/octet-stream"),
    responses(
        (status = OK, body = Contents),
        (status = PAYLOAD_TOO_LARGE, description = "The file is too large"),
        (status = UNPROCESSABLE_ENTITY, description = "The file holds no resume that can be read"),
    ))]
pub async fn read_resume_file(
    State(app): State<App>,
    _: Caller,
    Body(file): Body,
) -> Result<Json<Contents>, Problem> {
    Ok(Json(importing::read(&app.renderers, file).await?))
}

#[derive(Serialize, ToSchema)]
pub struct ImportedResume {
    id: Uuid,
    warnings: Vec<Warning>,
}

/// Import a resume file
///
/// The body is the file, under any content type: JSON Resume, Reactive Resume, RenderCV, a LinkedIn
/// export, a Vitae document, PDF or DOCX.
#[utoipa::path(post, path = "/api/v1/resumes/import", tag = "resumes", security(("bearer" = [])),
    request_body(content = String, content_type = "application/octet-stream"),
    responses(
        (status = CREATED, body = ImportedResume),
        (status = CONFLICT, description = "The account is full"),
        (status = PAYLOAD_TOO_LARGE, description = "The file is too large"),
        (status = UNPROCESSABLE_ENTITY, description = "The file holds no resume that can be read"),
    ))]
pub async fn import_resume(
    State(app): State<App>,
    owner: Owner,
    Body(file): Body,
) -> Result<(StatusCode, Json<ImportedResume>), Problem> {
    let Contents { document, warnings, source, .. } = importing::read(&app.renderers, file).await?;
    let mut tx = app.platform.db.begin().await?;
    let resume = store::insert(&mut tx, &owner, &document, source.as_deref()).await?;
    let id = resume.ok_or_else(full)?.id;
    tx.commit().await?;
    Ok((StatusCode::CREATED, Json(ImportedResume { id, warnings })))
}

impl From<ImportError> for Problem {
    fn from(error: ImportError) -> Self {
        let detail = format!("Nothing was imported: {error}.");
        match error {
            ImportError::Data(import::Unreadable::TooLarge { .. })
            | ImportError::Pages(reader::Unreadable::TooLarge) => {
                Self::new(StatusCode::PAYLOAD_TOO_LARGE, "file-too-large", detail)
            }
            ImportError::Data(import::Unreadable::Invalid(invalid)) => {
                Self::unprocessable("invalid-resume", invalid.to_string())
            }
            ImportError::Data(_) | ImportError::Pages(_) => {
                Self::unprocessable("unreadable-file", detail)
            }
            ImportError::Renderer(error) => error.into(),
            // A panic's message can quote the file.
            ImportError::Crashed(_) => Self::internal("an importer panicked"),
        }
    }
}
