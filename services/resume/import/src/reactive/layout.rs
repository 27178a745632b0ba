//! Which sections print, in what order, and which of them open a page.

use std::collections::HashMap;

use serde_json::Value;

use crate::object::Object;

#[derive(Default)]
pub struct Layout(HashMap<String, Place>);

struct Place {
    order: usize,
    starts_page: bool,
}

impl Layout {
    /// Version 4 has a list of columns for each page; later ones name them `main` and `sidebar`.
    pub fn read(metadata: &mut Object) -> Self {
        let pages: Vec<Vec<String>> = match metadata.peek("layout") {
            Some(Value::Array(pages)) => pages.iter().map(ids).collect(),
            _ => {
                let pages = metadata.object("layout").objects(&["pages"], "main").into_iter();
                pages
                    .map(|mut page| [page.list(&["main"]), page.list(&["sidebar"])].concat())
                    .collect()
            }
        };
        let mut places = HashMap::new();
        for (page, ids) in pages.iter().enumerate() {
            for (index, id) in ids.iter().enumerate() {
                let place = Place { order: places.len(), starts_page: page > 0 && index == 0 };
                places.entry(key(id.trim_start_matches("custom."))).or_insert(place);
            }
        }
        Self(places)
    }

    pub fn place(&self, id: &str) -> usize {
        self.0.get(&key(id)).map_or(usize::MAX, |place| place.order)
    }

    pub fn shows(&self, id: &str) -> bool {
        self.0.is_empty() || self.0.contains_key(&key(id))
    }

    pub fn starts_page(&self, id: &str) -> bool {
        self.0.get(&key(id)).is_some_and(|place| place.starts_page)
    }
}

fn key(id: &str) -> String {
    id.trim().to_lowercase()
}

fn ids(value: &Value) -> Vec<String> {
    match value {
        Value::Array(values) => values.iter().flat_map(ids).collect(),
        value => value.as_str().map(String::from).into_iter().collect(),
    }
}
