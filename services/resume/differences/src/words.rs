//! Entries and values as a person reads them.

use document::Section;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::flat::{Flat, ROOT, kind_of};

pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Object(span) => span.get("text").map(text).unwrap_or_default(),
        Value::Array(parts) => {
            let is_rich_text = parts.iter().any(Value::is_object);
            join(parts.iter().map(text), if is_rich_text { "" } else { ", " })
        }
        _ => value.to_string(),
    }
}

/// The names of an entry and of those above it, outermost first.
pub fn place(flat: &Flat, key: &str) -> Vec<String> {
    let Some(parent) = flat.get(key).and_then(|node| node.parent.as_ref()) else {
        return Vec::new();
    };
    let mut names = place(flat, parent);
    names.extend((kind_of(key) != "bullets").then(|| name(flat, key)).filter(|it| !it.is_empty()));
    names
}

pub fn name(flat: &Flat, key: &str) -> String {
    if kind_of(key) == "sections" {
        let named = json!({"kind": flat.field(key, "kind"), "title": flat.field(key, "title")});
        let language = Deserialize::deserialize(flat.field(ROOT, "language")).unwrap_or_default();
        return Section::deserialize(named).unwrap_or_default().heading(language).into();
    }
    join(["title", "organization", "network", "text"].map(|it| text(flat.field(key, it))), " · ")
}

/// All that is written in and under an entry, a line for each entry.
pub fn contents(flat: &Flat, key: &str) -> String {
    let line = |key| {
        let fields = flat.get(key).into_iter().flat_map(|node| &node.fields);
        let written = fields.filter(|(name, value)| *name != "kind" && !value.is_boolean());
        join(written.map(|(_, value)| text(value)), " · ")
    };
    join(flat.family(key).into_iter().map(line), "\n")
}

pub fn join(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator)
}
