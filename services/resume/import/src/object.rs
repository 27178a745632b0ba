//! Takes values out of a JSON object, however they are spelled. What is left was not understood.

use serde_json::{Map, Value};
use unicode_normalization::UnicodeNormalization;

pub struct Object {
    /// Where the object is in the file, such as `work[2]`.
    pub path: String,
    pub rest: Map<String, Value>,
}

impl Object {
    pub fn root(rest: Map<String, Value>) -> Self {
        Self { path: String::new(), rest }
    }

    pub fn peek(&self, name: &str) -> Option<&Value> {
        let named = self.rest.iter().filter(|(key, _)| same_key(key, name));
        named.map(|(_, value)| value).find(|value| !is_blank(value))
    }

    /// Forgets what is not content, such as ids and icons.
    pub fn discard(&mut self, names: &[&str]) {
        self.rest.retain(|key, _| !names.iter().any(|name| same_key(key, name)));
    }

    pub fn flag(&mut self, name: &str) -> Option<bool> {
        self.take(&[name], |value| {
            match text(value).unwrap_or_else(|| value.to_string()).to_lowercase().as_str() {
                "true" | "yes" | "y" | "1" => Some(true),
                "false" | "no" | "n" | "0" => Some(false),
                _ => None,
            }
        })
    }

    /// Each key that is left, in the file's order, with an object that holds that key alone.
    pub fn split(self) -> impl Iterator<Item = (String, Self)> {
        self.rest.into_iter().map(move |(key, value)| {
            (key.clone(), Self { path: self.path.clone(), rest: Map::from_iter([(key, value)]) })
        })
    }

    /// What is left, as lines like `work[2].salary: 40000`.
    pub fn leftovers(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (key, value) in &self.rest {
            flatten(&self.path_of(key), value, &mut lines);
        }
        lines
    }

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
        if self.path.is_empty() { format!("{key:.64}") } else { format!("{}.{key:.64}", self.path) }
    }

    /// Removes the first of `names` that holds something `read` accepts, and any that repeat it.
    fn take<T>(&mut self, names: &[&str], read: impl Fn(&Value) -> Option<T>) -> Option<T> {
        let mut taken: Option<(Value, T)> = None;
        for name in names {
            self.rest.retain(|key, value| {
                if !same_key(key, name) {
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
pub fn same_key(a: &str, b: &str) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = char> {
        let is_letter = |c: &char| !matches!(c, '_' | '-') && !c.is_whitespace();
        key.chars().filter(is_letter).map(|c| c.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

fn flatten(path: &str, value: &Value, lines: &mut Vec<String>) {
    // Every line repeats the path, so a long key would multiply.
    let path = format!("{path:.120}");
    match value {
        Value::Array(values) => values.iter().for_each(|value| flatten(&path, value, lines)),
        Value::Object(object) => {
            object
                .iter()
                .for_each(|(key, value)| flatten(&format!("{path}.{key:.64}"), value, lines));
        }
        _ if is_blank(value) => {}
        _ => lines
            .push(clean(&format!("{path}: {}", text(value).unwrap_or_else(|| value.to_string())))),
    }
}

/// One kind of line end, composed accents, and no NUL, which PostgreSQL cannot store.
pub fn clean(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "");
    if text.is_ascii() { text.trim().into() } else { text.trim().nfc().collect() }
}

fn entries(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::Number(number) => Some(number.to_string()),
        Value::String(text) => Some(clean(text)),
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
