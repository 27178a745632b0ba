//! A saved resume as a file.

use contracts::entitlement::ReserveExport;
use serde::Deserialize;
use utoipa::ToSchema;
use uuid::Uuid;
use web::Problem;

use crate::charge::charged;
use crate::render::{Job, Output};
use crate::sheet::Sheet;
use crate::store::{self, Resume};
use crate::templates::Template;
use crate::{App, docx, json_resume, markdown};
use document::{Design, Document};

const MAX_NAME_BYTES: usize = 180;

#[derive(Clone, Copy, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = ResumeExportFormat)]
pub enum Format {
    Pdf,
    Docx,
    JsonResume,
    Markdown,
}

impl Format {
    pub fn content_type(self) -> &'static str {
        match self {
            Self::Pdf => "application/pdf",
            Self::Docx => "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
            Self::JsonResume => "application/json",
            Self::Markdown => "text/markdown; charset=utf-8",
        }
    }

    /// The resume's title, without the characters that file systems refuse.
    pub fn file_name(self, document: &Document) -> String {
        let allowed = |c: char| match c {
            '/' | '\\' | ':' | '|' => Some('-'),
            '"' | '*' | '?' | '<' | '>' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
            _ => Some(if c.is_control() { ' ' } else { c }),
        };
        let cleaned = [&document.title, &document.basics.name].map(|text| {
            let text: String = text.chars().filter_map(allowed).collect();
            text[..text.floor_char_boundary(MAX_NAME_BYTES)].trim_matches([' ', '.']).to_owned()
        });
        let stem = cleaned.iter().map(String::as_str).find(|stem| !stem.is_empty());
        let extension = match self {
            Self::Pdf => "pdf",
            Self::Docx => "docx",
            Self::JsonResume => "json",
            Self::Markdown => "md",
        };
        format!("{}.{extension}", stem.unwrap_or(document.language.pick("Resume", "简历")))
    }
}

pub async fn export(app: &App, resume: &Resume, format: Format) -> Result<Vec<u8>, Problem> {
    let (document, peers) = (&resume.document, &app.platform.peers);
    match format {
        Format::Markdown => Ok(markdown::export(&Sheet::of(document)).into()),
        Format::JsonResume => {
            let source = store::source(&app.platform.db, resume).await?;
            Ok(json_resume::export(document, source.as_deref()).into())
        }
        Format::Docx => {
            let write = async { docx::export(document).map_err(Problem::internal) };
            charged(peers, reservation(resume)?, write).await
        }
        Format::Pdf => {
            let ticket = app.renderers.admit_export()?;
            let render = async { Ok(ticket.render(Job::new(document, Output::Pdf)?).await?.pdf) };
            charged(peers, reservation(resume)?, render).await
        }
    }
}

/// Only what is printed counts: a new title or an edit to a hidden item is not charged again. It is
/// keyed, so that whoever has a database cannot test a guess at a resume against it.
pub fn content_hash(resume: &Resume) -> Result<String, Problem> {
    let printed = resume.document.printed();
    let design = Design { reopenable: false, ..printed.design.clone() };
    let content = serde_json::to_vec(&(design, &printed.basics.photo, Sheet::of(&printed)));
    Ok(hex::encode(resume.owner.key.keyed_hash("export", &content.map_err(Problem::internal)?)))
}

fn reservation(resume: &Resume) -> Result<ReserveExport, Problem> {
    let template = Template::find(&resume.document.design.template).map_err(Problem::internal)?;
    Ok(ReserveExport {
        reservation_id: Uuid::now_v7(),
        user_id: resume.owner.id,
        resume_id: resume.id,
        content_hash: content_hash(resume)?,
        premium: template.premium,
    })
}
