use serde_json::{Map, Value, json};

use super::fields::{self, CUSTOM_SECTIONS, START};
use super::import::{BASICS, LOCATION, ROOT, Unplaced};
use super::source::import_again;
use document::{Basics, Date, Document, Item, Role, SectionKind, link_target};
use import::object::is_blank;

/// `source` is the file that the document was imported from, if it was.
pub fn export(document: &Document, source: Option<&str>) -> String {
    let original = source.and_then(import_again);
    let no_keys = Unplaced::new();
    let writer = Writer(original.as_ref().map_or(&no_keys, |original| &original.unplaced));
    let current = writer.resume(document);
    match &original {
        Some(original) if writer.resume(&original.document) == current => original.source.clone(),
        _ => format!("{current:#}\n"),
    }
}

struct Writer<'a>(&'a Unplaced);

impl Writer<'_> {
    fn resume(&self, document: &Document) -> Value {
        let document = document.visible();
        let mut root = json!({ "basics": self.basics(&document.basics) });
        for section in &document.sections {
            let items =
                section.items.iter().flat_map(positions).map(|item| self.item(section.kind, &item));
            let (key, entries) = match section.kind {
                SectionKind::Custom | SectionKind::Letter => {
                    let custom = json!({ "title": section.heading(document.language), "items": Value::from_iter(items) });
                    (CUSTOM_SECTIONS, vec![self.object(&section.id, custom)])
                }
                kind => (kind.key(), items.collect()),
            };
            match &mut root[key] {
                Value::Array(earlier) => earlier.extend(entries),
                absent => *absent = entries.into(),
            }
        }
        self.object(ROOT, root)
    }

    fn basics(&self, basics: &Basics) -> Value {
        let at = &basics.location;
        let location = json!({
            "address": at.address, "postalCode": at.postal_code, "city": at.city,
            "countryCode": at.country_code, "region": at.region,
        });
        let profiles = basics.profiles.iter().map(|p| {
            let profile =
                json!({ "network": p.network, "username": p.username, url_key(&p.url): uri(&p.url) });
            self.object(&p.id, profile)
        });
        let photo =
            basics.photo.as_ref().map(|photo| format!("data:image/jpeg;base64,{}", photo.jpeg));
        let bullets = basics.bullets.iter().map(|bullet| format!("\n• {}", bullet.text.plain()));
        let summary: String = [basics.summary.plain()].into_iter().chain(bullets).collect();
        let basics = json!({
            "name": basics.name, "label": basics.headline, "image": photo.as_ref().unwrap_or(&basics.image),
            email_key(&basics.email): basics.email, "phone": basics.phone,
            url_key(&basics.url): uri(&basics.url),
            "summary": summary.trim_start_matches('\n'),
            "location": self.object(LOCATION, location),
            "profiles": Value::from_iter(profiles.filter(|profile| !is_blank(profile))),
        });
        self.object(BASICS, basics)
    }

    fn item(&self, kind: SectionKind, item: &Item) -> Value {
        let keys = fields::keys(kind);
        let detail = match kind {
            SectionKind::Projects => Value::from_iter(item.detail.split(", ")),
            _ => item.detail.as_str().into(),
        };
        let mut entry = json!({
            keys.title[0]: item.title, keys.organization[0]: item.organization,
            keys.detail[0]: detail, keys.note[0]: item.note,
            "location": item.location, url_key(&item.url): uri(&item.url),
        });
        for (names, typed) in [(START, &item.start), (keys.end, &item.end)] {
            match Date::parse(typed) {
                Some(Date::Present) => {}
                Some(date) => entry[names[0]] = date.to_string().into(),
                // The schema takes only ISO dates, so "Summer 2019" goes under a key of its own.
                None => entry[names[1]] = typed.as_str().into(),
            }
        }
        entry[keys.summary[0]] = item.summary.plain().into();
        entry["highlights"] = item.bullets.iter().map(|bullet| bullet.text.plain()).collect();
        entry[keys.keywords[0]] = item.keywords.clone().into();
        self.object(&item.id, entry)
    }

    /// `known` without its empty values, then the keys that the import could not place.
    fn object(&self, owner: &str, known: Value) -> Value {
        let Value::Object(mut object) = known else { return known };
        object.retain(|_, value| !is_blank(value));
        for (key, value) in self.0.get(owner).into_iter().flat_map(Map::iter) {
            object.entry(key).or_insert_with(|| value.clone());
        }
        object.into()
    }
}

/// JSON Resume has one position an entry, so each role at an employer becomes an entry of its own.
fn positions(item: &Item) -> Vec<Item> {
    let own = Item { roles: Vec::new(), ..item.clone() };
    let Item { organization, location, url, detail, .. } = own.clone();
    let employer = Item { organization, location, url, detail, ..Item::default() };
    let roles = item.roles.iter().cloned().map(
        |Role { id, title, start, end, summary, bullets, .. }| Item {
            id,
            title,
            start,
            end,
            summary,
            bullets,
            ..employer.clone()
        },
    );
    // The roles' dates span the employer's, so those alone need no entry.
    let undated =
        Item { id: String::new(), start: String::new(), end: String::new(), ..own.clone() };
    let says_more = item.roles.is_empty() || undated != employer;
    says_more.then_some(own).into_iter().chain(roles).collect()
}

/// The schema wants a scheme and no spaces or accents, which people do not type that way.
fn uri(typed: &str) -> String {
    let is_uri = typed.contains("://") && typed.chars().all(|c| c.is_ascii_graphic());
    link_target(typed).filter(|_| !is_uri).unwrap_or_else(|| typed.into())
}

/// What the schema would refuse under the usual key goes under one of its own.
fn url_key(typed: &str) -> &'static str {
    if link_target(typed).is_some() { "url" } else { "urlText" }
}

fn email_key(typed: &str) -> &'static str {
    let is_part = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_graphic() && !"@,;<>()".contains(c))
    };
    let is_address = typed
        .split_once('@')
        .is_some_and(|(name, host)| is_part(name) && is_part(host) && host.contains('.'));
    if is_address { "email" } else { "emailText" }
}
