//! JSON within the limits. A key that an object has twice is refused: `Value` would keep the last
//! and lose the first unsaid.

use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::{MAX_DEPTH, Picture, Size, Unreadable};

const PICTURE_KEYS: [&str; 4] = ["image", "picture", "photo", "url"];

pub fn parse(text: &str) -> Result<Map<String, Value>, Unreadable> {
    let check = Check { size: &mut Size::default(), depth: 0, may_be_picture: false };
    check.deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(Unreadable::Json)?;
    match serde_json::from_str(text).map_err(Unreadable::Json)? {
        Value::Object(root) => Ok(root),
        _ => Err(Unreadable::NoResume),
    }
}

struct Check<'a> {
    size: &'a mut Size,
    depth: usize,
    may_be_picture: bool,
}

impl Check<'_> {
    fn inner(&mut self, key: &str) -> Check<'_> {
        let may_be_picture = PICTURE_KEYS.iter().any(|name| key.eq_ignore_ascii_case(name));
        Check { size: self.size, depth: self.depth + 1, may_be_picture }
    }
}

impl<'de> DeserializeSeed<'de> for Check<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.depth > MAX_DEPTH {
            return Err(de::Error::custom(format!("it is nested more than {MAX_DEPTH} deep")));
        }
        self.size.add(1, 0).map_err(de::Error::custom)?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($($scalar:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $scalar)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for Check<'_> {
    type Value = ();

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        let bytes = if self.may_be_picture && Picture::is_embedded(text) { 0 } else { text.len() };
        self.size.add(0, bytes).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(self.inner(""))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<(), A::Error> {
        let mut seen = HashSet::new();
        while let Some(key) = object.next_key::<String>()? {
            self.size.add(0, key.len()).map_err(de::Error::custom)?;
            if !seen.insert(key.clone()) {
                return Err(de::Error::custom(format!("the key `{key:.64}` appears twice")));
            }
            object.next_value_seed(self.inner(&key))?;
        }
        Ok(())
    }
}
