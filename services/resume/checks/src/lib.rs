//! Facts about a resume and the text of its PDF. `docs/checks.md` lists the rules.
//!
//! A false alarm teaches people to ignore the true ones, so a rule stays silent when in doubt.

mod contacts;
mod dates;
mod fault;
mod printing;
mod terms;
#[cfg(test)]
mod tests;
mod wording;

use chrono::NaiveDate;
use document::{Bullet, Document, SectionKind};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use fault::{Code, Fault};
pub use terms::Terms;

pub const MAX_POSTING_CHARS: usize = 20_000;

#[derive(Serialize, Deserialize)]
pub struct Subject {
    pub document: Document,
    pub posting: String,
    /// Those that the PDF shows as boxes.
    pub missing_characters: String,
    pub today: NaiveDate,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ResumeCheck)]
pub struct Report {
    /// Each page's text, in the order that the PDF stores it.
    pub pages: Vec<String>,
    pub faults: Vec<Fault>,
    /// Null without a posting.
    #[schema(required)]
    pub terms: Option<Terms>,
}

/// `pages` is the text extracted from the document's PDF.
pub fn check(subject: &Subject, pages: Vec<String>) -> Report {
    let document = subject.document.visible();
    let texts = texts(&document);
    let extracted = pages.join("\n");

    let mut faults = contacts::faults(&document.basics);
    faults.extend(printing::unreadable(&texts, &extracted, &subject.missing_characters));
    faults.extend(dates::faults(&document, subject.today));
    faults.extend(printing::length(&document, &pages));
    faults.extend(wording::faults(&texts));

    let has_posting = !subject.posting.trim().is_empty();
    let terms = has_posting.then(|| terms::compare(&subject.posting, &extracted));
    Report { pages, faults, terms }
}

/// Something that the owner typed, and its field's address.
struct Text {
    field: String,
    text: String,
    is_bullet: bool,
}

fn texts(document: &Document) -> Vec<Text> {
    let line = |id: &str, name: &str, text: &str| Text {
        field: format!("{id}.{name}"),
        text: text.into(),
        is_bullet: false,
    };
    let bullets = |bullets: &[Bullet], is_bullet| -> Vec<_> {
        bullets
            .iter()
            .map(|b| Text { field: b.id.clone(), text: b.text.plain(), is_bullet })
            .collect()
    };
    let basics = &document.basics;
    let mut texts = vec![
        line("basics", "name", &basics.name),
        line("basics", "headline", &basics.headline),
        line("basics", "email", &basics.email),
        line("basics", "phone", &basics.phone),
        line("basics", "summary", &basics.summary.plain()),
    ];
    texts.extend(bullets(&basics.bullets, true));
    for section in &document.sections {
        // A letter's points repeat the resume's, and are written as prose.
        let is_resume = section.kind != SectionKind::Letter;
        for item in &section.items {
            texts.extend([
                line(&item.id, "title", &item.title),
                line(&item.id, "organization", &item.organization),
                line(&item.id, "detail", &item.detail),
                line(&item.id, "summary", &item.summary.plain()),
            ]);
            texts.extend(is_resume.then(|| line(&item.id, "keywords", &item.keywords.join(", "))));
            texts.extend(bullets(&item.bullets, is_resume));
            for role in &item.roles {
                texts.push(line(&role.id, "title", &role.title));
                texts.push(line(&role.id, "summary", &role.summary.plain()));
                texts.extend(bullets(&role.bullets, is_resume));
            }
        }
    }
    texts
}

fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}')
}
