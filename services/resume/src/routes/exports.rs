use axum::extract::State;
use axum::response::{IntoResponse, Response};
use idempotency::Answer;
use serde::Deserialize;
use utoipa::ToSchema;
use uuid::Uuid;
use web::{IdempotencyKey, Json, Path, Problem};

use super::attachment::attachment;
use super::resumes::find;
use crate::export::{Format, export};
use crate::owner::Owner;
use crate::{App, sharing};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ResumeExportRequest {
    format: Format,
}

/// Export a resume
///
/// A PDF or DOCX costs one export, unless the resume was exported before as it now stands.
/// JSON Resume and Markdown are free.
#[utoipa::path(post, path = "/api/v1/resumes/{id}/exports", tag = "resumes", security(("bearer" = [])),
    params(("id" = Uuid, Path), ("Idempotency-Key" = String, Header)),
    request_body = ResumeExportRequest,
    responses(
        (status = OK, description = "The file", content(
            (String = "application/pdf"),
            (String = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
            (Object = "application/json"),
            (String = "text/markdown")),
            headers(("Content-Disposition" = String))),
        (status = PAYMENT_REQUIRED, description = "No exports are left, or the template is for members"),
        (status = NOT_FOUND, description = "You have no such resume"),
        (status = UNPROCESSABLE_ENTITY, description = "Too long to lay out"),
        (status = SERVICE_UNAVAILABLE, description = "The queue is full; nothing was charged"),
    ))]
pub async fn export_resume(
    State(app): State<App>,
    owner: Owner,
    Path(id): Path<Uuid>,
    IdempotencyKey(key): IdempotencyKey,
    Json(ResumeExportRequest { format }): Json<ResumeExportRequest>,
) -> Result<Response, Problem> {
    // Handlers run to their end even if the client hangs up, so a reservation is always settled.
    let _turn = app.export_keys.lock(owner.id, &key).await?;
    let request = owner.request(&key, format!("export {id} {format:?}"));
    let replay = |first| Ok(([web::REPLAYED], download(format, first)?).into_response());
    // Read first: a copy that stalls must not charge for what was written after the first was answered.
    let resume = find(&app, &owner, id).await;
    if let Some(first) = request.first_answer(&app.platform.db).await? {
        return replay(first);
    }
    let resume = resume?;
    let file = export(&app, &resume, format).await?;
    // A repeat must get this name too, so it is stored as the answer's first line.
    let body = [format.file_name(&resume.document).as_bytes(), b"\n", &file].concat();
    let answer = Answer { status: 200, body };

    let mut tx = app.platform.db.begin().await?;
    if let Some(first) = request.claim(&mut tx).await? {
        return replay(first);
    }
    request.store(&mut tx, &answer).await?;
    if matches!(format, Format::Pdf | Format::Docx) {
        sharing::record_export(&mut tx, &resume).await?;
    }
    tx.commit().await?;
    download(format, answer)
}

fn download(format: Format, answer: Answer) -> Result<Response, Problem> {
    let line_end = answer.body.iter().position(|byte| *byte == b'\n');
    let line_end = line_end.ok_or_else(|| Problem::internal("a stored export has no name"))?;
    let name = String::from_utf8_lossy(&answer.body[..line_end]);
    Ok(attachment(format, &name, answer.body[line_end + 1..].to_vec()))
}
