//! A PDF holds glyphs at positions. They are gathered into cells, the cells into columns and rows.

mod cells;
mod columns;
mod glyphs;
mod rows;

use hayro_interpret::hayro_syntax::object::{Array, Dict, Object, Stream, String as PdfString};
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};

use crate::line::{Cell, Text};
use crate::{MAX_CHARACTERS, MAX_FILE_BYTES, MAX_PAGES, Unreadable};

const ATTACHMENT: &[u8] = b"vitae-resume.json";

pub fn read(bytes: &[u8]) -> Result<Text, Unreadable> {
    let pdf = open(bytes)?;
    let pages = draw(&pdf)?;
    let mapped: usize = pages.iter().map(|page| page.glyphs.len()).sum();
    let unmapped = pages.iter().map(|page| page.unmapped).sum();
    if unmapped > mapped {
        return Err(Unreadable::UnmappedFonts);
    }
    if mapped == 0 {
        let has_pictures = pages.iter().any(|page| page.has_pictures);
        return Err(if has_pictures { Unreadable::Scanned } else { Unreadable::NoText });
    }
    let columns = columns::split(pages.iter().map(cells::in_place).collect());
    Ok(Text {
        flows: columns.into_iter().map(rows::lines).collect(),
        page_width: pdf.pages().first().map(|page| page.render_dimensions().0),
        unmapped,
    })
}

/// Each page's text in the order that the file stores it, as a plain text extractor gives it.
pub fn pdf_text(bytes: &[u8]) -> Result<Vec<String>, Unreadable> {
    let page_text = |page| {
        let cells = cells::as_stored(page);
        let rows = cells.chunk_by(rows::are_level);
        let rows = rows.map(|row| row.iter().map(Cell::text).collect::<Vec<_>>().join("  "));
        rows.collect::<Vec<_>>().join("\n")
    };
    Ok(draw(&open(bytes)?)?.iter().map(page_text).collect())
}

/// The attachment that Vitae puts in its own PDFs.
pub fn embedded_resume(bytes: &[u8]) -> Option<Vec<u8>> {
    let pdf = open(bytes).ok()?;
    let catalog: Dict = pdf.xref().get(pdf.xref().root_id())?;
    let files = catalog.get::<Dict>("Names")?.get::<Dict>("EmbeddedFiles")?;
    // Names and files alternate.
    let mut entries = files.get::<Array>("Names")?.iter::<Object>();
    entries.find(|entry| matches!(entry, Object::String(name) if name.as_bytes() == ATTACHMENT))?;
    let stream: Stream = entries.next()?.into_dict()?.get::<Dict>("EF")?.get("F")?;
    let json = stream.decoded().ok()?;
    (json.len() <= document::MAX_BYTES).then(|| json.into_owned())
}

fn open(bytes: &[u8]) -> Result<Pdf, Unreadable> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let damaged = |cause: &str| Unreadable::Damaged(cause.into());
    // The parser would rebuild what it can of half a download, and the rest would go unnoticed.
    if !bytes.windows(5).rev().any(|window| window == b"%%EOF") {
        return Err(damaged("the end of the PDF is missing"));
    }
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Unreadable::Encrypted,
        LoadPdfError::Invalid => damaged("the PDF's pages cannot be found"),
    })?;
    match pdf.pages().len() {
        ..=MAX_PAGES => Ok(pdf),
        pages => Err(Unreadable::TooManyPages(pages)),
    }
}

fn draw(pdf: &Pdf) -> Result<Vec<glyphs::Page>, Unreadable> {
    let cache = hayro_interpret::InterpreterCache::new();
    let styles = glyphs::font_styles(pdf);
    let mut characters = 0;
    let mut pages = Vec::new();
    for page in pdf.pages().iter() {
        let page = glyphs::Page::draw(page, &cache, &styles);
        characters += page.glyphs.len();
        if characters > MAX_CHARACTERS {
            return Err(Unreadable::TooMuchText);
        }
        pages.push(page);
    }
    Ok(pages)
}

/// UTF-16 after a byte-order mark, and otherwise UTF-8 or its ASCII subset.
fn decode(string: &PdfString) -> String {
    encoding_rs::UTF_8.decode(string.as_bytes()).0.into_owned()
}
