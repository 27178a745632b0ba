//! From any importable file to a document. Every way of importing goes through `read`.

use std::sync::Arc;

use axum::body::Bytes;
use document::Photo;
use document::warning::{Code, Warning};
use document::{Design, Document};
use import::{Format, Imported, Picture, Recognized};
use serde::Serialize;
use utoipa::ToSchema;

use crate::json_resume;
use crate::render::{self, Pool, RenderError};
use crate::templates::Template;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ResumeFileContents)]
pub struct Contents {
    pub format: Format,
    pub document: Document,
    pub warnings: Vec<Warning>,
    /// What a JSON Resume export needs to return the file unchanged.
    #[serde(skip)]
    pub source: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    Data(#[from] import::Unreadable),
    #[error(transparent)]
    Pages(#[from] reader::Unreadable),
    #[error(transparent)]
    Renderer(#[from] RenderError),
    #[error(transparent)]
    Crashed(#[from] tokio::task::JoinError),
}

pub async fn read(pool: &Arc<Pool>, file: Bytes) -> Result<Contents, ImportError> {
    let bytes = file.clone();
    let (format, imported, source) = match blocking(move || import::recognize(&bytes)).await? {
        Recognized::Read(format, imported) => (format, *imported, None),
        Recognized::Pdf => (Format::Pdf, pages(pool, reader::Format::Pdf, &file).await?, None),
        Recognized::Docx => (Format::Docx, pages(pool, reader::Format::Docx, &file).await?, None),
        Recognized::JsonResume => {
            let json_resume::Imported { document, warnings, picture, source, .. } =
                blocking(move || json_resume::import(&file)).await?;
            (Format::JsonResume, Imported { document, warnings, picture }, Some(source))
        }
    };
    let Imported { mut document, mut warnings, picture } = imported;
    if let Some(Picture { bytes, hidden }) = picture {
        match render::prepare_photo(pool, &bytes).await {
            Ok(photo) => document.basics.photo = Some(Photo { hidden, ..photo }),
            Err(error @ (RenderError::Busy | RenderError::Failed(_))) => return Err(error.into()),
            Err(RenderError::BadPhoto(cause)) => {
                warnings.push(Warning::new(Code::PhotoUnreadable, &cause));
            }
            Err(_) => {
                warnings.push(Warning::new(Code::PhotoUnreadable, "it is too large to decode"))
            }
        }
    }
    warnings.extend(settle_template(&mut document.design));
    document.validate().map_err(import::Unreadable::Invalid)?;
    let source = source.map(|file| json_resume::keep_source(file, document.basics.photo.as_ref()));
    Ok(Contents { format, document, warnings, source })
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, import::Unreadable> + Send + 'static,
) -> Result<T, ImportError> {
    Ok(tokio::task::spawn_blocking(work).await??)
}

async fn pages(
    pool: &Arc<Pool>,
    format: reader::Format,
    file: &[u8],
) -> Result<Imported, ImportError> {
    let reader::Imported { document, warnings } = render::read_file(pool, format, file).await??;
    Ok(Imported { document, warnings, picture: None })
}

/// A file from another server may name a template, or a version of one, that this one lacks.
fn settle_template(design: &mut Design) -> Option<Warning> {
    let lacking = match (Template::find(&design.template), design.template_version) {
        (Err(_), _) => std::mem::replace(&mut design.template, Design::default().template),
        (Ok(template), Some(version)) if template.source(Some(version)).is_err() => {
            format!("{} v{version}", template.id)
        }
        (Ok(_), _) => return None,
    };
    design.template_version = None;
    Some(Warning::new(Code::TemplateReplaced, &lacking))
}
