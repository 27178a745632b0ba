use serde_json::{Map, Value, json};

use super::fields::{self, CUSTOM_SECTIONS, START};
use super::import::{BASICS, LOCATION, ROOT, Unplaced, import};
use super::object::is_blank;
use document::{Basics, Date, Document, Item, SectionKind, link_target};

/// `source` is the file that the document was imported from, if it was.
pub fn export(document: &Document, source: Option<&str>) -> String {
    let original = source.and_then(|source| import(source.as_bytes()).ok());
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
            let items = section.items.iter().map(|item| self.item(section.kind, item));
            let (key, entries) = match section.kind {
                SectionKind::Custom => {
                    let custom =
                        json!({ "title": section.title, "items": Value::from_iter(items) });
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
                json!({ "network": p.network, "username": p.username, "url": uri(&p.url) });
            self.object(&p.id, profile)
        });
        let basics = json!({
            "name": basics.name, "label": basics.headline, "image": basics.image,
            "email": basics.email, "phone": basics.phone, "url": uri(&basics.url),
            "summary": basics.summary.plain(),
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
            "location": item.location, "url": uri(&item.url),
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

/// The schema wants a scheme, which people leave out.
fn uri(typed: &str) -> String {
    link_target(typed).filter(|_| !typed.contains("://")).unwrap_or_else(|| typed.into())
}
