//! How one resume differs from another, by ids and fields.
//!
//! A linked copy stores only its [`Differences`]. Applied to the main resume that they were taken
//! against, they give the copy back. Applied to a later one, all that the copy left alone follows.

mod changes;
mod flat;
mod resolve;
mod review;
#[cfg(test)]
mod tests;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use document::Document;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use changes::{Change, changes};
use flat::{Flat, Key, Node, ROOT};
pub use review::Decision;

/// These never follow the main resume.
const OWN_FIELDS: [&str; 2] = ["title", "notes"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Differences {
    /// Hiding an entry changes its field `hidden`.
    changed: BTreeMap<Key, BTreeMap<String, Override>>,
    added: BTreeMap<Key, Map<String, Value>>,
    removed: BTreeSet<Key>,
    /// Under another parent than in the main resume.
    moved: BTreeSet<Key>,
    /// The lists that the copy has reordered, or put an entry in.
    lists: BTreeMap<Key, BTreeMap<String, List>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Override {
    value: Value,
    /// What the main resume said when `value` was written or last accepted.
    source: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct List {
    keys: Vec<Key>,
    /// If not, the entries that it shares with the main resume keep to that one's order.
    reordered: bool,
}

impl Differences {
    pub fn between(main: &Document, copy: &Document) -> serde_json::Result<Self> {
        Ok(Self::of(&Flat::of(main)?, &Flat::of(copy)?))
    }

    /// The differences after an edit of the copy. A field that the edit left alone remembers the
    /// source it was written from, so it stays marked if that has changed.
    pub fn edited(&self, main: &Document, copy: &Document) -> serde_json::Result<Self> {
        let mut next = Self::between(main, copy)?;
        for (key, fields) in &mut next.changed {
            for (name, new) in fields {
                if let Some(old) = self.field(key, name).filter(|old| old.value == new.value) {
                    new.source = old.source.clone();
                }
            }
        }
        Ok(next)
    }

    /// Whether the copy wrote anything in or under an entry that `later` has removed.
    pub fn would_lose(&self, later: &Self) -> bool {
        let written = |key| self.changed.contains_key(key) || self.lists.contains_key(key);
        later.removed.iter().any(written)
    }

    pub fn removes_anything(&self) -> bool {
        !self.removed.is_empty()
    }

    pub fn removes_more_than_bullets(&self) -> bool {
        self.removed.iter().any(|key| flat::kind_of(key) != "bullets")
    }

    fn of(main: &Flat, copy: &Flat) -> Self {
        let removed = main.iter().map(|(key, _)| key).filter(|key| copy.get(key).is_none());
        let mut found = Self { removed: removed.cloned().collect(), ..Self::default() };
        for (key, node) in copy.iter() {
            match main.get(key) {
                Some(original) => found.note_fields(key, original, node),
                None => drop(found.added.insert(key.clone(), node.fields.clone())),
            }
            for (name, keys) in &node.lists {
                found.note_list(key, name, main.list(key, name), keys);
            }
        }
        found
    }

    fn note_fields(&mut self, key: &Key, original: &Node, node: &Node) {
        if original.parent != node.parent {
            self.moved.insert(key.clone());
        }
        for (name, value) in &node.fields {
            let source = original.fields.get(name).unwrap_or(&Value::Null);
            if value != source || key == ROOT && OWN_FIELDS.contains(&name.as_str()) {
                let written = Override { value: value.clone(), source: source.clone() };
                self.changed.entry(key.clone()).or_default().insert(name.clone(), written);
            }
        }
    }

    fn note_list(&mut self, key: &Key, name: &str, original: &[Key], keys: &[Key]) {
        let shared: Vec<_> = keys.iter().filter(|key| original.contains(key)).collect();
        let reordered =
            !original.iter().filter(|key| keys.contains(key)).eq(shared.iter().copied());
        if reordered || shared.len() < keys.len() {
            let list = List { keys: keys.to_vec(), reordered };
            self.lists.entry(key.clone()).or_default().insert(name.into(), list);
        }
    }

    fn field(&self, key: &str, name: &str) -> Option<&Override> {
        self.changed.get(key)?.get(name)
    }
}
