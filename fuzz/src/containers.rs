//! Valid files around fuzzed content. A mutated ZIP would seldom get past its checksums.

use std::io::{Cursor, Write};

use serde_json::json;
use zip::write::SimpleFileOptions;

/// The text as Reactive Resume's HTML, and as RenderCV's Markdown.
pub fn markup(text: &str) -> [Vec<u8>; 2] {
    let item = json!({"company": text, "summary": text, "period": text});
    [
        json!({"basics": {"name": "A"}, "sections": {"experience": {"items": [item]}}}),
        json!({"cv": {"sections": {"notes": [text], "work": [item]}}}),
    ]
    .map(|file| file.to_string().into())
}

/// A line such as `#Skills` begins each file.
pub fn linkedin(text: &str) -> Vec<u8> {
    let files = text.split('#').filter_map(|file| file.split_once('\n'));
    zip(files.map(|(name, rows)| (format!("{name}.csv"), rows)))
}

/// The XML is both the document and its styles.
pub fn docx(xml: &str) -> Vec<u8> {
    let package = r#"<R><R Id="d" Type="officeDocument" Target="word/d.xml"/></R>"#;
    let related = r#"<R><R Id="s" Type="styles" Target="d.xml"/>
        <R Id="a" Type="hyperlink" Target="https://example.org/" TargetMode="External"/></R>"#;
    let parts = [("_rels/.rels", package), ("word/_rels/d.xml.rels", related), ("word/d.xml", xml)];
    zip(parts.map(|(path, xml)| (path.into(), xml)))
}

/// A paragraph for each line. `#` begins a heading, `^` switches bold, and `_` switches a link.
pub fn paragraphs(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let text = text.replace(|c: char| c < ' ' && c != '\t' && c != '\n', "");
    let mut xml = String::from("<document>");
    for line in text.lines() {
        let (size, line) = line.strip_prefix('#').map_or((20, line), |heading| (32, heading));
        xml += "<p>";
        for (run, bold) in line.split('^').zip([0, 1].iter().cycle()) {
            for (words, link) in run.split('_').zip(["", "a"].iter().cycle()) {
                let format = format!(r#"<rPr><sz val="{size}"/><b val="{bold}"/></rPr>"#);
                xml +=
                    &format!(r#"<hyperlink id="{link}"><r>{format}<t>{words}</t></r></hyperlink>"#);
            }
        }
        xml += "</p>";
    }
    xml + "</document>"
}

/// The drawing instructions in place of those of the seed's pages.
pub fn pdf(content: &[u8]) -> Vec<u8> {
    let seed = include_str!("../seeds/pdf_file/two-pages.pdf");
    let (objects, trailer) = seed.split_once("9 0 obj").expect("the seed has its content last");
    let trailer = &trailer[trailer.find("endstream").expect("the content is a stream")..];
    let start = format!("{objects}9 0 obj\n<</Length {}>>\nstream\n", content.len());
    [start.as_bytes(), content, b"\n", trailer.as_bytes()].concat()
}

fn zip<'a>(files: impl IntoIterator<Item = (String, &'a str)>) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        // A name that comes twice is refused.
        if path.len() < 100 && zip.start_file(path, options).is_ok() {
            zip.write_all(content.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}
