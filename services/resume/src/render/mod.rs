//! Turns a resume into pages.
//!
//! A Typst thread cannot be stopped, so layout runs in child processes with a time and memory cap
//! (`child`), which `pool` keeps warm and queues for. A job and its outcome are one line of JSON each.

mod child;
mod clusters;
mod fit;
mod job;
mod photo;
mod pool;
mod reading;
mod regions;
mod task;
#[cfg(test)]
mod tests;
mod typeset;
mod worker;
mod world;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use child::run_renderer;
pub use fit::Density;
pub use job::{Job, Output};
pub use photo::prepare_photo;
pub use pool::{Limits, Pool};
pub use reading::{check_document, read_file};
use task::Task;
pub use worker::Program;

use document::warning::Warning;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Rendered {
    #[serde(with = "as_base64")]
    pub pdf: Vec<u8>,
    pub pages: Vec<Page>,
    pub warnings: Vec<Warning>,
    /// What it took to fit the pages asked for, if the design's own did not.
    pub fitted: Option<Density>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ResumePage)]
pub struct Page {
    pub hash: String,
    /// In points, like `height`.
    pub width: f64,
    pub height: f64,
    /// Null when the caller said that it has this page.
    #[schema(required)]
    pub svg: Option<String>,
    pub fields: Vec<regions::Region>,
}

#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
pub enum RenderError {
    #[error("too many resumes are waiting to be laid out")]
    Busy,
    #[error("the resume fills {0} pages, and the limit is {max}", max = typeset::MAX_PAGES)]
    TooManyPages(usize),
    #[error("laying out the resume took longer than the limit; shorten it")]
    TooSlow,
    #[error("laying out the resume took more memory than the limit; shorten it")]
    TooBig,
    #[error("the photo cannot be used: {0}")]
    BadPhoto(String),
    #[error("the renderer failed: {0}")]
    Failed(String),
}

mod as_base64 {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
