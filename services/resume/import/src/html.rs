//! HTML to text with bold, italic, links and lists. Tokens are read in a loop, with no tree, so
//! neither nesting nor unclosed tags matter.

use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::prose::{Prose, Style};

const BLOCKS: &str = "p div h1 h2 h3 h4 h5 h6 blockquote pre hr table tr dl dt dd section article";
const IGNORED: &str = "span u s strike del ins mark code kbd sub sup small big font center abbr cite q \
    label input wbr img figure figcaption caption thead tbody tfoot col colgroup html head body meta o:p";

pub fn read(html: &str) -> Prose {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let mut reader = Reader { has_tags: html.contains("</"), ..Reader::default() };
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        let (name, opens, span) = match token {
            Token::String(text) => {
                reader.text(&String::from_utf8_lossy(&text.value));
                continue;
            }
            Token::StartTag(tag) => {
                if let Some(href) = tag.attributes.get(&b"href"[..]).filter(|_| tag.name == b"a") {
                    reader.style.set_link(&String::from_utf8_lossy(&href.value));
                }
                (tag.name, true, tag.span)
            }
            Token::EndTag(tag) => (tag.name, false, tag.span),
            _ => continue,
        };
        // The `<String>` of a typed `List<String>` is no tag.
        if !reader.tag(&String::from_utf8_lossy(&name), opens) {
            reader.text(html.get(span.start..span.end).unwrap_or_default());
        }
    }
    reader.prose
}

#[derive(Default)]
struct Reader {
    prose: Prose,
    style: Style,
    /// Without them it is typed text, whose line ends count.
    has_tags: bool,
    lists: usize,
    in_script: bool,
    in_line: bool,
    after_space: bool,
    line_pending: bool,
}

impl Reader {
    fn tag(&mut self, name: &str, opens: bool) -> bool {
        let step =
            |count: &mut usize| *count = if opens { *count + 1 } else { count.saturating_sub(1) };
        let among = |names: &str| names.split(' ').any(|known| known == name);
        match name {
            "b" | "strong" => step(&mut self.style.bold),
            "i" | "em" => step(&mut self.style.italic),
            "a" if opens => {}
            "a" => self.style.set_link(""),
            "script" | "style" => self.in_script = opens,
            "td" | "th" => self.text(" "),
            "ul" | "ol" | "li" => {
                if name != "li" {
                    step(&mut self.lists);
                }
                self.start_line(self.lists > 0 || name == "li" && opens);
            }
            // An editor wraps a list item's text in paragraphs, which stay in the one bullet.
            "br" => self.line_pending = self.in_line,
            _ if among(BLOCKS) => self.line_pending = self.in_line,
            _ => return among(IGNORED),
        }
        true
    }

    fn start_line(&mut self, is_bullet: bool) {
        self.prose.start_line(is_bullet);
        (self.in_line, self.line_pending) = (false, false);
    }

    fn text(&mut self, text: &str) {
        if self.in_script {
            return;
        }
        let mut collapsed = String::new();
        for c in text.chars().filter(|c| *c != '\0') {
            if c == '\n' && !self.has_tags {
                self.line_pending = self.in_line;
            } else if !c.is_ascii_whitespace() {
                if std::mem::take(&mut self.line_pending) {
                    collapsed.push('\n');
                }
                collapsed.push(c);
                (self.in_line, self.after_space) = (true, false);
            } else if !self.line_pending && !std::mem::replace(&mut self.after_space, true) {
                collapsed.push(' ');
            }
        }
        if !collapsed.is_empty() {
            self.prose.push(self.style.span(&collapsed));
        }
    }
}
