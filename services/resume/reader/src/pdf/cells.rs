//! Glyphs that stand side by side become a cell, with spaces where the gaps are.

use document::Span;
use kurbo::Vec2;
use unicode_bidi::BidiInfo;
use unicode_normalization::UnicodeNormalization;

use super::glyphs::{Glyph, Page};
use crate::line::{Cell, is_bullet_mark, is_cjk, is_han, pattern};

/// In ems. Justified text stretches its spaces up to about this.
const CELL_GAP: f64 = 0.95;

/// Visible glyphs side by side, each with whether a space was drawn before it.
type Run<'a> = Vec<(&'a Glyph, bool)>;

pub fn as_stored(page: &Page) -> Vec<Cell> {
    cells(&runs(page), page)
}

/// With drawn list marks added, and page numbers left out.
pub fn in_place(page: &Page) -> Vec<Cell> {
    let mut cells = cells(&mended(runs(page)), page);
    let baselines = cells.iter().map(|cell| cell.baseline);
    let edges = [baselines.clone().fold(f32::MAX, f32::min), baselines.fold(0.0, f32::max)];
    let page_number = pattern!(
        r"^(?:[^0-9]{0,60}(?:[Pp]age |[-–|·] )|第 ?)?[0-9]{1,2}(?: ?(?:/|of|页.{0,3}共) ?[0-9]{1,2})?(?: ?页| -)?$"
    );
    cells.retain(|cell| !(edges.contains(&cell.baseline) && page_number.is_match(&cell.text())));
    for cell in &mut cells {
        let is_marked = page.dots.iter().any(|dot| {
            (0.0..cell.size * 1.8).contains(&(cell.left - dot.x as f32))
                && (0.0..cell.size * 0.7).contains(&(cell.baseline - dot.y as f32))
        });
        if is_marked {
            cell.spans.insert(0, Span { text: "•".into(), ..Span::default() });
        }
    }
    cells
}

fn runs(page: &Page) -> Vec<Run<'_>> {
    let mut spaced = false;
    let mut glyphs = Vec::new();
    for glyph in &page.glyphs {
        let is_space = !glyph.text.is_empty() && glyph.text.trim().is_empty();
        if !is_space {
            glyphs.push((glyph, spaced));
        }
        spaced = is_space;
    }
    let runs = glyphs.chunk_by(|(a, _), (b, _)| {
        let size = a.size.max(b.size);
        let reach = if a.text.starts_with(is_bullet_mark) { 3.0 } else { CELL_GAP };
        (a.at.y - b.at.y).abs() < size / 2.0 && (-size..size * reach).contains(&gap(a, b))
    });
    runs.map(Vec::from).collect()
}

/// Links, and characters from a second font, are often drawn after the rest of their row.
fn mended(mut runs: Vec<Run>) -> Vec<Run> {
    runs.sort_by(|a, b| a[0].0.at.y.total_cmp(&b[0].0.at.y));
    let mut mended: Vec<Run> = Vec::new();
    for row in runs.chunk_by_mut(|a, b| b[0].0.at.y - a[0].0.at.y < 1.0) {
        row.sort_by(|a, b| a[0].0.at.x.total_cmp(&b[0].0.at.x));
        let mut end = f64::MIN;
        for run in row {
            let (first, last) = (run[0].0, run[run.len() - 1].0);
            match mended.last_mut().filter(|_| first.at.x < end + first.size * 0.6) {
                Some(touching) => {
                    touching.append(run);
                    touching.sort_by(|a, b| a.0.at.x.total_cmp(&b.0.at.x));
                }
                None => mended.push(std::mem::take(run)),
            }
            end = end.max(last.at.x + last.width);
        }
    }
    mended
}

fn cells(runs: &[Run], page: &Page) -> Vec<Cell> {
    runs.iter().map(|run| cell(run, page)).filter(|cell| !cell.text().is_empty()).collect()
}

/// The least gap that stands for a space, in ems.
fn space_between(a: &Glyph, b: &Glyph) -> f64 {
    match [a, b].map(|glyph| (glyph.text.starts_with(is_han), glyph.text.starts_with(is_cjk))) {
        [(true, _), (true, _)] | [(_, false), (_, false)] => 0.15,
        // Full-width punctuation brings its own space.
        [(false, true), _] | [_, (false, true)] => f64::MAX,
        // Typesetters put a little air between Chinese and Latin, which nobody typed.
        _ => 0.4,
    }
}

fn gap(a: &Glyph, b: &Glyph) -> f64 {
    b.at.x - a.at.x - a.width
}

fn cell(run: &[(&Glyph, bool)], page: &Page) -> Cell {
    let tracking = match run.len() {
        ..4 => 0.0,
        _ => median(run.windows(2).map(|pair| gap(pair[0].0, pair[1].0))).max(0.0),
    };
    let mut cell = Cell::default();
    let mut previous: Option<&Glyph> = None;
    for &(glyph, spaced) in run {
        if let (Some(before), Some(span)) = (previous, cell.spans.last_mut())
            && (spaced
                || (gap(before, glyph) - tracking) / glyph.size > space_between(before, glyph))
        {
            span.text.push(' ');
        }
        let middle = glyph.at + Vec2::new(glyph.width / 2.0, -glyph.size / 4.0);
        let link = page.links.iter().find(|(area, _)| area.contains(middle));
        cell.push(Span {
            text: as_typed(&glyph.text),
            bold: glyph.style.bold,
            italic: glyph.style.italic,
            link: link.map(|(_, target)| target.clone()),
        });
        previous = Some(glyph);
    }
    // A list's text is aligned with its wrapped rows, and its mark hangs outside.
    let words = || run.iter().map(|run| run.0).filter(|g| !g.text.starts_with(is_bullet_mark));
    let first = words().next().unwrap_or(run[0].0);
    cell.left = first.at.x as f32;
    cell.baseline = first.at.y as f32;
    cell.right = previous.map_or(0.0, |last| last.at.x + last.width) as f32;
    cell.size = median(words().map(|glyph| glyph.size)).max(first.size) as f32;
    in_logical_order(cell)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// Fonts map some glyphs to ligatures, radicals and Arabic letter shapes, and icons to private use.
fn as_typed(text: &str) -> String {
    let mut typed = String::new();
    for c in text.chars() {
        match c {
            '\u{2e80}'..='\u{2fdf}' | '\u{f900}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
                typed.extend(c.nfkc());
            }
            c if is_bullet_mark(c) => typed.push(c),
            '\u{e000}'..='\u{f8ff}' | '\u{200b}' | '\0'..='\u{1f}' => {}
            c => typed.push(c),
        }
    }
    typed
}

/// Glyphs run from the left, also in Arabic and Hebrew. Reordering them once more undoes that.
fn in_logical_order(mut cell: Cell) -> Cell {
    let text = cell.text();
    let bidi = BidiInfo::new(&text, None);
    if let ([paragraph], true) = (&bidi.paragraphs[..], bidi.has_rtl()) {
        cell.spans.truncate(1);
        cell.spans[0].text = bidi.reorder_line(paragraph, paragraph.range.clone()).into_owned();
    }
    cell
}
