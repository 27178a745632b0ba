//! Paragraphs, tables and text boxes, in reading order.

use std::collections::HashMap;

use document::{Span, link_target};
use roxmltree::Node;

use super::attribute;
use super::styles::{Format, Styles};
use crate::line::{Cell, Line, pattern};
use crate::resume::is_heading;

/// Word's size where a file names none.
const DEFAULT_SIZE: f32 = 10.0;

pub struct Body<'a> {
    styles: &'a Styles,
    links: &'a HashMap<String, String>,
    /// Table cells and text boxes that are columns of their own.
    columns: Vec<Vec<Line>>,
}

/// A paragraph so far: its rows of cells, and the text boxes anchored in it.
#[derive(Default)]
struct Paragraph {
    rows: Vec<Vec<Cell>>,
    boxed: Vec<Line>,
}

impl<'a> Body<'a> {
    pub fn new(styles: &'a Styles, links: &'a HashMap<String, String>) -> Self {
        Self { styles, links, columns: Vec::new() }
    }

    pub fn flows(mut self, root: Node) -> Vec<Vec<Line>> {
        let mut main = self.blocks(root);
        if matches!(root.tag_name().name(), "hdr" | "ftr") {
            let page_number = pattern!(r"^(?:[Pp]age|of|[0-9 /第共页-]){1,16}$");
            main.retain(|line| {
                line.text().len() > 8 && line.text().starts_with(char::is_numeric)
                    || !page_number.is_match(&line.text())
            });
        }
        self.columns.insert(0, main);
        self.columns
    }

    fn blocks(&mut self, parent: Node) -> Vec<Line> {
        let block = |node: Node| match node.tag_name().name() {
            "p" => self.paragraph(node),
            "tr" => self.table_row(node),
            "Fallback" => Vec::new(),
            _ => self.blocks(node),
        };
        parent.children().flat_map(block).collect()
    }

    fn table_row(&mut self, row: Node) -> Vec<Line> {
        let mut cells: Vec<_> = row.children().map(|cell| self.blocks(cell)).collect();
        cells.retain(|lines| !lines.is_empty());
        if cells.len() > 1 && cells.iter().any(|lines| is_column(lines)) {
            self.columns.extend(cells);
            return Vec::new();
        }
        // The cells' first lines stand level, as a date does beside a title.
        let mut level = Line::default();
        for lines in cells.iter_mut().filter(|lines| !lines[0].is_bullet) {
            let first = lines.remove(0);
            level.outline = level.outline.or(first.outline);
            level.cells.extend(first.cells);
        }
        // What is left of a short cell, such as a place below the date, precedes the bullets.
        cells.sort_by_key(|lines| lines.iter().any(|line| line.is_bullet));
        let level = (!level.cells.is_empty()).then_some(level);
        level.into_iter().chain(cells.into_iter().flatten()).collect()
    }

    fn paragraph(&mut self, node: Node) -> Vec<Line> {
        let format = self.styles.resolve(node).over(self.styles.defaults);
        let mut paragraph = Paragraph { rows: vec![vec![Cell::default()]], boxed: Vec::new() };
        self.inline(node, format, None, &mut paragraph);

        // Level 9 is Word's name for body text.
        let outline = format.outline.filter(|&level| level < 9);
        let mut lines: Vec<Line> = Vec::new();
        for mut cells in paragraph.rows {
            let is_marked = cells[0].take_bullet_mark();
            cells.retain(|cell| !cell.text().is_empty());
            let is_bullet = is_marked || format.listed == Some(true) && outline.is_none();
            if !cells.is_empty() {
                lines.push(Line { cells, is_bullet, outline });
            }
        }
        lines.extend(paragraph.boxed);
        lines
    }

    fn inline(&mut self, parent: Node, format: Format, link: Option<&str>, into: &mut Paragraph) {
        for node in parent.children() {
            match node.tag_name().name() {
                // `Fallback` repeats a text box for older programs; the next two are tracked changes.
                "pPr" | "rPr" | "Fallback" | "del" | "moveFrom" => {}
                "r" => self.inline(node, self.styles.resolve(node).over(format), link, into),
                "hyperlink" => {
                    let target = attribute(node, "id").and_then(|id| self.links.get(id));
                    let target = target.and_then(|target| link_target(target));
                    self.inline(node, format, target.as_deref(), into);
                }
                "txbxContent" => match self.blocks(node) {
                    lines if is_column(&lines) => self.columns.push(lines),
                    lines => into.boxed.extend(lines),
                },
                _ if format.hidden == Some(true) => {}
                "t" => into.write(node.text().unwrap_or_default(), format, link),
                "noBreakHyphen" => into.write("-", format, link),
                "tab" | "ptab" => into.write("\t", format, link),
                "br" | "cr" => into.rows.push(vec![Cell::default()]),
                _ => self.inline(node, format, link, into),
            }
        }
    }
}

impl Paragraph {
    /// People align text with tabs, or with a row of spaces.
    fn write(&mut self, text: &str, format: Format, link: Option<&str>) {
        let Some(row) = self.rows.last_mut() else { return };
        for (index, text) in pattern!(r"\t|[ \u{a0}]{3,}|\u{3000}{2,}").split(text).enumerate() {
            if index > 0 {
                row.push(Cell::default());
            }
            let Some(cell) = row.last_mut().filter(|_| !text.is_empty()) else { continue };
            cell.size = cell.size.max(format.size.unwrap_or(DEFAULT_SIZE));
            cell.push(Span {
                text: text.replace('\u{a0}', " "),
                bold: format.bold == Some(true),
                italic: format.italic == Some(true),
                link: link.map(String::from),
            });
        }
    }
}

/// It has a heading with text below it, so it does not continue what came before.
fn is_column(lines: &[Line]) -> bool {
    lines.iter().rev().skip(1).any(|line| is_heading(&line.text()))
}
