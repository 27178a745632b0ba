use std::collections::HashMap;

use serde_json::{Map, Value};
use unicode_normalization::UnicodeNormalization;

use super::fields::{self, CUSTOM_SECTIONS, SECTIONS, START, URL};
use document::warning::{Code, Warning};
use document::{Basics, Bullet, Date, Document, Item, Location, Profile, Section, SectionKind};
use import::object::{Object, is_blank};
use import::{MAX_WARNINGS, Picture, Unreadable, decode, json, language_of};

/// Less than for other formats, because the file is stored.
const MAX_BYTES: usize = 2 << 20;
/// The stored file has whatever is past this.
const MAX_NOTES_CHARS: usize = 20_000;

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
    pub picture: Option<Picture>,
    /// The file as text.
    pub source: String,
    pub unplaced: Unplaced,
}

/// The same file always gives the same ids, which is how an export finds its unknown keys again.
pub fn import(bytes: &[u8]) -> Result<Imported, Unreadable> {
    if bytes.len() > MAX_BYTES {
        return Err(Unreadable::TooLarge { limit: MAX_BYTES });
    }
    let source = decode(bytes, "the file")?;
    let mut root = Object::root(json::parse(&source)?);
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
    document.language = stated_language
        .and_then(|tag| serde_json::from_value(format!("{tag:.2}").into()).ok())
        .unwrap_or_else(|| language_of(&document));
    let Reader { mut warnings, picture, unplaced, notes } = reader;
    document.notes = notes.join("\n").chars().take(MAX_NOTES_CHARS).collect();
    document.validate()?;
    warnings.truncate(MAX_WARNINGS);
    Ok(Imported { document, warnings, picture, source, unplaced })
}

#[derive(Default)]
struct Reader {
    warnings: Vec<Warning>,
    picture: Option<Picture>,
    unplaced: Unplaced,
    notes: Vec<String>,
}

impl Reader {
    fn basics(&mut self, mut from: Object) -> Basics {
        let image = from.text(&["image", "picture", "photo"]);
        let (picture, image) = Picture::at(image, false, &mut self.warnings);
        self.picture = picture;
        let profiles = from.objects(&["profiles"], "url").into_iter().enumerate();
        let basics = Basics {
            name: from.text(&["name"]),
            headline: from.text(&["label", "headline"]),
            email: from.joined(&["email", "emailText"], ", "),
            phone: from.joined(&["phone"], ", "),
            url: from.joined(URL, " "),
            image,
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
        let mut content = Object { path: from.path.clone(), rest: from.rest.clone() };
        content
            .rest
            .retain(|key, value| !is_blank(value) && !matches!(key.as_str(), "$schema" | "meta"));
        for key in content.rest.keys() {
            self.warnings.push(Warning::new(Code::NotPrinted, &content.path_of(key)));
        }
        self.notes.extend(content.leftovers());
        self.unplaced.insert(owner.into(), from.rest);
    }
}

/// `us` and `U.S.` are `US`. A country's name is left as it is.
fn country_code(typed: String) -> String {
    let code = typed.nfkc().filter(|c| *c != '.').collect::<String>().to_uppercase();
    if code.len() == 2 && code.is_ascii() { code } else { typed }
}
