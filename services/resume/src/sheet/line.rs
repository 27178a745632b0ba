use serde::{Serialize, Serializer};
use unicode_bidi::Direction;

use super::breaks;
use document::{RichText, Span, link_target};

/// Text that is ready to print: never blank, free of control characters, its links safe to follow.
#[derive(Clone, Serialize)]
pub struct Line {
    /// The address of the field that it came from. In a line of several fields, the runs have it.
    pub field: Option<String>,
    /// Its first letter is of a script written from right to left.
    pub rtl: bool,
    /// Short enough to move to the next page whole.
    pub short: bool,
    pub runs: Vec<Run>,
}

#[derive(Clone, Default, Serialize)]
pub struct Run {
    pub field: Option<String>,
    #[serde(serialize_with = "with_break_marks")]
    pub text: String,
    pub bold: bool,
    pub italic: bool,
    pub link: Option<String>,
    /// A keyword, which moves to the next line rather than break.
    pub whole: bool,
}

impl Line {
    pub fn plain(text: &str) -> Option<Self> {
        Self::linked(text, None)
    }

    pub fn linked(text: &str, link: Option<String>) -> Option<Self> {
        Self::of(vec![Run { text: one_line(text), link, ..Run::default() }])
    }

    pub fn list(words: &[String], separator: &str) -> Option<Self> {
        let runs = words.iter().flat_map(|word| {
            let word = Run { text: one_line(word), whole: word.len() <= 30, ..Run::default() };
            [Run { text: separator.into(), ..Run::default() }, word]
        });
        Self::of(runs.skip(1).collect())
    }

    pub fn rich(text: &RichText) -> Option<Self> {
        let run = |span: &Span| Run {
            text: printable(&span.text),
            bold: span.bold,
            italic: span.italic,
            link: span.link.as_deref().and_then(link_target),
            ..Run::default()
        };
        let mut runs: Vec<_> = text.0.iter().map(run).collect();
        let last = runs.last_mut()?;
        last.text.truncate(last.text.trim_end().len());
        Self::of(runs)
    }

    /// Joins the lines that are there, so a missing one leaves no separator behind.
    pub fn joined(lines: impl IntoIterator<Item = Option<Self>>, separator: &str) -> Option<Self> {
        let runs = lines.into_iter().flatten().flat_map(|Self { field, runs, .. }| {
            let runs =
                runs.into_iter().map(move |run| Run { field: run.field.or(field.clone()), ..run });
            [Run { text: separator.into(), ..Run::default() }].into_iter().chain(runs)
        });
        Self::of(runs.skip(1).collect())
    }

    /// Gives a line the address of its field.
    pub fn at(field: impl Into<String>) -> impl FnOnce(Self) -> Self {
        |mut line| {
            line.runs.iter_mut().for_each(|run| run.field = None);
            Self { field: Some(field.into()), ..line }
        }
    }

    fn of(mut runs: Vec<Run>) -> Option<Self> {
        runs.retain(|run| !run.text.is_empty());
        let text: String = runs.iter().map(|run| run.text.as_str()).collect();
        let rtl = unicode_bidi::get_base_direction(text.as_str()) == Direction::Rtl;
        let short = text.len() <= 600 && text.lines().count() <= 5;
        (!text.trim().is_empty()).then_some(Self { field: None, rtl, short, runs })
    }
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ").trim().into()
}

/// Drops what pasting from a word processor leaves behind, and no font can show.
fn printable(text: &str) -> String {
    let keep = |c| match c {
        '\n' | '\r' | '\u{b}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\t' => Some(' '),
        '\u{ad}' | '\u{feff}' => None,
        _ => (!c.is_control()).then_some(c),
    };
    text.replace("\r\n", "\n").chars().filter_map(keep).collect()
}

fn with_break_marks<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&breaks::mark(text))
}
