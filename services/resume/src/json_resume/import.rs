use std::collections::HashMap;

use serde_json::{Map, Value};
use unicode_normalization::UnicodeNormalization;

use super::fields::{self, CUSTOM_SECTIONS, SECTIONS, START, URL};
use super::file::{self, Unreadable};
use super::object::{Object, is_blank};
use document::warning::{Code, Warning};
use document::{
    Basics, Bullet, Date, Document, Item, Language, Location, Profile, Section, SectionKind,
};

const MAX_WARNINGS: usize = 50;

/// The keys that the document has no place for, by the id of the object that held them.
pub type Unplaced = HashMap<String, Map<String, Value>>;

/// Owners in `Unplaced` that have no id. No id can have a slash, so none clashes with these.
pub const ROOT: &str = "/";
pub const BASICS: &str = "/basics";
pub const LOCATION: &str = "/location";

#[derive(Debug)]
pub struct Imported {
    pub document: Document,
    pub warnings: Vec<Warning>,
    /// The file as text.
    pub source: String,
    pub unplaced: Unplaced,
}

/// The same file always gives the same ids, which is how an export finds its unknown keys again.
pub fn import(bytes: &[u8]) -> Result<Imported, Unreadable> {
    let source = file::decode(bytes)?;
    let mut root = Object { path: String::new(), rest: file::parse(&source)? };
    let mut reader = Reader::default();
    let basics = reader.basics(root.object("basics"));
    let sections = reader.sections(&mut root);
    if basics == Basics::default() && sections.iter().flat_map(|s| &s.items).all(Item::is_blank) {
        return Err(Unreadable::NoResume);
    }
    let stated_language = root.rest.get("meta").and_then(|meta| meta["language"].as_str());
    let stated_language = stated_language.map(str::to_lowercase);
    reader.keep(ROOT, root);

    let mut document =
        Document { title: basics.name.clone(), basics, sections, ..Document::default() };
    document.language = match stated_language {
        Some(tag) if tag.starts_with("zh") => Language::Zh,
        Some(tag) if tag.starts_with("en") => Language::En,
        _ => language_of(&document),
    };
    document.validate()?;
    let Reader { mut warnings, unplaced } = reader;
    warnings.truncate(MAX_WARNINGS);
    Ok(Imported { document, warnings, source, unplaced })
}

#[derive(Default)]
struct Reader {
    warnings: Vec<Warning>,
    unplaced: Unplaced,
}

impl Reader {
    fn basics(&mut self, mut from: Object) -> Basics {
        let image = from.text(&["image", "picture", "photo"]);
        if !image.is_empty() {
            self.warnings.push(Warning::new(Code::PhotoNotFetched, &image));
        }
        let profiles = from.objects(&["profiles"], "url").into_iter().enumerate();
        let basics = Basics {
            name: from.text(&["name"]),
            headline: from.text(&["label", "headline"]),
            email: from.joined(&["email", "emailText"], ", "),
            phone: from.joined(&["phone"], ", "),
            url: from.joined(URL, " "),
            // A photo pasted in as a `data:` address stays in the source file alone.
            image: if image.starts_with("data:") { String::new() } else { image },
            location: self.location(&mut from),
            profiles: profiles
                .map(|(n, from)| self.profile(format!("profile-{n}"), from))
                .collect(),
            summary: from.text(&["summary"]).into(),
            ..Basics::default()
        };
        self.keep(BASICS, from);
        basics
    }

    fn location(&mut self, basics: &mut Object) -> Location {
        let as_one_line = basics.joined(&["location"], ", ");
        if !as_one_line.is_empty() {
            return Location { address: as_one_line, ..Location::default() };
        }
        let mut from = basics.object("location");
        let location = Location {
            address: from.text(&["address"]),
            city: from.text(&["city"]),
            region: from.text(&["region", "state"]),
            postal_code: from.text(&["postalCode"]),
            country_code: country_code(from.text(&["countryCode", "country"])),
        };
        self.keep(LOCATION, from);
        location
    }

    fn profile(&mut self, id: String, mut from: Object) -> Profile {
        let (network, username) = (from.text(&["network"]), from.text(&["username"]));
        let url = from.text(URL);
        self.keep(&id, from);
        Profile { id, hidden: false, network, username, url }
    }

    fn sections(&mut self, root: &mut Object) -> Vec<Section> {
        let mut sections = Vec::new();
        for (kind, names) in SECTIONS {
            sections.push(self.section(Section::empty(kind), root, names));
        }
        for (n, mut from) in root.objects(&[CUSTOM_SECTIONS], "title").into_iter().enumerate() {
            let (id, title) = (format!("custom{n}"), from.text(&["title", "name"]));
            let section =
                self.section(Section { id, title, ..Section::default() }, &mut from, &["items"]);
            self.keep(&section.id, from);
            sections.push(section);
        }
        sections.retain(|section| !section.items.is_empty());
        sections
    }

    fn section(&mut self, mut section: Section, parent: &mut Object, names: &[&str]) -> Section {
        let keys = fields::keys(section.kind);
        for (n, from) in parent.objects(names, keys.title[0]).into_iter().enumerate() {
            section.items.push(self.item(section.kind, format!("{}-{n}", section.id), from));
        }
        section
    }

    fn item(&mut self, kind: SectionKind, id: String, mut from: Object) -> Item {
        let keys = fields::keys(kind);
        let bullets = from.list(&["highlights"]).into_iter().enumerate();
        let bullet = |(n, text): (_, String)| Bullet {
            id: format!("{id}-{n}"),
            hidden: false,
            text: text.into(),
        };
        let mut item = Item {
            title: from.text(keys.title),
            organization: from.text(keys.organization),
            detail: from.joined(keys.detail, ", "),
            note: from.joined(keys.note, ", "),
            location: from.joined(&["location"], ", "),
            url: from.text(URL),
            start: self.date(from.text(START)),
            end: self.date(from.text(keys.end)),
            summary: from.text(keys.summary).into(),
            keywords: from.list(keys.keywords),
            bullets: bullets.map(bullet).collect(),
            id,
            ..Item::default()
        };
        // JSON Resume says that something continues by leaving its end out.
        if item.end.is_empty() && Date::parse(&item.start).is_some() {
            item.end = Date::Present.to_string();
        }
        self.keep(&item.id, from);
        item
    }

    fn date(&mut self, typed: String) -> String {
        let date = Date::parse(&typed);
        if date.is_none() && !typed.is_empty() {
            self.warnings.push(Warning::new(Code::DateAsTyped, &typed));
        }
        date.map_or(typed, |date| date.to_string())
    }

    fn keep(&mut self, owner: &str, from: Object) {
        for (key, value) in &from.rest {
            if !is_blank(value) && !matches!(key.as_str(), "$schema" | "meta") {
                self.warnings.push(Warning::new(Code::NotPrinted, &from.path_of(key)));
            }
        }
        self.unplaced.insert(owner.into(), from.rest);
    }
}

/// `us` and `U.S.` are `US`. A country's name is left as it is.
fn country_code(typed: String) -> String {
    let code = typed.nfkc().filter(|c| *c != '.').collect::<String>().to_uppercase();
    if code.len() == 2 && code.is_ascii() { code } else { typed }
}

/// Chinese if the prose has more Chinese characters than words of other scripts.
fn language_of(document: &Document) -> Language {
    let Basics { name, headline, summary, .. } = &document.basics;
    let mut prose = vec![name.clone(), headline.clone(), summary.plain()];
    for item in document.sections.iter().flat_map(|section| &section.items) {
        prose.extend([item.title.clone(), item.organization.clone(), item.summary.plain()]);
        prose.extend(item.bullets.iter().map(|bullet| bullet.text.plain()));
    }
    let prose = prose.join(" ");
    let count = |range: std::ops::Range<char>| prose.chars().filter(|c| range.contains(c)).count();
    let (han, kana) = (count('\u{4e00}'..'\u{a000}'), count('\u{3040}'..'\u{3100}'));
    let words =
        prose.split(|c: char| !c.is_alphabetic() || c >= '\u{2e80}').filter(|w| !w.is_empty());
    // Japanese has many of the same characters, among its kana.
    if han > words.count() + 4 * kana { Language::Zh } else { Language::En }
}
