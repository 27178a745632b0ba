//! What a document must satisfy before it is stored or laid out. The limits are far above real use.

use std::collections::HashSet;

use crate::{Basics, Bullet, Document, Item, Photo, RichText, SCHEMA_VERSION};

pub const MAX_BYTES: usize = 512 * 1024;
const MAX_SECTIONS: usize = 40;
const MAX_PROFILES: usize = 30;
const MAX_LIST: usize = 200;
const MAX_ENTRIES: usize = 2_000;
const MAX_LINE_CHARS: usize = 500;
const MAX_URL_CHARS: usize = 2_000;
const MAX_TEXT_CHARS: usize = 10_000;
const MAX_NOTES_CHARS: usize = 50_000;
const MAX_TOTAL_CHARS: usize = 150_000;

#[derive(Debug, thiserror::Error)]
#[error("{path}: {reason}")]
pub struct Invalid {
    path: String,
    reason: String,
}

type Checked = Result<(), Invalid>;

impl Invalid {
    pub fn new(path: &str, reason: impl ToString) -> Self {
        Self { path: path.into(), reason: reason.to_string() }
    }

    fn within(self, parent: String) -> Self {
        Self { path: format!("{parent}.{}", self.path), ..self }
    }
}

fn require(holds: bool, path: &str, reason: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Invalid { path: path.into(), reason: reason() }) }
}

fn at_most(path: &str, count: usize, limit: usize, unit: &str) -> Checked {
    require(count <= limit, path, || format!("has {count} {unit}, and the limit is {limit}"))
}

impl Document {
    pub fn validate(&self) -> Checked {
        require(self.schema_version == SCHEMA_VERSION, "schema_version", || {
            format!("this program reads version {SCHEMA_VERSION}")
        })?;
        let within = |path, value: u8, range: std::ops::RangeInclusive<u8>| {
            require(range.contains(&value), path, || {
                format!("must be from {} to {}", range.start(), range.end())
            })
        };
        within("design.text_percent", self.design.text_percent, 80..=125)?;
        within("design.spacing_percent", self.design.spacing_percent, 60..=160)?;
        within("design.margin_percent", self.design.margin_percent, 50..=150)?;
        within("design.fit_pages", self.design.fit_pages.unwrap_or(1), 1..=10)?;
        let digits = self.design.accent.strip_prefix('#').unwrap_or_default();
        require(digits.len() == 6 && hex::decode(digits).is_ok(), "design.accent", || {
            "must be a colour such as #1f4e79".into()
        })?;

        let mut tally = Tally::default();
        tally.text("title", &self.title, MAX_LINE_CHARS)?;
        tally.text("notes", &self.notes, MAX_NOTES_CHARS)?;
        tally.basics(&self.basics).map_err(|e| e.within("basics".into()))?;
        tally.list("sections", &self.sections, MAX_SECTIONS, |tally, section| {
            tally.id(&section.id)?;
            tally.text("title", &section.title, MAX_LINE_CHARS)?;
            tally.list("items", &section.items, MAX_LIST, Tally::item)
        })?;
        at_most("the resume", tally.entries, MAX_ENTRIES, "items and bullets")?;
        at_most("the resume", tally.chars, MAX_TOTAL_CHARS, "characters")?;
        let bytes = serde_json::to_vec(self).map_or(usize::MAX, |json| json.len());
        at_most("the resume", bytes, MAX_BYTES, "bytes of JSON")
    }
}

#[derive(Default)]
struct Tally<'a> {
    ids: HashSet<&'a str>,
    entries: usize,
    chars: usize,
}

impl<'a> Tally<'a> {
    fn basics(&mut self, basics: &'a Basics) -> Checked {
        let Basics { name, headline, email, phone, location: at, .. } = basics;
        self.lines([("name", name), ("headline", headline), ("email", email), ("phone", phone)])?;
        for line in [&at.address, &at.city, &at.region, &at.postal_code, &at.country_code] {
            self.text("location", line, MAX_LINE_CHARS)?;
        }
        self.text("url", &basics.url, MAX_URL_CHARS)?;
        self.text("image", &basics.image, MAX_URL_CHARS)?;
        if let Some(photo) = &basics.photo {
            at_most("photo", photo.jpeg.len(), Photo::MAX_BASE64_BYTES, "bytes")?;
            photo.open().map_err(|fault| Invalid::new("photo", fault))?;
        }
        self.rich("summary", &basics.summary)?;
        self.bullets(&basics.bullets)?;
        self.list("profiles", &basics.profiles, MAX_PROFILES, |tally, profile| {
            tally.id(&profile.id)?;
            tally.lines([("network", &profile.network), ("username", &profile.username)])?;
            tally.text("url", &profile.url, MAX_URL_CHARS)
        })
    }

    fn item(&mut self, item: &'a Item) -> Checked {
        let Item { title, organization, detail, note, location, start, end, .. } = item;
        self.entries += 1 + item.roles.len();
        self.id(&item.id)?;
        self.lines([("title", title), ("organization", organization), ("detail", detail)])?;
        self.lines([("note", note), ("location", location), ("start", start), ("end", end)])?;
        self.text("url", &item.url, MAX_URL_CHARS)?;
        self.rich("summary", &item.summary)?;
        at_most("keywords", item.keywords.len(), MAX_LIST, "entries")?;
        item.keywords.iter().try_for_each(|word| self.text("keywords", word, MAX_LINE_CHARS))?;
        self.list("roles", &item.roles, MAX_LIST, |tally, role| {
            tally.id(&role.id)?;
            tally.lines([("title", &role.title), ("start", &role.start), ("end", &role.end)])?;
            tally.rich("summary", &role.summary)?;
            tally.bullets(&role.bullets)
        })?;
        self.bullets(&item.bullets)
    }

    fn bullets(&mut self, bullets: &'a [Bullet]) -> Checked {
        self.entries += bullets.len();
        self.list("bullets", bullets, MAX_LIST, |tally, bullet| {
            tally.id(&bullet.id)?;
            tally.rich("text", &bullet.text)
        })
    }

    fn list<T>(
        &mut self,
        path: &str,
        entries: &'a [T],
        limit: usize,
        check: impl Fn(&mut Self, &'a T) -> Checked,
    ) -> Checked {
        at_most(path, entries.len(), limit, "entries")?;
        entries.iter().enumerate().try_for_each(|(index, entry)| {
            check(self, entry).map_err(|e| e.within(format!("{path}[{index}]")))
        })
    }

    fn id(&mut self, id: &'a str) -> Checked {
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        require((1..=64).contains(&id.len()) && id.chars().all(allowed), "id", || {
            "must be 1 to 64 letters, digits, dashes or underscores".into()
        })?;
        require(self.ids.insert(id), "id", || format!("`{id}` is used twice"))
    }

    fn lines<const N: usize>(&mut self, lines: [(&str, &String); N]) -> Checked {
        lines.into_iter().try_for_each(|(path, line)| self.text(path, line, MAX_LINE_CHARS))
    }

    fn rich(&mut self, path: &str, text: &RichText) -> Checked {
        self.text(path, &text.plain(), MAX_TEXT_CHARS)?;
        let mut links = text.0.iter().filter_map(|span| span.link.as_ref());
        links.try_for_each(|link| self.text(path, link, MAX_URL_CHARS))
    }

    fn text(&mut self, path: &str, text: &str, limit: usize) -> Checked {
        // PostgreSQL cannot store this one character.
        require(!text.contains('\0'), path, || "holds a NUL character".into())?;
        let chars = text.chars().count();
        self.chars += chars;
        at_most(path, chars, limit, "characters")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Language;

    fn bullets(count: usize, chars: usize) -> Vec<Bullet> {
        let text = RichText::from("x".repeat(chars));
        (0..count)
            .map(|n| Bullet { id: format!("b{n}"), hidden: false, text: text.clone() })
            .collect()
    }

    #[test]
    fn a_refusal_names_the_field_and_the_rule() {
        let refusal = |edit: fn(&mut Document)| {
            let mut document = Document::blank(Language::En);
            document.sections[0].items.push(Item {
                id: "job".into(),
                bullets: bullets(3, 9),
                ..Item::default()
            });
            edit(&mut document);
            document.validate().unwrap_err().to_string()
        };
        assert_eq!(
            refusal(|d| d.sections[0].items[0].bullets = bullets(1, 10_001)),
            "sections[0].items[0].bullets[0].text: has 10001 characters, and the limit is 10000"
        );
        assert!(
            refusal(|d| d.sections[0].items[0].bullets = bullets(201, 1)).contains("201 entries")
        );
        assert!(
            refusal(|d| d.sections[0].items[0].bullets = bullets(16, 9_999)).contains("150000")
        );
        assert!(refusal(|d| d.sections[1].id = "work".into()).contains("used twice"));
        assert!(refusal(|d| d.sections[1].id.clear()).starts_with("sections[1].id"));
        assert!(refusal(|d| d.basics.name = "a\0".into()).starts_with("basics.name"));
        assert!(refusal(|d| d.design.accent = "red".into()).starts_with("design.accent"));
        assert!(refusal(|d| d.design.text_percent = 10).contains("from 80 to 125"));
        assert!(refusal(|d| d.schema_version = 2).starts_with("schema_version"));
    }
}
