//! A DOCX is a ZIP of XML parts. Its paragraphs become lines.

mod body;
mod package;
mod styles;

use std::collections::HashMap;

use roxmltree::Node;

use crate::line::Text;
use crate::{MAX_CHARACTERS, Unreadable};
use body::Body;
use package::{Package, parse};
use styles::Styles;

pub fn read(bytes: &[u8]) -> Result<Text, Unreadable> {
    let mut package = Package::open(bytes)?;
    let missing = || Unreadable::Damaged("it holds no Word document".into());
    let roots = package.relations("")?;
    let main = roots.iter().find(|part| part.kind == "officeDocument").ok_or_else(missing)?;
    let relations = package.relations(&main.target)?;
    let of_kind = |kind| relations.iter().filter(move |part| part.kind == kind);

    let mut styles = Styles::default();
    if let Some(part) = of_kind("styles").next()
        && let Some(xml) = package.part(&part.target)?
    {
        styles = Styles::of(parse(&xml)?.root_element());
    }

    let mut text = Text { flows: Vec::new(), page_width: None, unmapped: 0 };
    let notes = ["footer", "footnotes", "endnotes"].into_iter().flat_map(of_kind);
    let mut seen = Vec::new();
    for part in of_kind("header").chain([main]).chain(notes) {
        let xml = package.part(&part.target)?.ok_or_else(missing)?;
        let xml = parse(&xml)?;
        let links = package.relations(&part.target)?.into_iter();
        let links: HashMap<_, _> = links.map(|link| (link.id, link.target)).collect();
        let flows = Body::new(&styles, &links).flows(xml.root_element());
        // First, odd and even pages often have the same header.
        let words: String = flows.iter().flatten().map(|line| line.text()).collect();
        if !seen.contains(&words) {
            text.flows.extend(flows);
            seen.push(words);
        }
        let paper = xml.descendants().find(|node| node.tag_name().name() == "pgSz");
        let twips = paper.and_then(|paper| attribute(paper, "w")?.parse::<f32>().ok());
        text.page_width = twips.map(|twips| twips / 20.0).or(text.page_width);
    }
    match seen.iter().map(|words| words.chars().count()).sum() {
        0 => Err(Unreadable::NoText),
        1..=MAX_CHARACTERS => Ok(text),
        _ => Err(Unreadable::TooMuchText),
    }
}

// Names are matched without their namespace, which differs between strict and transitional files.
fn child<'a, 'x>(node: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    node.children().find(|child| child.tag_name().name() == name)
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|found| found.value())
}

fn value<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    attribute(child(node, name)?, "val")
}
