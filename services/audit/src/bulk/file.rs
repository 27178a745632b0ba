//! Reads a grant list as a spreadsheet saves it.

use axum::http::StatusCode;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use contracts::order::Grants;
use csv::StringRecord;
use unicode_normalization::UnicodeNormalization;
use web::Problem;

use super::cells::{self, Recipient, Refused};

pub const MAX_ROWS: usize = 5_000;
pub const MAX_BYTES: usize = 2 << 20;
/// Titles, notes and a `sep=` line may come before the header.
const HEADER_WITHIN_ROWS: usize = 30;

#[derive(Debug, PartialEq)]
pub struct Line {
    /// As a spreadsheet or an editor numbers it.
    pub number: i32,
    /// Enough to recognise the recipient by, and never a whole phone.
    pub shown: String,
    pub content: Result<(Recipient, Grants), Refused>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Column {
    Phone,
    UserId,
    Days,
    Exports,
}

impl Column {
    fn named(header: &str) -> Option<Self> {
        let header: String = header.nfkc().flat_map(char::to_lowercase).collect();
        let before_remark = header.split('(').next().unwrap_or_default();
        Some(match before_remark.replace(|c: char| !c.is_alphanumeric(), "").as_str() {
            "phone" | "phonenumber" | "mobile" | "mobilephone" | "mobilenumber" | "tel"
            | "telephone" => Self::Phone,
            "手机" | "手机号" | "手机号码" | "电话" | "电话号码" | "联系电话" => {
                Self::Phone
            }
            "userid" | "uid" | "用户id" | "用户编号" => Self::UserId,
            "days" | "day" | "membershipdays" | "天数" | "会员天数" | "天" => Self::Days,
            "exports" | "export" | "导出" | "导出次数" | "次数" => Self::Exports,
            _ => return None,
        })
    }
}

type Header = Vec<Option<Column>>;

pub fn read(bytes: &[u8]) -> Result<Vec<Line>, Problem> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(unreadable("This is an Excel workbook. Save it as CSV first."));
    }
    if bytes.len() > MAX_BYTES {
        let detail = "A file has at most 2 MiB. Remove the columns that are not needed, or send it in parts.";
        return Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "file-too-large", detail));
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A byte order mark overrules the guess.
    let (text, ..) = detector.guess(Some(b"cn"), Utf8Detection::Allow).decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");

    let (header, records) = b",;\t|".iter().find_map(|&separator| table(&text, separator)).ok_or_else(|| {
        unreadable("No header row was found. It needs a column named phone or user_id, and one named days or exports.")
    })?;
    if let Some(twice) = header
        .iter()
        .flatten()
        .find(|&it| header.iter().flatten().filter(|&other| other == it).count() > 1)
    {
        return Err(unreadable(&format!(
            "Two columns could be the {twice:?} column. Remove or rename one."
        )));
    }
    let records: Vec<_> = records.take(MAX_ROWS + 1).collect();
    match records.len() {
        0 => Err(unreadable("The file has a header, but no rows.")),
        1..=MAX_ROWS => {
            records.iter().map(|(number, record)| line(&header, *number, record)).collect()
        }
        _ => Err(Problem::unprocessable(
            "too-many-rows",
            format!("A file has at most {MAX_ROWS} rows. Send it in parts."),
        )),
    }
}

/// The header and the rows under it, if this separator gives a header.
fn table(text: &str, separator: u8) -> Option<(Header, impl Iterator<Item = (i32, StringRecord)>)> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let numbered = reader.into_records().map_while(Result::ok).filter_map(|record| {
        // A record's position is that of the blank lines before it.
        let position = record.position()?;
        let blank_lines = text
            .as_bytes()
            .get(position.byte() as usize..)?
            .iter()
            .take_while(|&&it| it == b'\n')
            .count();
        Some(((position.line() as usize + blank_lines) as i32, record))
    });
    let mut records =
        numbered.filter(|(_, record)| record.iter().any(|cell| !cell.trim().is_empty()));
    let columns = |record: &StringRecord| record.iter().map(Column::named).collect::<Header>();
    let header = records
        .by_ref()
        .take(HEADER_WITHIN_ROWS)
        .map(|(_, record)| columns(&record))
        .find(|header| {
            let has_any =
                |wanted: [Column; 2]| header.iter().flatten().any(|column| wanted.contains(column));
            has_any([Column::Phone, Column::UserId]) && has_any([Column::Days, Column::Exports])
        })?;
    // Files that were joined repeat their header.
    let repeat = header.clone();
    Some((header, records.filter(move |(_, record)| columns(record) != repeat)))
}

fn line(header: &Header, number: i32, record: &StringRecord) -> Result<Line, Problem> {
    // A quote that is never closed swallows the rows below it, which would then go unreported.
    let is_row = |text: &str| {
        text.chars().filter(char::is_ascii_digit).count() >= 10
            && text.contains([',', ';', '\t', '|'])
    };
    if record.iter().any(|cell| cell.lines().skip(1).any(is_row)) {
        return Err(unreadable(&format!(
            "Line {number} opens a quote that runs over the rows below it. Close or remove it."
        )));
    }
    let cell = |column| {
        let index = header.iter().position(|it| *it == Some(column));
        cells::clean(index.and_then(|index| record.get(index)).unwrap_or_default())
    };
    let (phone, user_id) = (cell(Column::Phone), cell(Column::UserId));
    let content = || {
        if record.iter().skip(header.len()).any(|extra| !extra.trim().is_empty()) {
            return Err(cells::misaligned());
        }
        Ok((
            cells::recipient(&phone, &user_id)?,
            cells::grants(&cell(Column::Days), &cell(Column::Exports))?,
        ))
    };
    Ok(Line { number, shown: cells::shown(&phone, &user_id), content: content() })
}

fn unreadable(detail: &str) -> Problem {
    Problem::unprocessable("unreadable-file", detail)
}
