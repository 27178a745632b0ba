//! A document being filled in, and what its owner should be told about it.

use document::warning::{Code, Warning};
use document::{Date, Document, Language, Paper, Section, SectionKind, Word};

use crate::object::Object;
use crate::{Imported, MAX_WARNINGS, Picture, Unreadable, language_of};

const BETWEEN_DATES: [&str; 11] =
    ["–", "—", "-", "‐", "~", "～", " to ", " until ", " bis ", "至", "到"];
const MAX_PERIOD_BYTES: usize = 100;

#[derive(Default)]
pub struct Draft {
    pub document: Document,
    /// English is every builder's default, so a file that states it is still judged by its prose.
    pub stated_language: Language,
    unplaced: Vec<String>,
    warnings: Vec<Warning>,
    picture: Option<Picture>,
}

impl Draft {
    pub fn keep(&mut self, from: Object) {
        self.unplaced.extend(from.leftovers());
    }

    pub fn keep_text(&mut self, from: &Object, key: &str, text: &str) {
        if !text.is_empty() {
            self.unplaced.push(format!("{}: {text}", from.path_of(key)));
        }
    }

    pub fn photo(&mut self, address: String, hidden: bool) {
        (self.picture, self.document.basics.image) =
            Picture::at(address, hidden, &mut self.warnings);
    }

    pub fn date(&mut self, typed: String) -> String {
        let date = Date::parse(typed.trim_end_matches('.'));
        if date.is_none() && !typed.is_empty() {
            self.warnings.push(Warning::new(Code::DateAsTyped, &typed));
        }
        date.map_or(typed, |date| date.to_string())
    }

    /// The start and end of something that continues unless its end is given.
    pub fn ends(&mut self, start: String, end: String) -> (String, String) {
        let continues = end.is_empty() && Date::parse(&start).is_some();
        (self.date(start), if continues { Date::Present.to_string() } else { self.date(end) })
    }

    /// The start and end in text such as `May 2019 to Present`. A single date is an end.
    pub fn period(&mut self, typed: String) -> (String, String) {
        let is_period = Date::parse(&typed).is_none() && typed.len() <= MAX_PERIOD_BYTES;
        match is_period.then(|| two_dates(&typed)).flatten() {
            Some((start, end)) => (start.to_string(), end.to_string()),
            None => (String::new(), self.date(typed)),
        }
    }

    /// Takes `#rrggbb`, `rgb(…)` and `rgba(…)`; any other colour leaves the default.
    pub fn accent(&mut self, colour: &str) {
        let channels: Option<Vec<u8>> = match colour.strip_prefix('#') {
            Some(hex) => [0, 2, 4]
                .iter()
                .map(|&at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok())
                .collect(),
            None => colour
                .split(['(', ',', ')'])
                .skip(1)
                .take(3)
                .map(|n| n.trim().parse().ok())
                .collect(),
        };
        if let Some([red, green, blue]) = channels.as_deref() {
            self.document.design.accent = format!("#{red:02x}{green:02x}{blue:02x}");
        }
    }

    pub fn paper(&mut self, name: &str) {
        if name.to_lowercase().ends_with("letter") {
            self.document.design.paper = Paper::Letter;
        }
    }

    pub fn finish(self) -> Result<Imported, Unreadable> {
        let Self { mut document, stated_language, unplaced, mut warnings, picture } = self;
        for section in &mut document.sections {
            section.items.retain(|item| !item.is_blank());
        }
        document.sections.retain(|section| !section.items.is_empty());
        if document.sections.is_empty() && document.basics == Default::default() {
            return Err(Unreadable::Blank);
        }
        document.title.clone_from(&document.basics.name);
        document.language = match stated_language {
            Language::En => language_of(&document),
            stated => stated,
        };
        for Section { title, kind, .. } in &mut document.sections {
            // Left empty, the usual heading follows a later change of language.
            if *kind != SectionKind::Custom && title == document.language.word(Word::Heading(*kind))
            {
                title.clear();
            }
        }
        let kept = unplaced.iter().take(MAX_WARNINGS);
        warnings.extend(kept.map(|line| Warning::new(Code::KeptInNotes, line)));
        warnings.truncate(MAX_WARNINGS);
        document.notes = format!("{}\n\n{}", document.notes, unplaced.join("\n")).trim().into();
        document.assign_ids();
        document.validate()?;
        Ok(Imported { document, warnings, picture })
    }
}

fn two_dates(typed: &str) -> Option<(Date, Date)> {
    let typed = typed.to_lowercase().replace("至今", "-present").replace('\u{a0}', " ");
    let mut splits = BETWEEN_DATES.iter().flat_map(|mark| typed.match_indices(mark));
    splits.find_map(|(at, mark)| {
        Some((Date::parse(&typed[..at])?, Date::parse(&typed[at + mark.len()..])?))
    })
}
