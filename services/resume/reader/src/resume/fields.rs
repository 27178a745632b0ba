//! Sorts the phrases at the head of an entry into its fields.

use document::{Item, RichText, SectionKind};

use super::{dates, split_outside_brackets, words};
use crate::line::{Cell, Line, is_han, pattern};

pub fn item(head: &[Line], kind: SectionKind) -> Item {
    let mut item = Item::default();
    let mut phrases = Vec::new();
    for cell in head.iter().flat_map(|line| &line.cells) {
        let link = cell.spans.iter().find_map(|span| span.link.clone());
        item.url = Some(item.url).filter(|url| !url.is_empty()).or(link).unwrap_or_default();
    }
    let mut texts: Vec<_> = head.iter().flat_map(|line| &line.cells).map(marked_text).collect();
    let periods = texts.iter().enumerate().filter_map(|(i, text)| Some((i, dates::find(text)?)));
    // A period, or else a month, or else the year that has a cell most to itself.
    let best = periods.min_by_key(|(i, found)| {
        (found.start.is_empty(), found.end.len() == 4, texts[*i].len() - found.at.len())
    });
    if let Some((index, period)) = best {
        texts[index].replace_range(period.at, "|");
        (item.start, item.end) = (period.start, period.end);
    }
    texts.iter().for_each(|text| phrases.extend(split(text)));

    if let Some(address) = take(&mut phrases, words::is_address) {
        let is_linked = item.url.contains(address.trim_end_matches('/'));
        item.url = if is_linked { item.url } else { address };
    }
    if phrases.len() > 1 {
        item.location = take(&mut phrases, words::is_place).unwrap_or_default();
    }
    match kind {
        SectionKind::Education => study(&mut item, &mut phrases),
        SectionKind::Work | SectionKind::Volunteer => job(&mut item, &mut phrases),
        _ => {
            item.title = next(&mut phrases);
            if kind != SectionKind::Projects {
                item.organization = next(&mut phrases);
            }
        }
    }
    if item.detail.is_empty() {
        item.detail = next(&mut phrases);
    }
    item.summary = RichText::from(phrases.join("\n"));
    item
}

/// With a bar where bold type begins or ends, which divides phrases as punctuation does.
fn marked_text(cell: &Cell) -> String {
    let runs = cell.spans.chunk_by(|a, b| a.bold == b.bold);
    let runs = runs.map(|run| run.iter().map(|span| span.text.as_str()).collect::<String>());
    let marked = runs.collect::<Vec<_>>().join("|");
    let has_period = |text: &str| dates::find(text).is_some_and(|period| !period.start.is_empty());
    if has_period(&cell.text()) && !has_period(&marked) { cell.text() } else { marked }
}

fn split(text: &str) -> Vec<String> {
    let spaced = pattern!(r"([\u{3400}-\u{9fff}）])[ \u{3000}]+([\u{3400}-\u{9fff}])");
    let text = spaced.replace_all(text, "$1|$2");
    let text = text.replace("(|)", "|").replace("（|）", "|");
    let separator = pattern!(r"[|｜•\u{3000}]| [-–—·@/] | at |  +");
    let joining_words =
        pattern!(r"^(?:(?:Awarded|Issued|Published)(?: by)?$|(?:at|by|in)(?: |$))| in$");
    let trim = |phrase: &str| {
        let phrase = phrase.trim_matches(|c: char| c.is_whitespace() || ",，:：;–—-·".contains(c));
        joining_words.replace_all(phrase, "").into_owned()
    };
    split_outside_brackets(&text, separator)
        .into_iter()
        .map(trim)
        .filter(|phrase| !phrase.is_empty())
        .collect()
}

fn take(phrases: &mut Vec<String>, test: impl Fn(&str) -> bool) -> Option<String> {
    phrases.iter().position(|phrase| test(phrase)).map(|index| phrases.remove(index))
}

fn next(phrases: &mut Vec<String>) -> String {
    take(phrases, |_| true).unwrap_or_default()
}

/// `Acme, Leeds, UK` gives up its place.
fn take_trailing_place(item: &mut Item, phrases: &mut [String]) {
    for phrase in phrases.iter_mut() {
        let mut commas = phrase.match_indices(", ").map(|(index, _)| index);
        let is_free = item.location.is_empty();
        if let Some(comma) = commas.find(|comma| is_free && words::is_place(&phrase[comma + 2..])) {
            item.location = phrase.split_off(comma)[2..].into();
        }
    }
}

/// Cuts a phrase at the first comma that leaves the two things on different sides.
fn divide(phrases: &mut Vec<String>, is_mixed: impl Fn(&str, &str) -> bool) {
    let cut = phrases.iter().enumerate().find_map(|(index, phrase)| {
        let halves = phrase.match_indices([',', '，']).map(|(at, comma)| {
            (phrase[..at].trim().to_owned(), phrase[at + comma.len()..].trim().to_owned())
        });
        let mut halves = halves.filter(|(a, b)| is_mixed(a, b) || is_mixed(b, a));
        halves.next().map(|(a, b)| (index, [a, b]))
    });
    if let Some((index, halves)) = cut {
        phrases.splice(index..=index, halves);
    }
}

fn job(item: &mut Item, phrases: &mut Vec<String>) {
    take_trailing_place(item, phrases);
    if phrases.len() == 1 {
        divide(phrases, |a, b| words::is_position(a) && !words::is_position(b));
    }
    let title = take(phrases, |phrase| words::is_position(phrase) && !words::is_company(phrase));
    let title = title.or_else(|| take(phrases, |p| words::is_position(p) && !p.contains(is_han)));
    // A description of the employer may also mention a bank or a company, but it comes later.
    let early = phrases.iter().take(if title.is_some() { 1 } else { 2 });
    let named = early.into_iter().position(|phrase| words::is_company(phrase));
    item.organization = match named {
        Some(index) => phrases.remove(index),
        None => next(phrases),
    };
    item.title = title.unwrap_or_else(|| next(phrases));
    if let Some((employer, town)) = item.organization.split_once(", ")
        && item.location.is_empty()
        && !town.contains(' ')
        && !words::is_company(town)
        && !words::is_school(employer)
    {
        (item.organization, item.location) = (employer.into(), town.into());
    }
}

fn study(item: &mut Item, phrases: &mut Vec<String>) {
    take_trailing_place(item, phrases);
    divide(phrases, |a, b| words::is_school(a) && words::is_degree(b) && !words::is_school(b));
    let grade = pattern!(r"(?i)^(?:gpa|grade|score|绩点)|^[0-9.]+(?: ?/ ?[0-9.]+)?$");
    item.note = take(phrases, |phrase| grade.is_match(phrase)).unwrap_or_default();
    let school = take(phrases, words::is_school);
    let degree = take(phrases, words::is_degree);
    item.organization = school.unwrap_or_else(|| next(phrases));
    item.title = degree.unwrap_or_default();
    if let Some((degree, area)) = item.title.split_once(" in ").or(item.title.split_once(", ")) {
        (item.title, item.detail) = (degree.into(), area.into());
    }
}
