//! A copy's differences as its owner sees them, and decides on them one by one.

use document::Document;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::changes::{self, Change, Kind};
use crate::flat::{Flat, ROOT};
use crate::{Differences, OWN_FIELDS, words};

const PROSE: [&str; 7] =
    ["basics.headline", "basics.summary", "title", "detail", "summary", "text", "keywords"];

#[derive(Clone, Copy, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ResumeDecision)]
pub enum Decision {
    /// The copy's text is still right for what the main resume now says.
    Accept,
    /// Follow the main resume again.
    Revert,
}

impl Differences {
    pub fn review(&self, main: &Document) -> serde_json::Result<Vec<Change>> {
        let copy = self.apply(main)?;
        let is_translation = copy.language != main.language;
        let (main, copy) = (Flat::of(main)?, Flat::of(&copy)?);
        let mut listed = changes::list(&main, &copy);
        listed.retain_mut(|change| {
            let (key, field) = address(&change.id);
            let own = self.field(key, field).filter(|_| !field.ends_with("jpeg"));
            let outdated = own.filter(|own| own.source != *main.field(key, field));
            change.outdated_source = outdated.map(|own| words::text(&own.source));
            key != ROOT || !(OWN_FIELDS.contains(&field) || field == "language")
        });
        for (key, node) in copy.iter().filter(|_| is_translation) {
            for field in PROSE.into_iter().filter(|field| self.field(key, field).is_none()) {
                let text = node.fields.get(field).map(words::text).unwrap_or_default();
                if !text.trim().is_empty() && !self.added.contains_key(key) {
                    listed.push(Change::new(
                        Kind::Untranslated,
                        &copy,
                        key,
                        field,
                        [text.clone(), text],
                    ));
                }
            }
        }
        Ok(listed)
    }

    /// False if [`Differences::review`] lists no such difference.
    pub fn decide(
        &mut self,
        main: &Document,
        id: &str,
        decision: Decision,
    ) -> serde_json::Result<bool> {
        let Some(change) = self.review(main)?.into_iter().find(|change| change.id == id) else {
            return Ok(false);
        };
        let (main, (key, field)) = (Flat::of(main)?, address(id));
        let fields = self.changed.get_mut(key);
        match (decision, change.kind) {
            (_, Kind::Untranslated) => return Ok(false),
            (Decision::Accept, _) => {
                if let Some(own) = fields.and_then(|fields| fields.get_mut(field)) {
                    own.source = main.field(key, field).clone();
                }
            }
            (Decision::Revert, Kind::Changed | Kind::Hidden | Kind::Shown) => {
                fields.and_then(|fields| fields.remove(field));
            }
            (Decision::Revert, Kind::Reordered) => {
                if let Some(list) = self.lists.get_mut(key).and_then(|lists| lists.get_mut(field)) {
                    list.reordered = false;
                }
            }
            (Decision::Revert, Kind::Added) => drop(self.added.remove(key)),
            (Decision::Revert, Kind::Moved) => drop(self.moved.remove(key)),
            (Decision::Revert, Kind::Removed) => {
                let family = main.family(key);
                self.removed.retain(|key| !family.contains(&key.as_str()));
            }
        }
        Ok(true)
    }
}

fn address(id: &str) -> (&str, &str) {
    id.split_once('/').unwrap_or((id, ""))
}
