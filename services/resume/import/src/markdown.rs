//! RenderCV's Markdown: bold, italic and links within a line. Typst commands stay as typed.

use document::RichText;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::prose::{Style, plain, tidy};

/// Put before each line, so that `1.`, `#` or `>` at its start opens no block.
const GUARD: &str = "x ";

pub fn read(markdown: &str) -> RichText {
    let mut spans = Vec::new();
    for line in markdown.lines() {
        spans.push(plain("\n"));
        let mut style = Style::default();
        let mut guard = GUARD;
        for event in Parser::new(&format!("{GUARD}{}", escape_typst(line.trim()))) {
            match event {
                Event::Start(Tag::Strong) => style.bold += 1,
                Event::End(TagEnd::Strong) => style.bold -= 1,
                Event::Start(Tag::Emphasis) => style.italic += 1,
                Event::End(TagEnd::Emphasis) => style.italic -= 1,
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    style.set_link(&dest_url);
                }
                Event::End(TagEnd::Link | TagEnd::Image) => style.set_link(""),
                Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => {
                    let guard = std::mem::take(&mut guard);
                    spans.push(style.span(text.get(guard.len()..).unwrap_or_default()));
                }
                _ => {}
            }
        }
    }
    tidy(spans)
}

/// Escapes the punctuation in `$$…$$` and `#name(…)[…]`, which Markdown would take for its own.
fn escape_typst(line: &str) -> String {
    let mut escaped = String::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let may_start = first == '$' || first == '#' && !escaped.ends_with(char::is_alphanumeric);
        let length = if may_start { typst_length(rest) } else { 0 };
        let (part, after) = rest.split_at(length.max(first.len_utf8()));
        for c in part.chars() {
            escaped.extend((length > 0 && c.is_ascii_punctuation()).then_some('\\'));
            escaped.push(c);
        }
        rest = after;
    }
    escaped
}

fn typst_length(text: &str) -> usize {
    if let Some(math) = text.strip_prefix("$$") {
        return math.find("$$").map_or(0, |end| end + 4);
    }
    let Some(command) = text.strip_prefix('#') else { return 0 };
    let arguments =
        command.trim_start_matches(|c: char| c.is_ascii_alphabetic() || ".-".contains(c));
    if arguments.len() == command.len() || !arguments.starts_with(['(', '[']) {
        return 0;
    }
    let mut depth = 0;
    let end = arguments.find(|c| {
        let ends = depth == 0 && !matches!(c, '(' | '[');
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        ends
    });
    text.len() - arguments.len() + end.unwrap_or(arguments.len())
}
