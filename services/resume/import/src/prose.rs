//! Paragraphs and lists on their way to a summary and bullets.

use document::{Bullet, RichText, Span};

/// Each holds a copy of the address, which would let a small file fill the memory.
const MAX_SPANS_IN_LINK: usize = 32;

#[derive(Default)]
pub struct Prose {
    lines: Vec<Line>,
}

#[derive(Default)]
struct Line {
    spans: Vec<Span>,
    is_bullet: bool,
}

impl Prose {
    /// Text with no markup but the marks that people type before the lines of a list.
    pub fn typed(text: &str) -> Self {
        let mut prose = Self::default();
        for line in text.lines().map(str::trim) {
            let marked = line.strip_prefix(['•', '●', '▪', '◦']);
            let marked =
                marked.or_else(|| ["- ", "* ", "– "].iter().find_map(|m| line.strip_prefix(m)));
            prose.start_line(marked.is_some());
            prose.push(plain(marked.unwrap_or(line)));
        }
        prose
    }

    pub fn start_line(&mut self, is_bullet: bool) {
        self.lines.push(Line { spans: Vec::new(), is_bullet });
    }

    pub fn push(&mut self, span: Span) {
        match self.lines.last_mut() {
            Some(line) => line.spans.push(span),
            None => self.lines.push(Line { spans: vec![span], is_bullet: false }),
        }
    }

    /// Bullets print after the summary, so a list that more text follows stays in the summary.
    pub fn finish(self) -> (RichText, Vec<Bullet>) {
        let lines = self.lines.into_iter().map(|line| (line.is_bullet, tidy(line.spans)));
        let mut lines: Vec<_> = lines.filter(|(_, text)| !text.is_blank()).collect();
        let list_start = lines.iter().rposition(|(is_bullet, _)| !is_bullet).map_or(0, |at| at + 1);
        let bullets = lines.split_off(list_start).into_iter().map(|(_, text)| bullet(text));
        let summary = lines.into_iter().flat_map(|(is_bullet, text)| {
            std::iter::once(plain(if is_bullet { "\n• " } else { "\n" })).chain(text.0)
        });
        (tidy(summary), bullets.collect())
    }
}

pub fn plain(text: &str) -> Span {
    Span { text: text.into(), ..Span::default() }
}

pub fn bullet(text: RichText) -> Bullet {
    Bullet { text, ..Bullet::default() }
}

pub fn add_line(text: &mut RichText, line: RichText) {
    *text = tidy(std::mem::take(&mut text.0).into_iter().chain([plain("\n")]).chain(line.0));
}

/// Joins neighbours of one style, and trims both ends.
pub fn tidy(spans: impl IntoIterator<Item = Span>) -> RichText {
    let mut tidy: Vec<Span> = Vec::new();
    for mut span in spans.into_iter().filter(|span| !span.text.is_empty()) {
        match tidy.last_mut() {
            Some(last)
                if (last.bold, last.italic, &last.link) == (span.bold, span.italic, &span.link) =>
            {
                last.text.push_str(&span.text);
            }
            Some(_) => tidy.push(span),
            None => {
                span.text = span.text.trim_start().into();
                tidy.extend((!span.text.is_empty()).then_some(span));
            }
        }
    }
    while tidy.pop_if(|last| last.text.trim().is_empty()).is_some() {}
    if let Some(last) = tidy.last_mut() {
        last.text.truncate(last.text.trim_end().len());
    }
    RichText(tidy)
}

/// The formatting that is open at a point in HTML or Markdown.
#[derive(Default)]
pub struct Style {
    pub bold: usize,
    pub italic: usize,
    link: Option<String>,
    linked_spans: usize,
}

impl Style {
    pub fn set_link(&mut self, address: &str) {
        self.link = (!address.trim().is_empty()).then(|| address.trim().into());
        self.linked_spans = 0;
    }

    pub fn span(&mut self, text: &str) -> Span {
        self.linked_spans += 1;
        self.link.take_if(|_| self.linked_spans > MAX_SPANS_IN_LINK);
        let link = self.link.clone();
        Span { text: text.into(), bold: self.bold > 0, italic: self.italic > 0, link }
    }
}
