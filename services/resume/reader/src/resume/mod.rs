//! Finds a resume in lines of text. It goes by wording, type and order, so it can be wrong about
//! where text belongs, but it keeps all of it.

mod basics;
mod dates;
mod entries;
mod fields;
mod headings;
mod lists;
mod words;

use document::warning::{Code, Warning};
use document::{Bullet, Document, Item, Language, Paper, RichText, Section, SectionKind, Span};

pub use basics::has_email;
pub use dates::{has_date, is_open_period};
pub use headings::is_heading;

use crate::line::{Cell, Line, Text, is_han};
use crate::{Imported, Unreadable};
use headings::Topic;

/// Between A4's 595 points and Letter's 612.
const LETTER_WIDTHS: std::ops::Range<f32> = 604.0..620.0;

pub fn from_text(text: Text) -> Result<Imported, Unreadable> {
    let mut document = Document { language: language(&text), ..Document::default() };
    if text.page_width.is_some_and(|width| LETTER_WIDTHS.contains(&width)) {
        document.design.paper = Paper::Letter;
    }
    let everything: Vec<Line> = text.flows.iter().flatten().cloned().collect();
    let body_size = body_size(&everything);

    let mut top = Vec::new();
    for part in text.flows.into_iter().flat_map(|flow| headings::divide(flow, body_size)) {
        match part.topic {
            Topic::Contact => top.extend(part.lines),
            Topic::Summary => {
                let Document { basics, .. } = &mut document;
                add_body(&part.lines, &mut basics.summary, &mut basics.bullets);
            }
            Topic::Section(kind) => {
                let items = match kind {
                    SectionKind::Skills | SectionKind::Languages | SectionKind::Interests => {
                        lists::items(&part.lines, kind)
                    }
                    _ => entries::items(part.lines, kind, body_size),
                };
                document.sections.push(Section {
                    kind,
                    title: part.title,
                    items,
                    ..Section::default()
                });
            }
        }
    }

    let unplaced = basics::fill(&mut document.basics, top, &everything);
    let mut warnings = Vec::new();
    if let Some(first) = unplaced.first() {
        warnings.push(Warning::new(Code::UnplacedText, &unplaced.join(" · ")));
        let summary = RichText::from(unplaced[1..].iter().fold(first.clone(), |a, b| a + "\n" + b));
        let items = vec![Item { summary, ..Item::default() }];
        document.sections.push(Section { items, ..Section::default() });
    }
    if text.unmapped > 0 {
        warnings.push(Warning::new(Code::UnreadCharacters, &text.unmapped.to_string()));
    }
    document.title.clone_from(&document.basics.name);
    document.assign_ids();
    document.validate().map_err(|invalid| Unreadable::PastLimits(invalid.to_string()))?;
    Ok(Imported { document, warnings })
}

fn language(text: &Text) -> Language {
    let all: String = text.flows.iter().flatten().map(Line::text).collect();
    let count = |test: fn(char) -> bool| all.chars().filter(|&c| test(c)).count();
    // A Chinese character says about as much as four letters.
    let is_chinese = count(is_han) * 4 > count(|c| c.is_ascii_alphabetic());
    if is_chinese { Language::Zh } else { Language::En }
}

/// The size that the middle character has, when all are sorted by size.
fn body_size(lines: &[Line]) -> f32 {
    let cells = lines.iter().flat_map(|line| &line.cells);
    let mut sizes: Vec<_> =
        cells.flat_map(|cell| std::iter::repeat_n(cell.size, cell.text().len())).collect();
    sizes.sort_by(f32::total_cmp);
    sizes.get(sizes.len() / 2).copied().unwrap_or_default()
}

fn add_body(lines: &[Line], summary: &mut RichText, bullets: &mut Vec<Bullet>) {
    for line in lines {
        let text = rich(line);
        if line.is_bullet {
            bullets.push(Bullet { text, ..Bullet::default() });
            continue;
        }
        if let Some(last) = summary.0.last_mut() {
            last.text.push('\n');
        }
        summary.0.extend(text.0);
    }
}

fn rich(line: &Line) -> RichText {
    let mut whole = Cell::default();
    for cell in &line.cells {
        whole.push(Span { text: " ".into(), ..Span::default() });
        cell.spans.iter().for_each(|span| whole.push(span.clone()));
    }
    let mut spans: Vec<_> =
        whole.spans.into_iter().skip_while(|s| s.text.trim().is_empty()).collect();
    if let Some(first) = spans.first_mut() {
        first.text = first.text.trim_start().into();
    }
    if let Some(last) = spans.last_mut() {
        last.text = last.text.trim_end().into();
    }
    spans.retain(|span| !span.text.is_empty());
    RichText(spans)
}

/// Splits at a separator, unless that is inside brackets.
fn split_outside_brackets<'a>(text: &'a str, separator: &regex::Regex) -> Vec<&'a str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for found in separator.find_iter(text) {
        let part = &text[start..found.start()];
        if part.rfind(['(', '（']) <= part.rfind([')', '）']) || found.as_str() == "|" {
            parts.push(part);
            start = found.end();
        }
    }
    parts.push(&text[start..]);
    parts
}
