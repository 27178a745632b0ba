//! Takes values out of a JSON object, however they are spelled. What is left was not understood.

use serde_json::{Map, Value};
use unicode_normalization::UnicodeNormalization;

pub struct Object {
    /// Where the object is in the file, such as `work[2]`.
    pub path: String,
    pub rest: Map<String, Value>,
}

impl Object {
    /// Text; a number counts, and so does a list of lines.
    pub fn text(&mut self, names: &[&str]) -> String {
        self.joined(names, "\n")
    }

    pub fn joined(&mut self, names: &[&str], separator: &str) -> String {
        self.list(names).join(separator)
    }

    /// A list of texts; a lone text counts as a list of one.
    pub fn list(&mut self, names: &[&str]) -> Vec<String> {
        let texts = |value: &Value| -> Option<Vec<_>> { entries(value).iter().map(text).collect() };
        let mut list = self.take(names, texts).unwrap_or_default();
        list.retain(|text| !text.is_empty());
        list
    }

    /// A list of objects. A lone object counts as a list of one, and bare text as `{bare: text}`.
    pub fn objects(&mut self, names: &[&str], bare: &str) -> Vec<Self> {
        let object = |value: &Value| match value {
            Value::Object(object) => Some(object.clone()),
            other => text(other).map(|text| Map::from_iter([(bare.into(), text.into())])),
        };
        let objects =
            |value: &Value| -> Option<Vec<_>> { entries(value).iter().map(object).collect() };
        let objects = self.take(names, objects).unwrap_or_default();
        let path = self.path_of(names[0]);
        let at = |(index, rest)| Self { path: format!("{path}[{index}]"), rest };
        objects.into_iter().enumerate().map(at).filter(|o| !o.rest.values().all(is_blank)).collect()
    }

    pub fn object(&mut self, name: &str) -> Self {
        let only = |value: &Value| match entries(value) {
            [Value::Object(object)] => Some(object.clone()),
            _ => None,
        };
        Self { path: self.path_of(name), rest: self.take(&[name], only).unwrap_or_default() }
    }

    pub fn path_of(&self, key: &str) -> String {
        if self.path.is_empty() { key.into() } else { format!("{}.{key}", self.path) }
    }

    /// Removes the first of `names` that holds something `read` accepts, and any that repeat it.
    fn take<T>(&mut self, names: &[&str], read: impl Fn(&Value) -> Option<T>) -> Option<T> {
        let mut taken: Option<(Value, T)> = None;
        for name in names {
            self.rest.retain(|key, value| {
                if !letters(key).eq(letters(name)) {
                    return true;
                }
                if taken.is_none() && !is_blank(value) {
                    taken = read(value).map(|found| (value.clone(), found));
                }
                !is_blank(value) && taken.as_ref().is_none_or(|(first, _)| first != value)
            });
        }
        taken.map(|(_, found)| found)
    }
}

/// `startDate`, `start_date` and `Start Date` are one key.
fn letters(key: &str) -> impl Iterator<Item = char> {
    key.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).map(|c| c.to_ascii_lowercase())
}

fn entries(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::Number(number) => Some(number.to_string()),
        Value::String(text) => {
            Some(text.replace("\r\n", "\n").replace('\0', "").trim().nfc().collect())
        }
        _ => None,
    }
}

pub fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(values) => values.iter().all(is_blank),
        Value::Object(object) => object.values().all(is_blank),
        Value::Bool(_) | Value::Number(_) => false,
    }
}
