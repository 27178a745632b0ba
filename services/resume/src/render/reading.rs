//! Reads PDF and DOCX files in a renderer process, never in the service.

use std::panic::{UnwindSafe, catch_unwind};
use std::sync::Arc;

use checks::{Report, Subject};
use document::Document;
use document::warning::Code;
use reader::{Format, Imported, Unreadable};
use serde::{Deserialize, Serialize};

use super::{Job, Output, Pool, RenderError, Rendered, Task};

#[derive(Serialize, Deserialize)]
pub struct File(#[serde(with = "super::as_base64")] Vec<u8>);

/// The inner error is the file's fault, and the outer one is not.
pub async fn read_file(
    pool: &Arc<Pool>,
    format: Format,
    bytes: &[u8],
) -> Result<Result<Imported, Unreadable>, RenderError> {
    if bytes.len() > reader::MAX_FILE_BYTES {
        return Ok(Err(Unreadable::TooLarge));
    }
    match pool.admit_preview()?.run(&Task::Read(format, File(bytes.into()))).await {
        Err(RenderError::TooSlow | RenderError::TooBig) => Ok(Err(Unreadable::TooCostly)),
        outcome => outcome,
    }
}

pub fn read(format: Format, file: &File) -> Result<Result<Imported, Unreadable>, RenderError> {
    Ok(surviving(|| format.read(&file.0)))
}

/// Renders the PDF that an export would give, and checks the text that comes back out of it.
pub async fn check_document(
    pool: &Arc<Pool>,
    document: Document,
    posting: String,
) -> Result<Report, RenderError> {
    let ticket = pool.admit_preview()?;
    let rendered: Rendered = ticket.run(&Task::Typeset(Job::new(&document, Output::Pdf)?)).await?;
    let boxes =
        rendered.warnings.into_iter().find(|warning| warning.code == Code::MissingCharacters);
    let missing_characters = boxes.map(|warning| warning.subject).unwrap_or_default();
    let today = chrono::Utc::now().date_naive();
    let subject = Subject { document, posting, missing_characters, today };
    ticket.run(&Task::Check(Box::new(subject), File(rendered.pdf))).await
}

pub fn check(subject: &Subject, pdf: &File) -> Result<Report, RenderError> {
    let pages = reader::pdf_text(&pdf.0).map_err(|cause| RenderError::Failed(cause.to_string()))?;
    Ok(checks::check(subject, pages))
}

/// A parser that panics on a malformed file has found it damaged.
fn surviving<T>(
    read: impl FnOnce() -> Result<T, Unreadable> + UnwindSafe,
) -> Result<T, Unreadable> {
    catch_unwind(read).unwrap_or_else(|_| Err(Unreadable::Damaged("it cannot be parsed".into())))
}
