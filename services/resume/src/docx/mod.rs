//! The printed resume as a Word document: one column, with real headings, lists and links.

mod body;

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::sheet::Sheet;
use body::{Body, escape};
use document::{Document, Font, Jpeg, Language, Paper};

/// Lengths are in twentieths of a point.
const MARGIN: u32 = 1020;
/// 3 cm, in the units of a drawing.
const PHOTO_SIDE: u64 = 1_080_000;

pub fn export(document: &Document) -> anyhow::Result<Vec<u8>> {
    let sheet = Sheet::of(document);
    let photo = document
        .printed()
        .basics
        .photo
        .map(|photo| photo.open())
        .transpose()
        .map_err(anyhow::Error::msg)?;
    let (width, height) = match sheet.paper {
        Paper::A4 => (11906, 16838),
        Paper::Letter => (12240, 15840),
    };
    let margin = MARGIN * u32::from(sheet.margin_percent) / 100;
    let Body { xml, links, .. } =
        Body::of(&sheet, &photo.iter().map(|jpeg| drawing(jpeg, &sheet)).collect::<String>());
    let links = links.iter().enumerate().map(|(n, target)| {
        format!(include_str!("parts/link.xml"), id = n, target = escape(target))
    });
    let links: String =
        links.chain(photo.as_ref().map(|_| include_str!("parts/photo-link.xml").into())).collect();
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
                margin = margin
            ),
        ),
        (
            "word/_rels/document.xml.rels",
            format!(include_str!("parts/document-rels.xml"), links = links),
        ),
        ("word/styles.xml", styles(&sheet, width - 2 * margin)?),
        ("word/numbering.xml", include_str!("parts/numbering.xml").into()),
        ("word/settings.xml", include_str!("parts/settings.xml").into()),
    ];
    let parts = parts.map(|(name, xml)| (name, xml.into_bytes()));
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in
        parts.into_iter().chain(photo.map(|jpeg| ("word/media/photo.jpg", jpeg.bytes)))
    {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(&content)?;
    }
    Ok(archive.finish()?.into_inner())
}

fn drawing(jpeg: &Jpeg, sheet: &Sheet) -> String {
    let scaled = |side| PHOTO_SIDE * u64::from(side) / u64::from(jpeg.width.max(jpeg.height));
    let description = escape(sheet.photo_description);
    format!(
        include_str!("parts/photo.xml"),
        width = scaled(jpeg.width),
        height = scaled(jpeg.height),
        description = description
    )
}

/// It names fonts that come with Word, as the file embeds none.
fn styles(sheet: &Sheet, text_width: u32) -> serde_json::Result<String> {
    let (east_asian_font, east_asian) = match sheet.language {
        Language::Ja => ("Yu Gothic", "ja-JP"),
        Language::Ko => ("Malgun Gothic", "ko-KR"),
        _ => ("Microsoft YaHei", "zh-CN"),
    };
    // The code comes quoted.
    let code = serde_json::to_string(&sheet.language)?;
    let own_language = match sheet.language {
        language if language.is_rtl() => format!(r#"w:val="en" w:bidi={code}"#),
        language if language.is_east_asian() => r#"w:val="en""#.into(),
        _ => format!("w:val={code}"),
    };
    Ok(format!(
        include_str!("parts/styles.xml"),
        accent = sheet.accent.trim_start_matches('#'),
        text_width = text_width,
        font = match sheet.font {
            Font::SourceSerif => "Cambria",
            Font::Garamond => "Garamond",
            _ => "Calibri",
        },
        east_asian_font = east_asian_font,
        languages = format_args!(r#"{own_language} w:eastAsia="{east_asian}""#),
        direction = if sheet.rtl { "<w:bidi/>" } else { "" },
        half_points = (21 * u32::from(sheet.text_percent) + 50) / 100,
        gap = 30 * u32::from(sheet.spacing_percent) / 100,
    ))
}

#[cfg(test)]
mod tests {
    use std::io::read_to_string;

    use super::*;
    use crate::example::example;

    #[test]
    fn every_part_is_well_formed_and_typed_text_stays_text() {
        let typed = "</w:t> R&D \"List<String>\" {x}";
        let mut document = example(Language::Zh).unwrap();
        document.basics.name = format!("{typed}\u{1}\u{ffff}");
        document.basics.url = "https://example.com/?a=1&b=2".into();
        document.sections[0].items[1].hidden = true;
        let file = export(&document).unwrap();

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
        assert!(
            texts.contains(&"工作经历") && texts.concat().contains("2021年5月 – 至今"),
            "{texts:?}"
        );
        assert!(!body.contains("松果"));
        assert_eq!(body.matches("\"ListBullet\"").count(), 6);
        assert!(part("word/_rels/document.xml.rels").contains("https://example.com/?a=1&amp;b=2"));
    }

    #[test]
    fn roles_are_subheadings_and_a_letter_has_its_own_page() {
        let document = serde_json::json!({"basics": {"name": "Ada"}, "sections": [
            {"id": "l", "kind": "letter", "items": [{"id": "l1", "summary": [{"text": "Dear team"}]}]},
            {"id": "w", "kind": "work", "items": [{"id": "w1", "organization": "Mill", "roles": [{"id": "r", "title": "Lead"}]}]},
        ]});
        let file = export(&serde_json::from_value(document).unwrap()).unwrap();
        let body = read_to_string(
            zip::ZipArchive::new(Cursor::new(file)).unwrap().by_name("word/document.xml").unwrap(),
        )
        .unwrap();
        let (letter, resume) = body.split_once("<w:pageBreakBefore/>").unwrap();
        assert!(letter.contains("Ada") && letter.contains("Dear team") && !letter.contains("Mill"));
        assert!(
            resume
                .split_once("Heading3")
                .is_some_and(|(employer, role)| employer.contains("Mill") && role.contains("Lead"))
        );
    }
}
