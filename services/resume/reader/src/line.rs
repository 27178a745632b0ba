//! Text as it stands on a page, whichever kind of file it came from.

use document::Span;

pub struct Text {
    /// Each column, page header or text box, read from its top.
    pub flows: Vec<Vec<Line>>,
    /// In points.
    pub page_width: Option<f32>,
    /// Glyphs whose characters the file does not give.
    pub unmapped: usize,
}

/// A row of a PDF page, or a paragraph of a DOCX.
#[derive(Clone, Debug, Default)]
pub struct Line {
    /// Never empty. Wide gaps, tabs and table borders separate cells.
    pub cells: Vec<Cell>,
    pub is_bullet: bool,
    /// The level of a Word heading style.
    pub outline: Option<u8>,
}

/// Lengths are in points from the page's top left. A DOCX has sizes but no positions.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub spans: Vec<Span>,
    pub size: f32,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
}

const BULLET_MARKS: &str = "•◦▪▫■□●○◆◇▶►▸‣⁃∙·➢➤✓✔★❖";

impl Cell {
    pub fn text(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect::<String>().trim().to_owned()
    }

    pub fn is_bold(&self) -> bool {
        self.spans.iter().find(|span| !span.text.trim().is_empty()).is_some_and(|span| span.bold)
    }

    pub fn push(&mut self, span: Span) {
        let style = |span: &Span| (span.bold, span.italic, span.link.clone());
        match self.spans.last_mut() {
            Some(last) if style(last) == style(&span) => last.text.push_str(&span.text),
            _ => self.spans.push(span),
        }
    }

    /// Adds the text that wrapped onto the next row.
    pub fn continue_with(&mut self, next: Cell) {
        let following = next.text().chars().next().unwrap_or(' ');
        if let Some(last) = self.spans.last_mut() {
            last.text.truncate(last.text.trim_end().len());
            let mut ending = last.text.chars().rev();
            match (ending.next(), ending.next()) {
                (Some('\u{ad}'), _) => drop(last.text.pop()),
                (Some('-' | '‐' | '/'), Some(before)) if before != ' ' => {}
                (Some(end), _) if is_cjk(end) && is_cjk(following) => {}
                _ => last.text.push(' '),
            }
        }
        (self.right, self.baseline) = (next.right, next.baseline);
        next.spans.into_iter().for_each(|span| self.push(span));
    }

    /// Removes a typed list mark from the start, and tells whether there was one.
    pub fn take_bullet_mark(&mut self) -> bool {
        let text = self.text();
        let mut chars = text.chars();
        let Some(mark) = chars.next() else { return false };
        let is_dash = "-–*".contains(mark) && chars.next().is_some_and(char::is_whitespace);
        if !is_dash && !is_bullet_mark(mark) {
            return false;
        }
        if let Some(span) = self.spans.iter_mut().find(|span| span.text.contains(mark)) {
            span.text = span.text.replacen(mark, "", 1);
        }
        true
    }
}

impl Line {
    pub fn of(cell: Cell) -> Self {
        Self { cells: vec![cell], ..Self::default() }
    }

    pub fn text(&self) -> String {
        self.cells.iter().map(Cell::text).collect::<Vec<_>>().join("  ")
    }
}

/// U+F0B7 and U+F0A7 are Word's marks, in the Symbol and Wingdings fonts.
pub fn is_bullet_mark(c: char) -> bool {
    BULLET_MARKS.contains(c) || matches!(c, '\u{f0b7}' | '\u{f0a7}')
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}')
}

/// Characters that are written with no space between them.
pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{ff00}'..='\u{ff60}')
}

/// A pattern that is compiled on first use.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(&$source).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(crate) use pattern;
