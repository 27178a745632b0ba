//! A main resume and a copy's differences make the copy's document.

use std::collections::{BTreeSet, HashSet};

use document::Document;
use serde_json::{Value, json};

use crate::Differences;
use crate::flat::{Flat, Key, ROOT};

impl Differences {
    pub fn apply(&self, main: &Document) -> serde_json::Result<Document> {
        let json = self.build(&Flat::of(main)?, ROOT, &mut HashSet::new());
        Flat::document(json.unwrap_or_default())
    }

    /// `None` for an entry that the main resume no longer has.
    fn build(&self, main: &Flat, key: &str, ids: &mut HashSet<String>) -> Option<Value> {
        let original = main.get(key);
        let mut json = json!({});
        if let Some((kind, id)) = key.split_once(':') {
            // The two resumes may have each given one id to entries of different kinds.
            json["id"] =
                if ids.insert(id.into()) { id.into() } else { format!("{kind}-{id:.50}").into() };
        }
        for (name, value) in self.added.get(key).or(original.map(|node| &node.fields))? {
            *at(&mut json, name) = self.field(key, name).map_or(value, |own| &own.value).clone();
        }
        let inherited = original.into_iter().flat_map(|node| node.lists.keys());
        let own = self.lists.get(key).into_iter().flat_map(|lists| lists.keys());
        for name in inherited.chain(own).collect::<BTreeSet<_>>() {
            let children = self.children(main, key, name);
            *at(&mut json, name) =
                children.into_iter().filter_map(|child| self.build(main, child, ids)).collect();
        }
        Some(json)
    }

    fn children<'a>(&'a self, main: &'a Flat, key: &str, name: &str) -> Vec<&'a Key> {
        let is_placed = |key: &Key| self.added.contains_key(key) || self.moved.contains(key);
        let follows = |key: &&Key| !self.removed.contains(*key) && !is_placed(key);
        let inherited: Vec<_> = main.list(key, name).iter().filter(follows).collect();
        let Some(list) = self.lists.get(key).and_then(|lists| lists.get(name)) else {
            return inherited;
        };
        let own =
            list.keys.iter().filter(|key| is_placed(key) || inherited.contains(key)).collect();
        if list.reordered { weave(own, inherited) } else { weave(inherited, own) }
    }
}

/// Adds to `ordered` what only `others` has, each after the entry that it follows there.
fn weave<'a>(mut ordered: Vec<&'a Key>, others: Vec<&'a Key>) -> Vec<&'a Key> {
    let mut next = 0;
    for key in others {
        match ordered.iter().position(|placed| *placed == key) {
            Some(index) => next = index,
            None => ordered.insert(next, key),
        }
        next += 1;
    }
    ordered
}

fn at<'a>(json: &'a mut Value, path: &str) -> &'a mut Value {
    path.split('.').fold(json, |json, name| &mut json[name])
}
