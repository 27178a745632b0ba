//! A document as a table of entries, each with its own fields and the keys of its children.
//!
//! It is taken from the document's JSON, so a field added to the format needs nothing here.

use std::collections::{BTreeMap, HashMap};

use document::Document;
use serde_json::{Map, Value, json};

/// The name of the list that an entry is in, and its id: `items:w1`.
pub type Key = String;

pub const ROOT: &str = "resume";
const LISTS: [&str; 5] = ["sections", "profiles", "items", "roles", "bullets"];

#[derive(Default)]
pub struct Node {
    pub parent: Option<Key>,
    /// By dotted path, such as `basics.location.city`. So are `lists`.
    pub fields: Map<String, Value>,
    pub lists: BTreeMap<String, Vec<Key>>,
}

#[derive(Default)]
pub struct Flat {
    nodes: HashMap<Key, Node>,
    reading_order: Vec<Key>,
}

pub fn kind_of(key: &str) -> &str {
    key.split_once(':').map_or(key, |(kind, _)| kind)
}

impl Flat {
    pub fn of(document: &Document) -> serde_json::Result<Self> {
        let mut json = serde_json::to_value(document)?;
        // A version means nothing without its template, so the two change as one field.
        json["design"]["template"] =
            json!([document.design.template, json["design"]["template_version"].take()]);
        // Hiding the photo must not make a copy of it, so its two fields always exist.
        json["basics"]["photo"] =
            serde_json::to_value(document.basics.photo.clone().unwrap_or_default())?;
        let mut flat = Self::default();
        flat.add(ROOT.into(), None, json);
        Ok(flat)
    }

    /// Undoes what [`Flat::of`] does to the JSON.
    pub fn document(mut json: Value) -> serde_json::Result<Document> {
        let template = json["design"]["template"].take();
        json["design"]["template"] = template[0].clone();
        json["design"]["template_version"] = template[1].clone();
        let mut document: Document = serde_json::from_value(json)?;
        document.basics.photo.take_if(|photo| photo.jpeg.is_empty());
        Ok(document)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.nodes.get(key)
    }

    pub fn field(&self, key: &str, name: &str) -> &Value {
        self.get(key).and_then(|node| node.fields.get(name)).unwrap_or(&Value::Null)
    }

    pub fn list(&self, key: &str, name: &str) -> &[Key] {
        self.get(key).and_then(|node| node.lists.get(name)).map_or(&[], Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Key, &Node)> {
        self.reading_order.iter().filter_map(|key| self.nodes.get_key_value(key))
    }

    /// An entry and all that is under it.
    pub fn family<'a>(&'a self, key: &'a str) -> Vec<&'a str> {
        let children = self.get(key).into_iter().flat_map(|node| node.lists.values().flatten());
        [key].into_iter().chain(children.flat_map(|child| self.family(child))).collect()
    }

    fn add(&mut self, key: Key, parent: Option<Key>, json: Value) {
        let mut node = Node { parent, ..Node::default() };
        self.reading_order.push(key.clone());
        self.fill(&key, &mut node, "", json);
        self.nodes.insert(key, node);
    }

    fn fill(&mut self, key: &Key, node: &mut Node, prefix: &str, json: Value) {
        let Value::Object(members) = json else { return };
        for (name, value) in members.into_iter().filter(|(name, _)| name != "id") {
            let path = format!("{prefix}{name}");
            match value {
                Value::Array(entries) if LISTS.contains(&name.as_str()) => {
                    let list = node.lists.entry(path).or_default();
                    for entry in entries {
                        let child = format!("{name}:{}", entry["id"].as_str().unwrap_or_default());
                        list.push(child.clone());
                        self.add(child, Some(key.clone()), entry);
                    }
                }
                Value::Object(_) => self.fill(key, node, &format!("{path}."), value),
                _ => drop(node.fields.insert(path, value)),
            }
        }
    }
}
