//! Tells a file's kind from its content, and reads the formats of other resume builders.
//!
//! No text is dropped: what has no field goes to the document's private notes, with a warning.
//! Nothing here opens an address or decodes a picture. `docs/importing.md` has the mappings.

mod draft;
mod html;
pub mod json;
mod language;
mod linkedin;
mod markdown;
pub mod object;
mod own;
mod picture;
mod prose;
mod reactive;
mod recognize;
mod rendercv;
#[cfg(test)]
mod tests;
mod yaml;

use document::warning::Warning;
use document::{Document, Invalid};
use serde::Serialize;
use utoipa::ToSchema;

pub use language::language_of;
pub use picture::Picture;
pub use recognize::{Recognized, decode, recognize};

pub const MAX_FILE_BYTES: usize = 10 << 20;
/// Of JSON apart from its pictures, of YAML with its aliases expanded, or of unpacked CSV.
const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_VALUES: usize = 100_000;
const MAX_DEPTH: usize = 32;
pub const MAX_WARNINGS: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = ResumeFileFormat)]
pub enum Format {
    JsonResume,
    ReactiveResume,
    Rendercv,
    Linkedin,
    Vitae,
    Pdf,
    Docx,
}

#[derive(Debug, PartialEq)]
pub struct Imported {
    pub document: Document,
    pub warnings: Vec<Warning>,
    /// For the caller to turn into `basics.photo`.
    pub picture: Option<Picture>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("the file is empty")]
    Empty,
    #[error("the file is larger than the limit of {} MB", limit >> 20)]
    TooLarge { limit: usize },
    #[error("this is {0}")]
    OtherFormat(&'static str),
    #[error("{0} is not text in UTF-8 or UTF-16; save it again as UTF-8")]
    Encoding(String),
    #[error("the JSON cannot be read: {0}")]
    Json(serde_json::Error),
    #[error("the YAML cannot be read: {0}")]
    Yaml(String),
    #[error("the ZIP archive cannot be read: {0}")]
    Archive(String),
    #[error(
        "the file is JSON but not a JSON Resume, or a resume of Reactive Resume, RenderCV or Vitae"
    )]
    NoResume,
    #[error("the resume in the file is empty")]
    Blank,
    #[error(transparent)]
    Invalid(#[from] Invalid),
}

/// What JSON, YAML or CSV has used of the limits so far.
#[derive(Clone, Copy, Default)]
struct Size {
    values: usize,
    text_bytes: usize,
}

impl Size {
    fn add(&mut self, values: usize, text_bytes: usize) -> Result<(), String> {
        self.values += values;
        self.text_bytes += text_bytes;
        if self.values > MAX_VALUES {
            Err(format!("it has more than {MAX_VALUES} values"))
        } else if self.text_bytes > MAX_TEXT_BYTES {
            Err(format!("it has more than {} MB of text", MAX_TEXT_BYTES >> 20))
        } else {
            Ok(())
        }
    }
}
