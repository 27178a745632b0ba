//! Finds a date or a period inside a line.

use std::ops::Range;

use document::Date;

use crate::line::pattern;

const MONTH: &str = "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|spring|summer|fall|autumn|winter)";
const YEAR: &str = "(?:19|20)[0-9]{2}";
const NUMBER: &str = "(?:1[0-2]|0?[1-9])";
const PRESENT: &str = "(?:present|current(?:ly)?|now|ongoing|today|至今|现在|目前|今)";
/// A word boundary that treats Chinese characters as spaces.
const EDGE: &str = r"(?-u:\b)";

pub struct Period {
    pub at: Range<usize>,
    /// Empty when there is one date.
    pub start: String,
    pub end: String,
}

fn date() -> String {
    let named =
        format!(r"(?:[0-9]{{1,2}} )?{MONTH}\.?,? ?(?:[0-9]{{1,2}}(?:st|nd|rd|th)?, )?{YEAR}{EDGE}");
    let chinese = format!("{YEAR} ?年(?: ?{NUMBER} ?月(?: ?[0-9]{{1,2}} ?日)?)?");
    let year_first = format!("{YEAR}[-./]{NUMBER}(?:[-./][0-3][0-9])?{EDGE}");
    let year_last = format!("(?:[0-9]{{1,2}}[./]){{1,2}}{YEAR}{EDGE}");
    format!("{EDGE}(?:{named}|{chinese}|{year_first}|{year_last}|{YEAR}{EDGE})")
}

/// A period if there is one, and otherwise the last date.
pub fn find(text: &str) -> Option<Period> {
    if !text.contains("19") && !text.contains("20") {
        return None;
    }
    let dates = pattern!(format!(
        r"(?i)({date})(?: *(?:[-‐–—−~～－→]+|to|until|till|至|到)? *({date}|{PRESENT}))?",
        date = date()
    ));
    let found = dates.captures_iter(text).max_by_key(|found| found.get(2).is_some())?;
    let tidy = |typed: &str| match Date::parse(if typed == "今" { "至今" } else { typed }) {
        Some(date) => date.to_string(),
        None => typed.to_owned(),
    };
    let (start, end) = match found.get(2) {
        Some(end) => (tidy(&found[1]), tidy(end.as_str())),
        None if text[found.get(0)?.end()..]
            .trim()
            .parse::<char>()
            .is_ok_and(|c| "-–—".contains(c)) =>
        {
            (tidy(&found[1]), Date::Present.to_string())
        }
        None => (String::new(), tidy(&found[1])),
    };
    Some(Period { at: found.get(0)?.range(), start, end })
}

pub fn has_date(text: &str) -> bool {
    find(text).is_some()
}

/// Whether a period begins in `first` and ends in `rest`.
pub fn is_open_period(first: &str, rest: &str) -> bool {
    let joined = format!("{first} {rest}");
    (first.contains(['-', '–', '—']) || rest.starts_with(['-', '–', '—']))
        && find(&joined).is_some_and(|period| {
            !period.start.is_empty() && period.at.start < first.len() && period.at.end > first.len()
        })
}
