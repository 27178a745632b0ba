//! Skills, languages and interests: a label and its keywords, or keywords alone.

use document::{Item, SectionKind};

use super::rich;
use crate::line::{Cell, Line};

const MAX_KEYWORD_CHARS: usize = 80;

pub fn items(lines: &[Line], kind: SectionKind) -> Vec<Item> {
    let smallest =
        lines.iter().flat_map(|line| &line.cells).map(|c| c.size).fold(f32::MAX, f32::min);
    let is_label = |cell: &Cell| {
        let is_bold = cell.spans.iter().all(|span| span.bold || span.text.trim().is_empty());
        (is_bold || cell.size > smallest + 1.4) && !cell.text().contains([':', '：', ',', '、'])
    };
    let mut items: Vec<Item> = Vec::new();
    // The left edges of the last items, if they are labels with their keywords below them.
    let mut columns: Vec<f32> = Vec::new();
    for line in &lines.iter().flat_map(unfolded).collect::<Vec<_>>() {
        if line.cells.iter().all(is_label) {
            items.extend(
                line.cells.iter().map(|cell| Item { title: cell.text(), ..Item::default() }),
            );
            columns = line.cells.iter().map(|cell| cell.left).collect();
            continue;
        }
        let is_prose =
            keywords(&line.text()).iter().any(|word| word.chars().count() > MAX_KEYWORD_CHARS);
        if !columns.is_empty() && !is_prose && !line.cells[0].is_bold() {
            let first = items.len() - columns.len();
            for (index, cell) in line.cells.iter().enumerate() {
                let above = columns.iter().rposition(|&left| left > 0.0 && left < cell.left + 8.0);
                let column =
                    above.unwrap_or(if cell.left > 0.0 { 0 } else { index.min(columns.len() - 1) });
                let item = &mut items[first + column];
                if kind == SectionKind::Languages && item.detail.is_empty() {
                    item.detail = cell.text();
                } else {
                    item.keywords.extend(keywords(&cell.text()));
                }
            }
            continue;
        }
        columns.clear();
        let (title, rest) = labelled(line);
        let keywords = keywords(&rest);
        match items.last_mut() {
            _ if is_prose => items.push(Item { summary: rich(line), ..Item::default() }),
            _ if kind == SectionKind::Languages && title.is_empty() => {
                items.extend(keywords.iter().map(|language| spoken(language)));
            }
            _ if kind == SectionKind::Languages => {
                items.push(Item { title, detail: rest.trim().into(), ..Item::default() });
            }
            Some(last) if title.is_empty() => last.keywords.extend(keywords),
            _ => items.push(Item { title, keywords, ..Item::default() }),
        }
    }
    items
}

/// Several labelled cells in a row are each a line.
fn unfolded(line: &Line) -> Vec<Line> {
    match line.cells.iter().all(|cell| cell.text().contains([':', '：'])) {
        true => line.cells.iter().cloned().map(Line::of).collect(),
        false => vec![line.clone()],
    }
}

fn labelled(line: &Line) -> (String, String) {
    let text = line.text();
    let first = &line.cells[0];
    let bold: String = first.spans.iter().take_while(|s| s.bold).map(|s| s.text.as_str()).collect();
    let at_colon = text
        .split_once([':', '：'])
        .filter(|(label, rest)| label.chars().count() < 40 && !rest.starts_with("//"));
    let label = if line.cells.len() == 2 { first.text() } else { bold.trim().into() };
    let (label, rest) = at_colon.unwrap_or((&label, text.strip_prefix(&label).unwrap_or(&text)));
    (label.trim().into(), rest.trim_start_matches([' ', '·', '–', '—']).into())
}

/// Splits at separators, but not inside brackets.
fn keywords(text: &str) -> Vec<String> {
    let mut depth = 0;
    let text = text.replace("  ", "|");
    let words = text.split(|c| {
        depth += i32::from("(（".contains(c)) - i32::from(")）".contains(c));
        depth <= 0 && ",，、;；|•·".contains(c)
    });
    words.map(str::trim).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// `French (fluent)`.
fn spoken(text: &str) -> Item {
    let bracketed = text.strip_suffix([')', '）']).and_then(|text| text.split_once(['(', '（']));
    let (title, level) = bracketed.or(text.split_once(" – ")).unwrap_or((text, ""));
    Item { title: title.trim().into(), detail: level.trim().into(), ..Item::default() }
}
