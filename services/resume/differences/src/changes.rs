//! Differences as a list for a person to read.

use document::Document;
use serde::Serialize;
use utoipa::ToSchema;

use crate::flat::{Flat, Key, Node};
use crate::{Differences, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ResumeChangeKind)]
pub enum Kind {
    Changed,
    Hidden,
    Shown,
    Added,
    Removed,
    Moved,
    Reordered,
    /// Prose that a translation still takes from its main resume.
    Untranslated,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ResumeChange)]
pub struct Change {
    /// Such as `items:w1/title`, `bullets:b1/` or `resume/basics.name`.
    pub id: String,
    pub kind: Kind,
    /// The names of the section, item and role that it is in.
    pub place: Vec<String>,
    /// Empty if it is about a whole entry.
    pub field: String,
    /// Plain text, like `after`. The two are equal if only formatting or the photo changed.
    pub before: String,
    pub after: String,
    /// In a copy: what the main resume said when this was written, if it has changed since.
    #[schema(required)]
    pub outdated_source: Option<String>,
}

impl Change {
    pub(crate) fn new(kind: Kind, flat: &Flat, key: &str, field: &str, texts: [String; 2]) -> Self {
        let [before, after] = if field.ends_with("jpeg") { Default::default() } else { texts };
        let (id, place) = (format!("{key}/{field}"), words::place(flat, key));
        Self { id, kind, place, field: field.into(), before, after, outdated_source: None }
    }
}

/// What turns `before` into `after`, in reading order, with the removals last.
pub fn changes(before: &Document, after: &Document) -> serde_json::Result<Vec<Change>> {
    Ok(list(&Flat::of(before)?, &Flat::of(after)?))
}

pub fn list(before: &Flat, after: &Flat) -> Vec<Change> {
    let found = Differences::of(before, after);
    // An entry that comes or goes with its parent is listed as part of it.
    let parent_is_in =
        |flat: &Flat, node: &Node| node.parent.as_ref().is_some_and(|it| flat.get(it).is_some());
    let mut changes = Vec::new();
    for (key, node) in after.iter() {
        if before.get(key).is_some() {
            changes.extend(of_entry(&found, before, after, key, node));
        } else if parent_is_in(before, node) {
            let texts = [String::new(), words::contents(after, key)];
            changes.push(Change::new(Kind::Added, after, key, "", texts));
        }
    }
    for (key, node) in before.iter() {
        if found.removed.contains(key) && parent_is_in(after, node) {
            let texts = [words::contents(before, key), String::new()];
            changes.push(Change::new(Kind::Removed, before, key, "", texts));
        }
    }
    changes
}

fn of_entry(
    found: &Differences,
    before: &Flat,
    after: &Flat,
    key: &Key,
    node: &Node,
) -> Vec<Change> {
    let change = |kind, field, texts| Change::new(kind, after, key, field, texts);
    let sides = [before, after];
    let names = || sides.map(|flat| words::name(flat, key));
    let mut changes =
        Vec::from_iter(found.moved.contains(key).then(|| change(Kind::Moved, "", names())));
    for (field, value) in
        node.fields.iter().filter(|(name, value)| before.field(key, name) != *value)
    {
        changes.push(match (field.as_str(), value.as_bool()) {
            ("hidden", Some(true)) => change(Kind::Hidden, field, names()),
            ("hidden", _) => change(Kind::Shown, field, names()),
            _ => change(Kind::Changed, field, sides.map(|it| words::text(it.field(key, field)))),
        });
    }
    for (field, _) in found.lists.get(key).into_iter().flatten().filter(|(_, list)| list.reordered)
    {
        let lines = |flat: &Flat| {
            words::join(flat.list(key, field).iter().map(|it| words::name(flat, it)), "\n")
        };
        changes.push(change(Kind::Reordered, field, sides.map(lines)));
    }
    changes
}
