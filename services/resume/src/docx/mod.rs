//! The printed resume as a Word document: one column, with real headings, lists and links.

mod body;

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use crate::sheet::Sheet;
use body::{Body, escape};
use document::Paper;

/// Lengths are in twentieths of a point.
const MARGIN: u32 = 1020;

pub fn export(sheet: &Sheet) -> ZipResult<Vec<u8>> {
    let (width, height) = match sheet.paper {
        Paper::A4 => (11906, 16838),
        Paper::Letter => (12240, 15840),
    };
    let Body { xml, links } = Body::of(sheet);
    let links = links.iter().enumerate().map(|(n, target)| {
        format!(include_str!("parts/link.xml"), id = n, target = escape(target))
    });
    let parts = [
        ("[Content_Types].xml", include_str!("parts/content-types.xml").into()),
        ("_rels/.rels", include_str!("parts/package-rels.xml").into()),
        (
            "docProps/core.xml",
            format!(
                include_str!("parts/core.xml"),
                title = escape(&sheet.title),
                author = escape(&sheet.author)
            ),
        ),
        (
            "word/document.xml",
            format!(
                include_str!("parts/document.xml"),
                body = xml,
                width = width,
                height = height,
                margin = MARGIN
            ),
        ),
        (
            "word/_rels/document.xml.rels",
            format!(include_str!("parts/document-rels.xml"), links = links.collect::<String>()),
        ),
        (
            "word/styles.xml",
            format!(
                include_str!("parts/styles.xml"),
                accent = sheet.accent.trim_start_matches('#'),
                text_width = width - 2 * MARGIN,
            ),
        ),
        ("word/numbering.xml", include_str!("parts/numbering.xml").into()),
        ("word/settings.xml", include_str!("parts/settings.xml").into()),
    ];
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(content.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use std::io::read_to_string;

    use super::*;
    use crate::example::example;
    use document::Language;

    #[test]
    fn every_part_is_well_formed_and_typed_text_stays_text() {
        let typed = "</w:t> R&D \"List<String>\" {x}";
        let mut document = example(Language::Zh).unwrap();
        document.basics.name = format!("{typed}\u{1}\u{ffff}");
        document.basics.url = "https://example.com/?a=1&b=2".into();
        document.sections[0].items[1].hidden = true;
        let file = export(&Sheet::of(&document)).unwrap();

        let mut archive = zip::ZipArchive::new(Cursor::new(file)).unwrap();
        for index in 0..archive.len() {
            roxmltree::Document::parse(&read_to_string(archive.by_index(index).unwrap()).unwrap())
                .unwrap();
        }
        let mut part = |name| read_to_string(archive.by_name(name).unwrap()).unwrap();
        let body = part("word/document.xml");
        let parsed = roxmltree::Document::parse(&body).unwrap();
        let texts: Vec<_> =
            parsed.descendants().filter(|n| n.has_tag_name("t")).flat_map(|n| n.text()).collect();
        assert_eq!(texts[0], typed);
        assert!(texts.contains(&"工作经历") && texts.contains(&"2021年5月 – 至今"), "{texts:?}");
        assert!(!body.contains("松果"));
        assert_eq!(body.matches("\"ListBullet\"").count(), 6);
        assert!(part("word/_rels/document.xml.rels").contains("https://example.com/?a=1&amp;b=2"));
    }
}
