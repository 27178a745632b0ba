//! From a file's bytes to a JSON object, or to the reason why it is none.

use std::collections::HashSet;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use document::{Invalid, MAX_BYTES};

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("the file is empty")]
    Empty,
    #[error("the file is larger than the limit of {} KB", MAX_BYTES / 1024)]
    TooLarge,
    #[error("this is {0}, and only JSON Resume files can be imported")]
    OtherFormat(&'static str),
    #[error("the file is not text in UTF-8 or UTF-16; save it again as UTF-8")]
    Encoding,
    #[error("the file is not valid JSON: {0}")]
    Syntax(serde_json::Error),
    #[error(
        "the file is JSON but not a JSON Resume: it has nothing under `basics`, `work` or any other section"
    )]
    NoResume,
    #[error(transparent)]
    Invalid(#[from] Invalid),
}

const SIGNATURES: [(&[u8], &str); 5] = [
    (b"%PDF", "a PDF"),
    (b"PK\x03\x04", "a Word document or ZIP archive"),
    (b"\xD0\xCF\x11\xE0", "a Word document"),
    (b"\x89PNG", "an image"),
    (b"\xFF\xD8\xFF", "an image"),
];

pub fn decode(bytes: &[u8]) -> Result<String, Unreadable> {
    if let Some((_, format)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(Unreadable::OtherFormat(format));
    }
    if bytes.len() > MAX_BYTES {
        return Err(Unreadable::TooLarge);
    }
    match encoding_rs::UTF_8.decode(bytes) {
        (_, _, true) => Err(Unreadable::Encoding),
        (text, ..) if text.trim().is_empty() => Err(Unreadable::Empty),
        (text, ..) => Ok(text.into_owned()),
    }
}

pub fn parse(text: &str) -> Result<Map<String, Value>, Unreadable> {
    serde_json::from_str::<UniqueKeys>(text).map_err(Unreadable::Syntax)?;
    match serde_json::from_str(text).map_err(Unreadable::Syntax)? {
        Value::Object(root) if root.contains_key("sections") && root.contains_key("metadata") => {
            Err(Unreadable::OtherFormat("a Reactive Resume file"))
        }
        Value::Object(root)
            if root.contains_key("schema_version") || root.contains_key("document") =>
        {
            Err(Unreadable::OtherFormat("a document of Vitae's own API (send it to POST /resumes)"))
        }
        Value::Object(root) => Ok(root),
        _ => Err(Unreadable::NoResume),
    }
}

/// Refuses a key that an object has twice. `Value` would keep the last and lose the first unsaid.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($method:ident($($scalar:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $scalar)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    accept!(visit_unit(), visit_bool(bool), visit_str(&str));
    accept!(visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self, A::Error> {
        while list.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self, A::Error> {
        let mut seen = HashSet::new();
        while let Some(key) = object.next_key::<String>()? {
            if let Some(key) = seen.replace(key) {
                return Err(de::Error::custom(format!("the key `{key:.64}` appears twice")));
            }
            object.next_value::<Self>()?;
        }
        Ok(self)
    }
}
