//! An imported file as it is stored: its text, then the photo that was made from its picture.
//! Without the photo, an export could not tell whether the owner has replaced it since.

use document::Photo;

use super::import::{Imported, import};

/// The record separator, which JSON cannot hold unescaped.
const BEFORE_PHOTO: char = '\u{1e}';

pub fn keep_source(mut file: String, photo: Option<&Photo>) -> String {
    if let Some(photo) = photo {
        file.push(BEFORE_PHOTO);
        file.push_str(&photo.jpeg);
    }
    file
}

pub fn import_again(stored: &str) -> Option<Imported> {
    let mut parts = stored.split(BEFORE_PHOTO);
    let mut imported = import(parts.next()?.as_bytes()).ok()?;
    imported.document.basics.photo =
        parts.next().map(|jpeg| Photo { jpeg: jpeg.into(), hidden: false });
    Some(imported)
}
