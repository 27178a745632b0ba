//! What a renderer process can be asked to do.

use serde::{Deserialize, Serialize};

use super::{Job, reading, typeset};

#[derive(Serialize, Deserialize)]
pub enum Task {
    /// Gives `Rendered`.
    Typeset(Job),
    /// Takes a picture in base64, and gives `Photo`.
    Photo(String),
    /// Gives `Result<Imported, Unreadable>`.
    Read(reader::Format, reading::File),
    /// Takes the document's PDF, and gives `checks::Report`.
    Check(Box<checks::Subject>, reading::File),
}

impl Task {
    /// Runs in the child. The line is the JSON of a `Result<_, RenderError>`.
    pub fn answer(self) -> serde_json::Result<String> {
        match self {
            Self::Typeset(job) => serde_json::to_string(&typeset::run(&job)),
            Self::Check(subject, pdf) => serde_json::to_string(&reading::check(&subject, &pdf)),
            Self::Read(format, file) => serde_json::to_string(&reading::read(format, &file)),
            Self::Photo(picture) => serde_json::to_string(&super::photo::prepare(&picture)),
        }
    }
}
