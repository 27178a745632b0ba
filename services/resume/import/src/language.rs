use std::ops::Range;

use document::{Basics, Document, Language};

/// The language that the prose's script points to. Latin letters point to none, so give English.
pub fn language_of(document: &Document) -> Language {
    let Basics { name, headline, summary, .. } = &document.basics;
    let mut prose = vec![name.clone(), headline.clone(), summary.plain()];
    for item in document.sections.iter().flat_map(|section| &section.items) {
        prose.extend([item.title.clone(), item.organization.clone(), item.summary.plain()]);
        prose.extend(item.roles.iter().map(|role| role.summary.plain()));
        let bullets = item.bullets.iter().chain(item.roles.iter().flat_map(|role| &role.bullets));
        prose.extend(bullets.map(|bullet| bullet.text.plain()));
    }
    let prose = prose.join(" ");
    let count = |range: Range<char>| prose.chars().filter(|c| range.contains(c)).count();
    let words = prose.split(|c: char| !c.is_alphabetic() || c >= '\u{2e80}');
    let words: Vec<char> = words.filter_map(|word| word.chars().next()).collect();
    let mostly =
        |range: Range<char>| 2 * words.iter().filter(|c| range.contains(*c)).count() > words.len();
    let has_any = |letters: &str| prose.contains(|c| letters.contains(c));

    // One character of these scripts says about as much as a word.
    let (han, kana) = (count('\u{4e00}'..'\u{a000}'), count('\u{3040}'..'\u{3100}'));
    if count('\u{ac00}'..'\u{d7a4}') > 2 * words.len() + han + kana {
        Language::Ko
    } else if han > words.len() + 4 * kana {
        Language::Zh
    } else if han + kana > 2 * words.len() {
        Language::Ja
    } else if mostly('\u{370}'..'\u{400}') {
        Language::El
    } else if mostly('\u{590}'..'\u{600}') {
        Language::He
    // Other languages share the next two scripts, and add or lack these letters.
    } else if mostly('\u{400}'..'\u{500}') && has_any("ыэ") && !has_any("іўөү") {
        Language::Ru
    } else if mostly('\u{600}'..'\u{700}') && !has_any("پچژگکی") {
        Language::Ar
    } else {
        Language::En
    }
}
