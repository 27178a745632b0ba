//! Formatting, which a run takes from itself, its style, its paragraph's style or the defaults.

use std::collections::HashMap;

use roxmltree::Node;

use super::{attribute, child, value};

/// Real chains of styles are a few long, and a loop must end.
const MAX_BASES: usize = 10;

#[derive(Clone, Copy, Default)]
pub struct Format {
    pub size: Option<f32>,
    pub bold: Option<bool>,
    pub italic: Option<bool>,
    pub hidden: Option<bool>,
    pub listed: Option<bool>,
    pub outline: Option<u8>,
}

#[derive(Default)]
pub struct Styles {
    pub defaults: Format,
    /// Each style's own format, and the style that it is based on.
    by_id: HashMap<String, (Format, Option<String>)>,
}

impl Format {
    /// What a style, paragraph or run sets itself.
    pub fn of(node: Node) -> Self {
        let (run, paragraph) = (child(node, "rPr"), child(node, "pPr"));
        let switch = |name| {
            Some(!matches!(attribute(child(run?, name)?, "val"), Some("0" | "false" | "off")))
        };
        let list = paragraph.and_then(|paragraph| value(child(paragraph, "numPr")?, "numId"));
        Self {
            size: run.and_then(|run| value(run, "sz")?.parse().ok()).map(|half: f32| half / 2.0),
            bold: switch("b"),
            italic: switch("i"),
            hidden: switch("vanish"),
            listed: list.map(|id| id != "0"),
            outline: paragraph.and_then(|paragraph| value(paragraph, "outlineLvl")?.parse().ok()),
        }
    }

    pub fn over(self, base: Self) -> Self {
        Self {
            size: self.size.or(base.size),
            bold: self.bold.or(base.bold),
            italic: self.italic.or(base.italic),
            hidden: self.hidden.or(base.hidden),
            listed: self.listed.or(base.listed),
            outline: self.outline.or(base.outline),
        }
    }
}

impl Styles {
    pub fn of(root: Node) -> Self {
        let style = |node: Node| {
            let base = value(node, "basedOn").map(String::from);
            Some((attribute(node, "styleId")?.to_owned(), (Format::of(node), base)))
        };
        let normal = root.children().find(|&style| {
            attribute(style, "type") == Some("paragraph")
                && attribute(style, "default") == Some("1")
        });
        let defaults = child(root, "docDefaults").and_then(|all| child(all, "rPrDefault"));
        let [normal, defaults] = [normal, defaults].map(|n| n.map(Format::of).unwrap_or_default());
        Self { defaults: normal.over(defaults), by_id: root.children().filter_map(style).collect() }
    }

    /// The format of a paragraph or run, with what its named style gives it.
    pub fn resolve(&self, node: Node) -> Format {
        let id = [("pPr", "pStyle"), ("rPr", "rStyle")]
            .into_iter()
            .find_map(|(properties, style)| value(child(node, properties)?, style));
        let first = id.and_then(|id| self.by_id.get(id));
        std::iter::successors(first, |(_, base)| self.by_id.get(base.as_ref()?))
            .take(MAX_BASES)
            .fold(Format::of(node), |format, (base, _)| format.over(*base))
    }
}
