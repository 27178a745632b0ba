//! The CSV files of the archive. It holds private messages and contacts too, so a file is unpacked
//! only when it is asked for by name.

use std::io::{Cursor, Read};

use csv::ReaderBuilder;
use serde_json::Map;
use zip::ZipArchive;

use crate::object::{Object, same_key};
use crate::{MAX_TEXT_BYTES, Size, Unreadable, decode};

pub struct Tables<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    size: Size,
    pub found_any: bool,
}

impl<'a> Tables<'a> {
    pub fn new(zip: ZipArchive<Cursor<&'a [u8]>>) -> Self {
        Self { zip, size: Size::default(), found_any: false }
    }

    /// The rows below the header, which is the first line that names `column`.
    pub fn rows(&mut self, file: &str, column: &str) -> Result<Vec<Object>, Unreadable> {
        let text = self.text(file)?;
        let mut rows = Vec::new();
        if text.trim().is_empty() {
            return Ok(rows);
        }
        // A spreadsheet may have saved the file again with its own separator.
        let table = [b',', b';', b'\t'].into_iter().find_map(|separator| {
            let mut reader = ReaderBuilder::new();
            reader.delimiter(separator).has_headers(false).flexible(true);
            let mut records = reader.from_reader(text.as_bytes()).into_records();
            let header = records
                .by_ref()
                .flatten()
                .find(|row| row.iter().any(|cell| same_key(cell, column)));
            header.map(|header| (header, records))
        });
        let (header, records) =
            table.ok_or_else(|| fault(file, format!("it has no column `{column}`")))?;
        for record in records {
            let record = record.map_err(|error| fault(file, error))?;
            self.size.add(record.len(), 0).map_err(|error| fault(file, error))?;
            let mut rest = Map::new();
            for (index, cell) in
                record.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty())
            {
                let name = header.get(index).map(|name| format!("{:.64}", name.trim()));
                let name = name.filter(|name| !name.is_empty() && !rest.contains_key(name));
                rest.insert(name.unwrap_or_else(|| format!("column {}", index + 1)), cell.into());
            }
            if !rest.is_empty() {
                rows.push(Object {
                    path: format!("{}[{}]", file.trim_end_matches(".csv"), rows.len()),
                    rest,
                });
            }
        }
        Ok(rows)
    }

    /// Empty if the file is absent. It may be in a folder, as after unpacking and packing again.
    fn text(&mut self, file: &str) -> Result<String, Unreadable> {
        let is_named = |path: &[u8]| {
            String::from_utf8_lossy(path)
                .rsplit(['/', '\\'])
                .next()
                .is_some_and(|name| same_key(name, file))
        };
        let named = self.zip.file_names_raw().enumerate().filter(|(_, path)| is_named(path));
        let index = match named.map(|(index, _)| index).collect::<Vec<_>>()[..] {
            [] => return Ok(String::new()),
            [index] => index,
            _ => return Err(fault(file, "there is more than one")),
        };
        self.found_any = true;
        // The size that the archive declares may be a lie.
        let mut bytes = Vec::new();
        let entry = self.zip.by_index(index).map_err(|error| fault(file, error))?;
        entry
            .take(MAX_TEXT_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| fault(file, error))?;
        self.size.add(0, bytes.len()).map_err(|error| fault(file, error))?;
        decode(&bytes, file)
    }
}

fn fault(file: &str, cause: impl std::fmt::Display) -> Unreadable {
    Unreadable::Archive(format!("{file}: {cause}"))
}
