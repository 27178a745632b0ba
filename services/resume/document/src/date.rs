//! Dates as people write them. They are calendar dates, so no time zone can move them.

use std::fmt;

use chrono::{Month, NaiveDate};
use unicode_normalization::UnicodeNormalization;

use crate::{DateFormat, Language, Word};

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
        let translated = Language::ALL.map(|language| language.word(Word::Present));
        if PRESENT.iter().chain(&translated).any(|word| *word == text) {
            return Some(Self::Present);
        }
        let words = without_time(&text).split(|c| " -‐–/.,年月日년월일".contains(c));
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

    /// The two ends of a period as they are printed. An end that repeats the start is left empty.
    pub fn ends(start: &str, end: &str, language: Language, format: DateFormat) -> [String; 2] {
        let [start, end] = [start, end].map(|typed| match Self::parse(typed) {
            Some(date) => date.printed(language, format),
            None => typed.trim().to_owned(),
        });
        if start == end { [start, String::new()] } else { [start, end] }
    }

    /// With its day, if it has one, as at the head of a letter.
    pub fn in_full(typed: &str, language: Language) -> String {
        let Some(date) = Self::parse(typed) else { return typed.trim().to_owned() };
        let month_and_year = date.printed(language, DateFormat::Long);
        let Self::Day(year, month, day) = date else { return month_and_year };
        let number = month.number_from_month();
        match language {
            Language::Zh | Language::Ja => format!("{month_and_year}{day}日"),
            Language::Ko => format!("{month_and_year} {day}일"),
            Language::De => format!("{day}. {month_and_year}"),
            Language::Es => format!("{day} de {}", month_and_year.replace(' ', " de ")),
            // These decline the month's name after a day, and commonly write its number instead.
            Language::Ru | Language::He => format!("{day:02}.{number:02}.{year}"),
            Language::El => format!("{day:02}/{number:02}/{year}"),
            Language::En | Language::Fr | Language::Ar => format!("{day} {month_and_year}"),
        }
    }

    fn printed(self, language: Language, format: DateFormat) -> String {
        use DateFormat::{Iso, Long, Numeric, Short};
        let (year, month) = match self {
            Self::Present => return language.word(Word::Present).to_owned(),
            Self::Year(year) => (year, None),
            Self::Month(year, month) | Self::Day(year, month, _) => (year, Some(month)),
        };
        let month = month.map(|month| (month, month.number_from_month()));
        match (format, month, language) {
            (Iso, Some((_, number)), _) => format!("{year}-{number:02}"),
            (Numeric, Some((_, number)), _) if language.is_east_asian() => {
                format!("{year}.{number:02}")
            }
            (Numeric, Some((_, number)), Language::Ru) => format!("{number:02}.{year}"),
            (Numeric, Some((_, number)), _) => format!("{number:02}/{year}"),
            (Short | Long, Some((month, number)), _) => {
                match language.month(month, format == Long) {
                    Some(name) => format!("{name} {year}"),
                    None if language == Language::Ko => format!("{year}년 {number}월"),
                    None => format!("{year}年{number}月"),
                }
            }
            (Short | Long, None, Language::Zh | Language::Ja) => format!("{year}年"),
            (Short | Long, None, Language::Ko) => format!("{year}년"),
            _ => year.to_string(),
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
            assert_eq!(Date::ends(typed, "", Language::En, DateFormat::Short)[0], typed);
        }
    }

    #[test]
    fn each_language_has_its_own_dates_in_each_format() {
        use DateFormat::{Iso, Long, Numeric, Short, Year};
        use Language::*;
        for (language, format, expected) in [
            (En, Short, ["Dec 2021", "Present"]),
            (En, Long, ["December 2021", "Present"]),
            (En, Numeric, ["12/2021", "Present"]),
            (En, Iso, ["2021-12", "Present"]),
            (En, Year, ["2021", "Present"]),
            (Zh, Short, ["2021年12月", "至今"]),
            (Zh, Numeric, ["2021.12", "至今"]),
            (Ja, Long, ["2021年12月", "現在"]),
            (Ko, Short, ["2021년 12월", "현재"]),
            (De, Short, ["Dez. 2021", "heute"]),
            (Fr, Long, ["décembre 2021", "aujourd’hui"]),
            (Es, Short, ["dic. 2021", "actualidad"]),
            (Ru, Long, ["декабрь 2021", "настоящее время"]),
            (El, Short, ["Δεκ 2021", "σήμερα"]),
            (Ar, Short, ["ديسمبر 2021", "الآن"]),
            (He, Long, ["דצמבר 2021", "היום"]),
        ] {
            assert_eq!(Date::ends("2021-12-01", "now", language, format), expected);
            assert_eq!(Date::parse(expected[1]), Some(Date::Present));
        }
    }

    #[test]
    fn a_period_invents_no_month_and_repeats_no_date() {
        let ends = |start, end, format| Date::ends(start, end, Language::En, format);
        assert_eq!(ends("2019", "2021-06", DateFormat::Short), ["2019", "Jun 2021"]);
        assert_eq!(ends("2019", "2021-06", DateFormat::Numeric), ["2019", "06/2021"]);
        assert_eq!(ends("2020-01", "2020-06", DateFormat::Year), ["2020", ""]);
        assert_eq!(ends("", "2031-06", DateFormat::Short), ["", "Jun 2031"]);
    }

    #[test]
    fn a_letter_is_dated_to_the_day() {
        assert_eq!(Date::in_full("2026-03-09", Language::En), "9 March 2026");
        assert_eq!(Date::in_full("2026-03-09", Language::Es), "9 de marzo de 2026");
        assert_eq!(Date::in_full("2026-03-09", Language::Zh), "2026年3月9日");
        assert_eq!(Date::in_full("2026-03", Language::De), "März 2026");
    }
}
