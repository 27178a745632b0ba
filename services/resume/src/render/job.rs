//! All that a renderer process is told about a resume.

use document::Document;
use serde::{Deserialize, Serialize};

use super::RenderError;
use super::fit::Fit;
use crate::sheet::Sheet;
use crate::templates::Template;

#[derive(Default, Serialize, Deserialize)]
pub struct Job {
    /// Typst source, always one of the program's own files.
    pub template: String,
    /// The JSON that it prints.
    pub sheet: String,
    /// Empty if there is none.
    #[serde(with = "super::as_base64")]
    pub photo: Vec<u8>,
    /// The document as JSON, to embed in a PDF that can be reopened.
    pub source: Option<String>,
    pub fit: Option<Fit>,
    pub output: Output,
}

#[derive(Default, Serialize, Deserialize)]
pub enum Output {
    #[default]
    Pdf,
    /// The same layout as SVG, but for the pages whose hash is listed.
    Pages { known: Vec<String> },
}

impl Job {
    pub fn new(document: &Document, output: Output) -> Result<Self, RenderError> {
        let template = Template::find(&document.design.template).map_err(failed)?;
        Self::in_template(template, document, output)
    }

    pub fn in_template(
        template: &Template,
        document: &Document,
        output: Output,
    ) -> Result<Self, RenderError> {
        let mut printed = document.printed();
        // Whoever reopens the PDF gets this very layout, whatever is newest by then.
        printed.design.template_version.get_or_insert(template.version);
        let sheet_of =
            |document: &Document| serde_json::to_string(&Sheet::of(document)).map_err(failed);
        let reopens = printed.design.reopenable && matches!(output, Output::Pdf);
        Ok(Self {
            template: template.source(printed.design.template_version).map_err(failed)?.into(),
            sheet: sheet_of(&printed)?,
            fit: Fit::of(&printed, sheet_of)?,
            source: reopens.then(|| serde_json::to_string(&printed)).transpose().map_err(failed)?,
            photo: printed
                .basics
                .photo
                .take()
                .map(|photo| photo.open().map(|jpeg| jpeg.bytes))
                .transpose()
                .map_err(failed)?
                .unwrap_or_default(),
            output,
        })
    }
}

fn failed(cause: impl ToString) -> RenderError {
    RenderError::Failed(cause.to_string())
}
