//! A resume as a template receives it: only what is printed, with headings, dates and links resolved.
//!
//! All decisions about language and punctuation are made here, so a template is only layout.

mod breaks;
mod contacts;
mod entry;
mod line;

use serde::Serialize;

pub use contacts::Contact;
use document::{Design, Document, Font, Language, Paper, Section, SectionKind, Word};
pub use entry::Entry;
pub use line::Line;

#[derive(Serialize)]
pub struct Sheet {
    pub language: Language,
    pub rtl: bool,
    pub paper: Paper,
    pub accent: String,
    pub font: Font,
    pub text_percent: u8,
    pub spacing_percent: u8,
    pub margin_percent: u8,
    /// For the PDF's properties.
    pub title: String,
    pub author: String,
    pub name: Option<Line>,
    pub headline: Option<Line>,
    /// The template can read `photo.jpg`.
    pub photo: bool,
    pub photo_description: &'static str,
    pub contact_heading: &'static str,
    pub contacts: Vec<Contact>,
    pub summary_heading: &'static str,
    pub summary: Option<Line>,
    pub bullets: Vec<Line>,
    pub sections: Vec<Block>,
}

#[derive(Serialize)]
pub struct Block {
    pub kind: SectionKind,
    pub heading: Option<Line>,
    /// The owner typed the heading. A letter prints no other.
    pub titled: bool,
    pub starts_page: bool,
    pub entries: Vec<Entry>,
}

impl Sheet {
    pub fn of(document: &Document) -> Self {
        let Document { language, design, basics, sections, .. } = document.visible();
        let Design { paper, font, text_percent, spacing_percent, margin_percent, .. } = design;
        let (name, kind) = (basics.name.trim(), language.word(Word::Resume));
        Self {
            language,
            rtl: language.is_rtl(),
            paper,
            font,
            text_percent,
            spacing_percent,
            margin_percent,
            title: if name.is_empty() { kind.into() } else { format!("{name} – {kind}") },
            author: name.into(),
            name: Line::plain(name).map(Line::at("basics.name")),
            headline: Line::plain(&basics.headline).map(Line::at("basics.headline")),
            photo: basics.photo.as_ref().is_some_and(|photo| !photo.jpeg.is_empty()),
            photo_description: language.word(Word::Photo),
            contact_heading: language.word(Word::Contact),
            contacts: contacts::of(&basics, language),
            summary_heading: language.word(Word::Summary),
            summary: Line::rich(&basics.summary).map(Line::at("basics.summary")),
            bullets: entry::bullets(&basics.bullets),
            sections: sections.iter().map(|it| Block::of(it, language, &design)).collect(),
            accent: design.accent,
        }
    }
}

impl Block {
    fn of(section: &Section, language: Language, design: &Design) -> Self {
        let context = entry::Context { kind: section.kind, language, dates: design.date_format };
        let mut entries: Vec<_> = section.items.iter().map(|item| context.entry(item)).collect();
        // A heading goes with its first entry to the new page.
        let first_starts_page =
            entries.first_mut().is_some_and(|first| std::mem::take(&mut first.starts_page));
        Self {
            kind: section.kind,
            heading: Line::plain(section.heading(language)).map(Line::at(&section.id)),
            titled: !section.title.trim().is_empty(),
            starts_page: section.starts_page || first_starts_page,
            entries,
        }
    }
}
