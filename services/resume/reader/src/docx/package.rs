//! The parts of the ZIP, within limits on what they unpack to.

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::{MAX_DEPTH, MAX_FILE_BYTES, MAX_UNPACKED_BYTES, Unreadable};

/// The container of `.doc` files, and of a `.docx` with a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    bytes_left: u64,
}

pub struct Relation {
    pub id: String,
    pub kind: String,
    /// A part's path, or a link's address.
    pub target: String,
}

fn damaged(cause: impl ToString) -> Unreadable {
    Unreadable::Damaged(cause.to_string())
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Unreadable> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Unreadable::TooLarge);
        }
        if bytes.starts_with(COMPOUND_FILE) {
            return Err(Unreadable::OldOrEncrypted);
        }
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        Ok(Self { zip, bytes_left: MAX_UNPACKED_BYTES })
    }

    pub fn part(&mut self, path: &str) -> Result<Option<String>, Unreadable> {
        let file = match self.zip.by_name(path) {
            Err(ZipError::FileNotFound) => return Ok(None),
            Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => {
                return Err(Unreadable::Encrypted);
            }
            file => file.map_err(damaged)?,
        };
        // The size that the archive declares may be a lie.
        let mut bytes = Vec::new();
        file.take(self.bytes_left + 1).read_to_end(&mut bytes).map_err(damaged)?;
        let left = self.bytes_left.checked_sub(bytes.len() as u64);
        self.bytes_left = left.ok_or(Unreadable::UnpacksTooLarge)?;
        String::from_utf8(bytes).map(Some).map_err(|_| damaged(format!("{path} is not UTF-8")))
    }

    /// What a part refers to. The package itself is the part `""`.
    pub fn relations(&mut self, part: &str) -> Result<Vec<Relation>, Unreadable> {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let Some(xml) = self.part(&format!("{folder}_rels/{name}.rels"))? else {
            return Ok(Vec::new());
        };
        let relation = |node: roxmltree::Node| {
            let target = node.attribute("Target")?;
            let target = match target.strip_prefix('/') {
                _ if node.attribute("TargetMode") == Some("External") => target.into(),
                Some(absolute) => absolute.into(),
                None => format!("{folder}{target}"),
            };
            let kind = node.attribute("Type")?.rsplit('/').next()?.into();
            Some(Relation { id: node.attribute("Id")?.into(), kind, target })
        };
        Ok(parse(&xml)?.root_element().children().filter_map(relation).collect())
    }
}

/// The parser recurses, so depth is counted before it runs. It refuses a DTD by itself.
pub fn parse(xml: &str) -> Result<roxmltree::Document<'_>, Unreadable> {
    let mut depth = 0usize;
    for tag in xml.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!'])) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.split('>').next().is_some_and(|tag| tag.ends_with('/')) {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return Err(Unreadable::TooDeep);
        }
    }
    roxmltree::Document::parse(xml).map_err(damaged)
}
