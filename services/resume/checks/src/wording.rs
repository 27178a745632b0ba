use std::collections::HashSet;

use crate::{Code, Fault, Text, is_han};

/// About four printed lines. A Chinese character counts as two.
const LONG_BULLET: usize = 400;
/// Shorter bullets, such as a tool's name, are repeated on purpose.
const REPEATABLE: usize = 30;

/// 负责 alone is the usual way to open a Chinese bullet, so it is not here.
const WEAK_OPENINGS: [&str; 9] = [
    "responsible for",
    "was responsible for",
    "i was responsible for",
    "responsibilities included",
    "duties included",
    "tasked with",
    "工作内容包括",
    "职责包括",
    "完成领导交办",
];
const PLACEHOLDERS: [&str; 9] =
    ["lorem ipsum", "[company", "[your ", "[insert", "xx%", "xx公司", "某某", "待补充", "待填写"];
/// Names and other languages double words rightly: Walla Walla, "nous nous".
const NEVER_DOUBLED: [&str; 12] =
    ["the", "a", "an", "and", "of", "to", "in", "for", "with", "by", "on", "from"];

pub fn faults(texts: &[Text]) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut bullets = HashSet::new();
    for Text { field, text, is_bullet } in texts {
        let text = text.trim();
        // Keeps every byte's position, so that a match can be quoted as typed.
        let lower = text.to_ascii_lowercase();
        let quote = |phrase: &str| lower.find(phrase).map(|at| &text[at..at + phrase.len()]);
        let mut report = |code: Code, subject: Option<&str>| {
            faults.extend(subject.map(|subject| code.at(field, subject)));
        };

        report(Code::Placeholder, PLACEHOLDERS.into_iter().find_map(quote));
        let words: Vec<_> = text.split_whitespace().collect();
        let doubled =
            words.windows(2).find(|pair| pair[0] == pair[1] && NEVER_DOUBLED.contains(&pair[0]));
        report(Code::WordDoubled, doubled.map(|pair| pair[0]));
        if *is_bullet {
            let width: usize = text.chars().map(|c| if is_han(c) { 2 } else { 1 }).sum();
            let weak = WEAK_OPENINGS.into_iter().find(|opening| lower.starts_with(opening));
            let is_repeated = width > REPEATABLE && !bullets.insert(lower.clone());
            report(Code::WeakOpening, weak.and_then(quote));
            report(Code::BulletLong, (width > LONG_BULLET).then_some(text));
            report(Code::BulletRepeated, is_repeated.then_some(text));
        }
    }
    faults
}
