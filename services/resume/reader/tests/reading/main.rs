//! Each test builds the file that it reads.

// Clippy allows `unwrap` in a test, but does not see the helpers here as tests.
#![allow(clippy::unwrap_used)]

mod docx;
mod pdf;

use document::{Document, SectionKind};

/// Each entry of that kind of section, as `title | organization | location | start | end`.
fn entries(document: &Document, kind: SectionKind) -> Vec<String> {
    let sections = document.sections.iter().filter(|section| section.kind == kind);
    let items = sections.flat_map(|section| &section.items);
    items.map(|i| [&*i.title, &i.organization, &i.location, &i.start, &i.end].join(" | ")).collect()
}

fn first_bullets(document: &Document) -> Vec<String> {
    document.sections[0].items[0].bullets.iter().map(|bullet| bullet.text.plain()).collect()
}
