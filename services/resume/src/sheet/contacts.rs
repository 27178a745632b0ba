use serde::Serialize;

use super::Line;
use document::{Basics, Language, Location, Profile, Word, link_target};

#[derive(Serialize)]
pub struct Contact {
    /// A profile's network, without which its value means nothing.
    pub label: Option<Line>,
    /// Stands in for the label where a template labels every detail.
    pub caption: &'static str,
    pub value: Line,
}

pub fn of(basics: &Basics, language: Language) -> Vec<Contact> {
    let Basics { email, phone, url, .. } = basics;
    let is_one_address = email.matches('@').count() == 1 && !email.trim().contains([' ', '?', ',']);
    let mailto = is_one_address.then(|| format!("mailto:{}", email.trim()));
    // With an extension or a second number, the digits would dial wrongly.
    let is_one_number = phone.chars().all(|c| c.is_ascii_digit() || "+-.() ".contains(c));
    let digits = phone.replace("(0)", "").replace(|c: char| !c.is_ascii_digit() && c != '+', "");
    let tel = is_one_number.then(|| format!("tel:{digits}"));
    let details = [
        ("basics.email", Word::Email, Line::linked(email, mailto.as_deref().and_then(link_target))),
        ("basics.phone", Word::Phone, Line::linked(phone, tel)),
        ("basics.location", Word::Location, place(&basics.location, language)),
        ("basics.url", Word::Website, Line::linked(url, link_target(url))),
    ];
    let details = details.into_iter().filter_map(|(field, word, line)| {
        let value = line.map(Line::at(field))?;
        Some(Contact { label: None, caption: language.word(word), value })
    });
    details.chain(basics.profiles.iter().filter_map(|it| profile(it, language))).collect()
}

/// Paper has no links, so the address is printed, and the user name too unless the address shows it.
fn profile(profile: &Profile, language: Language) -> Option<Contact> {
    let Profile { id, network, username, url, .. } = profile;
    let (label, value) = match url.trim() {
        "" if username.trim().is_empty() => (None, network),
        "" => (Line::plain(network), username),
        address if address.contains(username.trim()) => (Line::plain(network), url),
        _ => (words([network, username]), url),
    };
    Some(Contact {
        label: label.map(Line::at(id)),
        caption: if url.trim().is_empty() { "" } else { language.word(Word::Website) },
        value: Line::linked(value, link_target(url)).map(Line::at(id))?,
    })
}

fn place(location: &Location, language: Language) -> Option<Line> {
    let Location { address, city, region, postal_code, country_code } = location;
    let region = if region == city { "" } else { region };
    let country = Line::plain(country_code);
    if language.is_east_asian() {
        return Line::joined([words([region, city, address, postal_code]), country], ", ");
    }
    let parts = [Line::plain(address), Line::plain(city), words([region, postal_code]), country];
    Line::joined(parts, language.comma())
}

fn words<const N: usize>(words: [&str; N]) -> Option<Line> {
    Line::joined(words.map(Line::plain), " ")
}
