//! Reads PDF and DOCX files: first as lines of text (`pdf`, `docx`), then as a resume (`resume`).
//!
//! The files are strangers', and a small one can ask for any amount of time or memory. The service
//! therefore calls this crate only inside its capped renderer processes.

mod docx;
mod line;
mod pdf;
mod resume;

use document::Document;
use document::warning::Warning;
use serde::{Deserialize, Serialize};

pub use pdf::{embedded_resume, pdf_text};

pub const MAX_FILE_BYTES: usize = 10 << 20;
const MAX_PAGES: usize = 50;
const MAX_CHARACTERS: usize = 200_000;
const MAX_UNPACKED_BYTES: u64 = 20 << 20;
const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Format {
    Pdf,
    Docx,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Imported {
    pub document: Document,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum Unreadable {
    #[error("the file is larger than {} MB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("the PDF has {0} pages, and the limit is {MAX_PAGES}")]
    TooManyPages(usize),
    #[error("the file has more than {MAX_CHARACTERS} characters")]
    TooMuchText,
    #[error("the file unpacks to more than {} MB of text", MAX_UNPACKED_BYTES >> 20)]
    UnpacksTooLarge,
    #[error("the file's XML is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("reading the file took more time or memory than the limit")]
    TooCostly,
    #[error("the file is encrypted; save a copy without a password")]
    Encrypted,
    #[error("the file is an old .doc or has a password; save it as .docx without one")]
    OldOrEncrypted,
    #[error("the PDF is a scan or a picture, with no text; use the original, or run OCR on it")]
    Scanned,
    #[error("the PDF's fonts do not say which characters they draw; use the original file")]
    UnmappedFonts,
    #[error("the file has no text")]
    NoText,
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("the text does not fit in a resume ({0})")]
    PastLimits(String),
}

impl Format {
    pub fn read(self, bytes: &[u8]) -> Result<Imported, Unreadable> {
        match self {
            Self::Pdf => read_pdf(bytes),
            Self::Docx => read_docx(bytes),
        }
    }
}

/// The resume embedded in the PDF if there is a valid one, and otherwise the one on its pages.
pub fn read_pdf(bytes: &[u8]) -> Result<Imported, Unreadable> {
    let embedded = embedded_resume(bytes).and_then(|json| serde_json::from_slice(&json).ok());
    match embedded.filter(|document: &Document| document.validate().is_ok()) {
        Some(document) => Ok(Imported { document, warnings: Vec::new() }),
        None => resume::from_text(pdf::read(bytes)?),
    }
}

pub fn read_docx(bytes: &[u8]) -> Result<Imported, Unreadable> {
    resume::from_text(docx::read(bytes)?)
}
