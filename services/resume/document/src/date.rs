//! Dates as people write them. They are calendar dates, so no time zone can move them.

use std::fmt;

use chrono::{Month, NaiveDate};
use unicode_normalization::UnicodeNormalization;

use crate::Language;

const PRESENT: [&str; 9] =
    ["present", "current", "currently", "now", "ongoing", "today", "至今", "现在", "目前"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Date {
    Year(i32),
    Month(i32, Month),
    Day(i32, Month, u8),
    Present,
}

#[derive(Clone, Copy)]
enum Part {
    Year(i32),
    Name(Month),
    Number(u8),
}

impl Date {
    /// `None` for text that is no date, or could be two (`01/02/2024`).
    pub fn parse(typed: &str) -> Option<Self> {
        use Part::{Name, Number, Year};
        let text = typed.nfkc().collect::<String>().trim().to_lowercase();
        if PRESENT.contains(&text.as_str()) {
            return Some(Self::Present);
        }
        let words = without_time(&text).split(|c| " -‐–/.,年月日".contains(c));
        let parts: Vec<_> = words.filter(|w| !w.is_empty()).map(part).collect::<Option<_>>()?;
        let month = |number| Month::try_from(number).ok();
        match parts[..] {
            [Year(y)] => Some(Self::Year(y)),
            [Year(y), Name(m)] | [Name(m), Year(y)] => Some(Self::Month(y, m)),
            [Year(y), Number(m)] | [Number(m), Year(y)] => Some(Self::Month(y, month(m)?)),
            [Year(y), Number(m), Number(d)] => Self::day(y, month(m)?, d),
            [Name(m), Number(d), Year(y)]
            | [Number(d), Name(m), Year(y)]
            | [Year(y), Name(m), Number(d)] => Self::day(y, m, d),
            [Number(a), Number(b), Year(y)] if a == b || a.max(b) > 12 => {
                Self::day(y, month(a.min(b))?, a.max(b))
            }
            _ => None,
        }
    }

    fn day(year: i32, month: Month, day: u8) -> Option<Self> {
        NaiveDate::from_ymd_opt(year, month.number_from_month(), day.into())
            .map(|_| Self::Day(year, month, day))
    }

    /// `Mar 2021 – Present`, or whichever end there is.
    pub fn period(start: &str, end: &str, language: Language) -> String {
        let [start, end] = [start, end].map(|typed| match Self::parse(typed) {
            Some(date) => date.printed(language),
            None => typed.trim().to_owned(),
        });
        match (start.is_empty(), end.is_empty() || start == end) {
            (false, false) => format!("{start} – {end}"),
            (false, true) => start,
            (true, _) => end,
        }
    }

    fn printed(self, language: Language) -> String {
        match self {
            Self::Present => language.pick("Present", "至今").to_owned(),
            Self::Year(year) => language.pick(year.to_string(), format!("{year}年")),
            Self::Month(year, month) | Self::Day(year, month, _) => language.pick(
                format!("{} {year}", &month.name()[..3]),
                format!("{year}年{}月", month.number_from_month()),
            ),
        }
    }
}

/// The spelling that documents and JSON Resume use.
impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Present => f.write_str("present"),
            Self::Year(y) => write!(f, "{y}"),
            Self::Month(y, m) => write!(f, "{y}-{:02}", m.number_from_month()),
            Self::Day(y, m, d) => write!(f, "{y}-{:02}-{d:02}", m.number_from_month()),
        }
    }
}

fn without_time(text: &str) -> &str {
    let Some((date_and_hour, _)) = text.split_once(':') else { return text };
    date_and_hour
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .strip_suffix([' ', 't'])
        .unwrap_or(text)
}

fn part(word: &str) -> Option<Part> {
    if !word.starts_with(|c: char| c.is_ascii_digit()) {
        return word.replace("sept", "sep").parse().or(word.parse()).ok().map(Part::Name);
    }
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
    match digits.unwrap_or(word).parse().ok()? {
        year @ 1000..=2999 => Some(Part::Year(year)),
        number => u8::try_from(number).ok().map(Part::Number),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_spellings_give_one_date_and_invent_nothing() {
        let cases: [(&str, &[&str]); 4] = [
            ("2019", &["2019", " 2019年"]),
            ("2021-09", &["2021/9", "09.2021", "Sept. 2021", "SEPTEMBER 2021", "２０２１年9月"]),
            ("2021-12-31", &["2021-12-31T23:30:00-08:00", "31/12/2021", "Dec 31st, 2021"]),
            ("present", &["Present", "至今", "now"]),
        ];
        for (expected, spellings) in cases {
            for typed in spellings {
                assert_eq!(Date::parse(typed).unwrap().to_string(), expected, "{typed}");
            }
        }
    }

    #[test]
    fn ambiguous_or_impossible_dates_are_not_guessed() {
        for typed in ["01/02/2024", "2021-13", "2021-02-30", "Summer 2019", "2019-2020", "~2019"] {
            assert_eq!(Date::parse(typed), None, "{typed}");
            assert_eq!(Date::period(typed, "", Language::En), typed);
        }
    }

    #[test]
    fn a_period_has_a_dash_only_between_two_dates() {
        assert_eq!(Date::period("2019", "2021-06", Language::En), "2019 – Jun 2021");
        assert_eq!(Date::period("2021-12-01", "Present", Language::Zh), "2021年12月 – 至今");
        assert_eq!(Date::period("", "2031-06", Language::En), "Jun 2031");
        assert_eq!(Date::period("2020", "2020", Language::En), "2020");
        assert_eq!(Date::period("", " ", Language::En), "");
    }
}
