mod files;
mod linkedin;
mod markup;
mod reactive;
mod rendercv;

use std::io::{Cursor, Write};

use document::warning::Code;
use document::{Bullet, Item};
use zip::write::SimpleFileOptions;

use crate::{Format, Imported, Recognized, recognize};

fn read(expected: Format, file: impl AsRef<[u8]>) -> Imported {
    match recognize(file.as_ref()).unwrap() {
        Recognized::Read(format, imported) if format == expected => *imported,
        other => panic!("recognized as {other:?}"),
    }
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    recognize(file.as_ref()).unwrap_err().to_string()
}

fn warned(imported: &Imported) -> Vec<(Code, &str)> {
    imported.warnings.iter().map(|warning| (warning.code, warning.subject.as_str())).collect()
}

fn lines(item: &Item) -> String {
    let Item { title, organization, detail, note, location, url, start, end, .. } = item;
    [title, organization, detail, note, location, url, start, end].map(String::as_str).join("|")
}

fn texts(bullets: &[Bullet]) -> Vec<String> {
    bullets.iter().map(|bullet| bullet.text.plain()).collect()
}

/// As Windows programs save it: with a byte-order mark and CRLF, in UTF-8 and in UTF-16.
fn saved_on_windows(text: &str) -> [Vec<u8>; 2] {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()]
}

fn archive<B: AsRef<[u8]>>(files: impl IntoIterator<Item = (impl ToString, B)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name.to_string(), SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
