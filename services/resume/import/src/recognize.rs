//! A file's kind, from its bytes alone: names and content types are often wrong.

use std::io::Cursor;

use serde_json::{Map, Value};
use zip::ZipArchive;

use crate::object::Object;
use crate::{Format, Imported, MAX_FILE_BYTES, Unreadable};
use crate::{json, linkedin, own, reactive, rendercv, yaml};

#[derive(Debug)]
pub enum Recognized {
    /// For the caller to read, like the next two.
    Pdf,
    Docx,
    /// Any JSON object of no other kind.
    JsonResume,
    Read(Format, Box<Imported>),
}

const IMAGE: &str = "an image; import the PDF or Word file that it shows";
const OTHER_ARCHIVE: &str = "an archive other than ZIP; import the resume inside it";

/// What stands at an offset in the files that people choose by mistake.
const SIGNATURES: [(usize, &[u8], &str); 12] = [
    (0, b"\xD0\xCF\x11\xE0", "an old .doc, or a Word file with a password; save it as plain .docx"),
    (0, b"{\\rtf", "an RTF file; save it as .docx or PDF"),
    (0, b"\x89PNG", IMAGE),
    (0, b"\xFF\xD8\xFF", IMAGE),
    (0, b"GIF8", IMAGE),
    (0, b"II*\0", IMAGE),
    (0, b"MM\0*", IMAGE),
    (8, b"WEBP", IMAGE),
    (4, b"ftyp", IMAGE),
    (0, b"\x1f\x8b", OTHER_ARCHIVE),
    (0, b"Rar!", OTHER_ARCHIVE),
    (0, b"7z\xbc\xaf", OTHER_ARCHIVE),
];

pub fn recognize(bytes: &[u8]) -> Result<Recognized, Unreadable> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Unreadable::TooLarge { limit: MAX_FILE_BYTES });
    }
    let stands = |at: usize, mark: &[u8]| bytes.get(at..at + mark.len()) == Some(mark);
    if let Some((.., kind)) = SIGNATURES.iter().find(|(at, mark, _)| stands(*at, mark)) {
        return Err(Unreadable::OtherFormat(kind));
    }
    if bytes.trim_ascii_start().starts_with(b"%PDF-") {
        return Ok(Recognized::Pdf);
    }
    if stands(0, b"PK\x03\x04") || stands(0, b"PK\x05\x06") {
        return archive(bytes);
    }
    let text = decode(bytes, "the file")?;
    let start = text.trim_start();
    if start.is_empty() {
        Err(Unreadable::Empty)
    } else if start.starts_with(['{', '[']) || ["//", "/*"].iter().any(|c| start.starts_with(c)) {
        object(json::parse(&text)?)
    } else if text.split(['\n', '\r']).any(opens_rendercv) {
        read(Format::Rendercv, rendercv::import(Object::root(yaml::parse(&text)?)))
    } else if start.starts_with('<') {
        Err(Unreadable::OtherFormat("a web page or XML; print it to PDF and import that"))
    } else {
        Err(Unreadable::OtherFormat(
            "text, but neither JSON nor RenderCV YAML, which has a line `cv:`. Save it as PDF or \
             .docx; for LinkedIn, import the whole ZIP archive",
        ))
    }
}

/// UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8], name: &str) -> Result<String, Unreadable> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => Ok(unfenced(&text).unwrap_or(&text).into()),
        _ => Err(Unreadable::Encoding(name.into())),
    }
}

/// Text copied from a chat or a README comes inside a Markdown code fence.
fn unfenced(text: &str) -> Option<&str> {
    let inside = text.trim().strip_prefix("```")?.strip_suffix("```")?;
    Some(&inside[inside.find('\n')?..])
}

fn opens_rendercv(line: &str) -> bool {
    let key = line.split_once(':').map(|(key, _)| key.trim().trim_matches(['"', '\'']));
    key.is_some_and(|key| key.eq_ignore_ascii_case("cv"))
}

fn archive(bytes: &[u8]) -> Result<Recognized, Unreadable> {
    let zip = ZipArchive::new(Cursor::new(bytes));
    let zip = zip.map_err(|error| Unreadable::Archive(error.to_string()))?;
    if zip.file_names_raw().any(|name| name.starts_with(b"word/")) {
        Ok(Recognized::Docx)
    } else if zip.file_names_raw().any(|name| name == b"content.xml") {
        Err(Unreadable::OtherFormat("an OpenDocument file; save it as .docx or PDF"))
    } else {
        read(Format::Linkedin, linkedin::import(zip))
    }
}

fn object(root: Map<String, Value>) -> Result<Recognized, Unreadable> {
    let root = Object::root(root);
    let holds = |name, test: fn(&Value) -> bool| root.peek(name).is_some_and(test);
    // JSON Resume allows added keys, so one of its own sections settles the matter.
    if holds("work", Value::is_array) || holds("education", Value::is_array) {
        Ok(Recognized::JsonResume)
    } else if holds("cv", Value::is_object) {
        read(Format::Rendercv, rendercv::import(root))
    } else if holds("sections", Value::is_object) && holds("basics", Value::is_object) {
        read(Format::ReactiveResume, reactive::import(root))
    } else if holds("document", |document| document.get("basics").is_some())
        || holds("schema_version", Value::is_number) && holds("basics", Value::is_object)
        || holds("sections", |sections| sections[0].get("kind").is_some())
    {
        read(Format::Vitae, own::import(root.rest))
    } else {
        Ok(Recognized::JsonResume)
    }
}

fn read(format: Format, read: Result<Imported, Unreadable>) -> Result<Recognized, Unreadable> {
    Ok(Recognized::Read(format, Box::new(read?)))
}
