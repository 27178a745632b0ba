use document::{Basics, link_target};
use unicode_normalization::UnicodeNormalization;

use crate::{Code, Fault};

const MISSPELT_DOMAINS: [&str; 9] = [
    "gmial.com",
    "gamil.com",
    "gmai.com",
    "gnail.com",
    "gmail.co",
    "hotmial.com",
    "outlok.com",
    "yaho.com",
    "qq.co",
];

pub fn faults(basics: &Basics) -> Vec<Fault> {
    let name = basics.name.trim().is_empty().then(|| Code::NameMissing.at("basics.name", ""));
    let profiles = basics.profiles.iter().map(|profile| (profile.id.as_str(), &profile.url));
    let links = [("basics.url", &basics.url)].into_iter().chain(profiles);
    let broken = links.filter(|(_, url)| !url.trim().is_empty() && link_target(url).is_none());
    let broken = broken.map(|(field, url)| Code::LinkInvalid.at(field, url));
    [name, email(basics.email.trim()), phone(basics.phone.trim())]
        .into_iter()
        .flatten()
        .chain(broken)
        .collect()
}

fn email(address: &str) -> Option<Fault> {
    let (user, domain) = address.split_once('@').unwrap_or_default();
    let is_label =
        |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-');
    let is_valid = !user.is_empty()
        && !user.contains([' ', ',', ':'])
        && domain.contains('.')
        && domain.split('.').all(is_label);
    let domain = domain.to_lowercase();
    let is_misspelt = MISSPELT_DOMAINS.contains(&domain.as_str())
        || [".con", ".cmo", ".ocm"].iter().any(|ending| domain.ends_with(ending));
    match address {
        "" => Some(Code::EmailMissing.at("basics.email", "")),
        _ if !is_valid => Some(Code::EmailInvalid.at("basics.email", address)),
        _ => is_misspelt.then(|| Code::EmailMisspelt.at("basics.email", domain)),
    }
}

fn phone(typed: &str) -> Option<Fault> {
    if typed.is_empty() {
        return Some(Code::PhoneMissing.at("basics.phone", ""));
    }
    // An extension or a second number may follow.
    let plain: String = typed.nfkc().collect();
    let digits = |text: &str| -> String { text.chars().filter(|c| c.is_numeric()).collect() };
    let mut numbers =
        plain.split(|c: char| c.is_alphabetic() || ",;/".contains(c)).chain([&*plain]);
    let is_possible = numbers.any(|number| {
        let (has_country, digits) = (number.contains('+'), digits(number));
        match digits.chars().count() {
            count if has_country && digits.starts_with('1') => count == 11,
            count if has_country && (digits.starts_with("861") && !digits.starts_with("8610")) => {
                count == 13
            }
            count => (7..=15).contains(&count),
        }
    });
    (!is_possible).then(|| Code::PhoneInvalid.at("basics.phone", typed))
}
