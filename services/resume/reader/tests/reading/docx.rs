use std::io::{Cursor, Write};

use document::{Language, SectionKind};
use vitae_reader::{Unreadable, read_docx};
use zip::write::SimpleFileOptions;

use crate::{entries, first_bullets};

fn docx(header: &str, body: &str) -> Vec<u8> {
    let part = |root, xml| format!(r#"<{root} xmlns="urn:w" xmlns:r="urn:r">{xml}</{root}>"#);
    let relation =
        |kind, to| format!(r#"<Relationship Id="{kind}" Type="urn:x/{kind}" Target="{to}"/>"#);
    let related = relation("header", "top.xml")
        + &relation("styles", "styles.xml")
        + r#"<Relationship Id="a" Type="urn:x/hyperlink" Target="https://example.com/" TargetMode="External"/>"#;
    let styles = r#"<style styleId="Big"><rPr><b/><sz val="28"/></rPr></style>
        <style styleId="H"><basedOn val="Big"/></style>
        <style styleId="List"><basedOn val="List"/><pPr><numPr><numId val="1"/></numPr></pPr></style>"#;
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, xml) in [
        ("_rels/.rels", part("Relationships", &*relation("officeDocument", "/word/main.xml"))),
        ("word/_rels/main.xml.rels", part("Relationships", &related)),
        ("word/styles.xml", part("styles", styles)),
        ("word/top.xml", part("hdr", header)),
        ("word/main.xml", part("document", body)),
    ] {
        zip.start_file(path, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn styled(style: &str, text: &str) -> String {
    format!(r#"<p><pPr><pStyle val="{style}"/></pPr><r><t>{text}</t></r></p>"#)
}

fn plain(text: &str) -> String {
    styled("", text)
}

#[test]
fn a_header_a_table_and_a_text_box_are_each_read_once() {
    let skills = format!(
        "<txbxContent>{}{}</txbxContent>",
        styled("H", "Skills"),
        plain("Baking: rye, spelt")
    );
    let body = [
        format!("<p><r><Choice>{skills}</Choice><Fallback>{skills}</Fallback></r></p>"),
        styled("H", "Employment"),
        format!(
            "<tbl><tr><tc>{}</tc><tc>{}{}{}</tc></tr></tbl>",
            plain("Jan 2020 – Mar 2023"),
            plain("Head Baker"),
            plain("Crumb, Tacoma, WA"),
            styled("List", "Opened two shops"),
        ),
        r#"<p><r><t>• Wrote a </t></r><del><r><t>bad </t></r></del><r><rPr><vanish/></rPr><t>secret </t></r>
           <hyperlink r:id="a"><r><t>book</t></r></hyperlink></p>"#
            .into(),
    ];
    let header = styled("Big", "Emeka Brandt") + &plain("Email: emeka@example.com");
    let imported = read_docx(&docx(&header, &body.concat())).unwrap();
    let document = &imported.document;
    assert_eq!(
        [&document.basics.name, &document.basics.email],
        ["Emeka Brandt", "emeka@example.com"]
    );
    assert_eq!(
        entries(document, SectionKind::Work),
        ["Head Baker | Crumb | Tacoma, WA | 2020-01 | 2023-03"]
    );
    assert_eq!(first_bullets(document), ["Opened two shops", "Wrote a book"]);
    assert_eq!(
        document.sections[0].items[0].bullets[1].text.0[1].link.as_deref(),
        Some("https://example.com/")
    );
    assert_eq!(document.sections[1].items[0].keywords, ["rye", "spelt"]);
    assert_eq!((document.sections.len(), imported.warnings.len()), (2, 0));
}

#[test]
fn a_chinese_resume_lands_in_its_fields() {
    let body = [
        plain("姓名：沈雨桐 电话：138-0000-0000 性别：女"),
        styled("H", "教育背景"),
        plain("2012.09-2016.06 东湖大学 统计学 本科"),
        styled("H", "工作经历"),
        plain("2016年7月至今 白鹭数据有限公司 数据分析师"),
    ];
    let imported = read_docx(&docx("", &body.concat())).unwrap();
    let document = &imported.document;
    assert_eq!(document.language, Language::Zh);
    assert_eq!([&document.basics.name, &document.basics.phone], ["沈雨桐", "138-0000-0000"]);
    assert_eq!(
        entries(document, SectionKind::Education),
        ["本科 | 东湖大学 |  | 2012-09 | 2016-06"]
    );
    assert_eq!(
        entries(document, SectionKind::Work),
        ["数据分析师 | 白鹭数据有限公司 |  | 2016-07 | present"]
    );
    assert_eq!(imported.warnings[0].subject, "性别：女");
}

#[test]
fn no_word_is_lost_however_the_lines_are_arranged() {
    let headings =
        ["Experience", "Education", "Skills", "Languages", "Awards", "Contact", "Summary"];
    let shapes = [
        "#",
        "#, #",
        "#: #",
        "# | # | # | #",
        "# 2019 - 2021 #",
        "#\t#\t#",
        "• #",
        "# (#)",
        "# at #, #",
        "#@example.com #",
        "#.example.com",
        "BSc in #",
        "# University, #",
    ];
    let mut seed = 7_usize;
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        (seed >> 8) % bound
    };
    for _ in 0..100 {
        let (mut body, mut words) = (String::new(), Vec::new());
        for _ in 0..14 {
            if below(4) == 0 {
                body += &styled("H", headings[below(headings.len())]);
            }
            let mut line = shapes[below(shapes.len())].to_owned();
            while line.contains('#') {
                words.push(format!(
                    "Wo{}{}d",
                    (b'a' + words.len() as u8 / 26) as char,
                    (b'a' + words.len() as u8 % 26) as char
                ));
                line = line.replacen('#', &words[words.len() - 1], 1);
            }
            body += &styled(["", "", "Big", "List"][below(4)], &line);
        }
        let kept = serde_json::to_string(&read_docx(&docx("", &body)).unwrap().document).unwrap();
        assert_eq!(words.iter().find(|word| !kept.contains(*word)), None, "{body}");
    }
}

#[test]
fn each_refusal_names_its_cause() {
    let refusal = |body: &str| read_docx(&docx("", body)).unwrap_err();
    assert_eq!(refusal("<p/>"), Unreadable::NoText);
    assert_eq!(refusal(&" ".repeat(21 << 20)), Unreadable::UnpacksTooLarge);
    assert_eq!(refusal(&("<tbl>".repeat(101) + &"</tbl>".repeat(101))), Unreadable::TooDeep);
    assert_eq!(refusal(&plain(&"x".repeat(200_001))), Unreadable::TooMuchText);
    assert!(matches!(refusal(&plain(&"x".repeat(10_001))), Unreadable::PastLimits(_)));
    assert!(matches!(refusal("<p>"), Unreadable::Damaged(_)));
    assert!(matches!(read_docx(&docx("", "")[..300]), Err(Unreadable::Damaged(_))));
    assert_eq!(read_docx(b"\xd0\xcf\x11\xe0").unwrap_err(), Unreadable::OldOrEncrypted);
}
