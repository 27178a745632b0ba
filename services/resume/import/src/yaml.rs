//! YAML as JSON values, within the limits.
//!
//! It is built from the parser's events so that every scalar stays as it was typed. As numbers,
//! `2021.10` would be January, `3.80` would lose a digit and `+4755501234` its plus.

use std::collections::{HashMap, HashSet};

use granit_parser::{Event, Parser, ScalarStyle};
use serde_json::{Map, Value};

use crate::{MAX_DEPTH, MAX_TEXT_BYTES, Size, Unreadable};

/// Stands in for `*` during parsing. It is the last character for private use.
const STAR: &str = "\u{10fffd}";

pub fn parse(text: &str) -> Result<Map<String, Value>, Unreadable> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Unreadable::TooLarge { limit: MAX_TEXT_BYTES });
    }
    // A web page or word processor may have put a no-break space after a key.
    let text = hide_stars(&text.replace(":\u{a0}", ": "));
    let mut builder = Builder::default();
    for event in Parser::new_from_str(&text) {
        let (event, span) = event
            .map_err(|error| at_line(&error.info().replace(STAR, "*"), error.marker().line()))?;
        builder.take(event).map_err(|fault| at_line(&fault, span.start.line()))?;
    }
    match builder.root {
        Some(Value::Object(root)) => Ok(root),
        _ => Err(Unreadable::Yaml("it is not a mapping with the key `cv`".into())),
    }
}

fn at_line(fault: &str, line: usize) -> Unreadable {
    Unreadable::Yaml(format!("{fault} at line {line}"))
}

/// RenderCV lets unquoted text start with Markdown's `*`, so one is an alias only before the name
/// of an anchor.
fn hide_stars(text: &str) -> String {
    fn name(after: &str) -> &str {
        after.split(|c: char| c.is_whitespace() || ",[]{}".contains(c)).next().unwrap_or_default()
    }
    let anchors: HashSet<_> = text.split('&').skip(1).map(name).filter(|n| !n.is_empty()).collect();
    let mut parts = text.split('*');
    let mut hidden = String::from(parts.next().unwrap_or_default());
    hidden.extend(
        parts.flat_map(|part| [if anchors.contains(name(part)) { "*" } else { STAR }, part]),
    );
    hidden
}

#[derive(Default)]
struct Builder {
    open: Vec<Open>,
    anchors: HashMap<usize, (Value, Size)>,
    size: Size,
    root: Option<Value>,
}

/// A list or mapping whose end has not come yet.
struct Open {
    value: Value,
    key: Option<String>,
    anchor_id: usize,
    size_before: Size,
}

impl Builder {
    fn take(&mut self, event: Event) -> Result<(), String> {
        let size_before = self.size;
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                self.size.add(1, value.len())?;
                let is_null = matches!(style, ScalarStyle::Plain { .. })
                    && matches!(&*value, "" | "~" | "null" | "Null" | "NULL");
                let value = if is_null { Value::Null } else { value.replace(STAR, "*").into() };
                self.close(Open { value, key: None, anchor_id, size_before })
            }
            Event::Alias { anchor_id, .. } => {
                let (value, size) = self.anchors.get(&anchor_id).ok_or("an alias holds itself")?;
                self.size.add(size.values, size.text_bytes)?;
                within_depth(self.open.len() + depth(value))?;
                self.place(value.clone())
            }
            Event::SequenceStart { anchor_id, .. } => {
                self.start(Value::Array(Vec::new()), anchor_id)
            }
            Event::MappingStart { anchor_id, .. } => self.start(Map::new().into(), anchor_id),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                self.open.pop().map_or(Ok(()), |open| self.close(open))
            }
            _ => Ok(()),
        }
    }

    fn start(&mut self, value: Value, anchor_id: usize) -> Result<(), String> {
        self.open.push(Open { value, key: None, anchor_id, size_before: self.size });
        within_depth(self.open.len())?;
        self.size.add(1, 0)
    }

    fn close(
        &mut self,
        Open { mut value, anchor_id, size_before, .. }: Open,
    ) -> Result<(), String> {
        if let Value::Object(mapping) = &mut value {
            merge(mapping);
        }
        if anchor_id != 0 {
            let values = self.size.values - size_before.values;
            let text_bytes = self.size.text_bytes - size_before.text_bytes;
            // The copy that is kept for aliases counts too.
            self.size.add(values, text_bytes)?;
            self.anchors.insert(anchor_id, (value.clone(), Size { values, text_bytes }));
        }
        self.place(value)
    }

    fn place(&mut self, value: Value) -> Result<(), String> {
        match self.open.last_mut() {
            Some(Open { value: Value::Array(list), .. }) => list.push(value),
            Some(Open { value: Value::Object(mapping), key, .. }) => match key.take() {
                Some(key) if mapping.contains_key(&key) => {
                    return Err(format!("the key `{key:.64}` appears twice"));
                }
                Some(key) => drop(mapping.insert(key, value)),
                None => *key = Some(value.as_str().ok_or("a key is not text")?.into()),
            },
            _ if value.is_null() => {}
            _ if self.root.is_some() => return Err("a second document ends".into()),
            _ => self.root = Some(value),
        }
        Ok(())
    }
}

/// `<<: *defaults` adds the keys that the mapping lacks.
fn merge(mapping: &mut Map<String, Value>) {
    let sources = match mapping.get("<<") {
        Some(source @ Value::Object(_)) => vec![source.clone()],
        Some(Value::Array(sources)) if sources.iter().all(Value::is_object) => sources.clone(),
        _ => return,
    };
    mapping.shift_remove("<<");
    for (key, value) in sources.iter().filter_map(Value::as_object).flatten() {
        mapping.entry(key).or_insert_with(|| value.clone());
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(list) => 1 + list.iter().map(depth).max().unwrap_or(0),
        Value::Object(mapping) => 1 + mapping.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn within_depth(depth: usize) -> Result<(), String> {
    if depth > MAX_DEPTH { Err(format!("it is nested more than {MAX_DEPTH} deep")) } else { Ok(()) }
}
