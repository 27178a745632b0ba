//! The name, the contact details and the headline, from the text above the first heading.

use document::{Basics, Profile};
use regex::Regex;

use super::{add_body, dates, split_outside_brackets, words};
use crate::line::{Cell, Line, is_han, pattern};

const NETWORKS: [(&str, &str); 8] = [
    ("linkedin.com", "LinkedIn"),
    ("github.com", "GitHub"),
    ("gitlab.com", "GitLab"),
    ("gitee.com", "Gitee"),
    ("twitter.com", "Twitter"),
    ("x.com", "X"),
    ("stackoverflow.com", "Stack Overflow"),
    ("orcid.org", "ORCID"),
];

fn email(text: &str) -> Option<&str> {
    let email: &Regex = pattern!(r"[A-Za-z0-9._%+'-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+");
    Some(email.find(text)?.as_str())
}

pub fn has_email(text: &str) -> bool {
    email(text).is_some()
}

fn phone(text: &str) -> Option<&str> {
    let numbers = pattern!(r"[+(]{0,2}[0-9][0-9 ().\-‐–]{5,}[0-9]").find_iter(text);
    numbers.map(|found| found.as_str()).find(|number| {
        let digits = number.chars().filter(char::is_ascii_digit).count();
        let is_date = dates::find(number).is_some_and(|date| date.at.len() + 2 >= number.len());
        (8..=15).contains(&digits) && !is_date && !text.contains(['/', '@'])
    })
}

/// Returns the text that has no field.
pub fn fill(basics: &mut Basics, mut top: Vec<Line>, everything: &[Line]) -> Vec<String> {
    let mut unplaced = Vec::new();
    take_name(basics, &mut top, &mut unplaced);
    for line in top.iter().filter(|line| !line.cells.is_empty()) {
        let text = line.text();
        let is_long = text.len() > 110 || text.len() > 50 && text.ends_with(['.', '。']);
        if is_long && line.cells.len() == 1 && !has_email(&text) && !text.contains(['|', '•']) {
            add_body(std::slice::from_ref(line), &mut basics.summary, &mut basics.bullets);
            continue;
        }
        let has_contacts = has_email(&text);
        let mut label = None;
        for (phrase, link) in line.cells.iter().flat_map(phrases) {
            // In a form, a label and its value have a cell each.
            if link.is_none() && (is_label(&phrase) || is_network(&phrase)) {
                unplaced.extend(label.replace(phrase));
                continue;
            }
            let phrase = match label.take() {
                Some(label) => format!("{}: {phrase}", label.trim_end_matches([':', '：'])),
                None => phrase,
            };
            let is_town = has_contacts && basics.location.city.is_empty() && is_town(&phrase);
            if is_town && link.is_none() {
                basics.location.city = phrase;
            } else {
                unplaced.extend(place(basics, &phrase, link));
            }
        }
        unplaced.extend(label);
    }
    if basics.email.is_empty() {
        let found = everything.iter().find_map(|line| email(&line.text()).map(String::from));
        basics.email = found.unwrap_or_default();
    }
    // A page header repeats the name, and a field has taken the place of its label.
    let profiles = basics.profiles.iter().flat_map(|profile| [&profile.network, &profile.username]);
    let placed: Vec<_> = profiles.chain([&basics.name]).collect();
    let is_placed = |text: &str| placed.iter().any(|other| *other == text.trim_matches(['(', ')']));
    unplaced.retain(|text| !is_placed(text) && field_of(text).is_none());
    unplaced
}

#[derive(PartialEq)]
enum Field {
    Name,
    Headline,
    Place,
    Contact,
}

fn field_of(label: &str) -> Option<Field> {
    let label = label.to_lowercase().replace([' ', '\u{3000}', ':', '：', '-', '.'], "");
    let is = |names: &str| names.split(' ').any(|name| name == label);
    let fields = [
        (Field::Name, "name 姓名"),
        (Field::Headline, "求职意向 应聘职位 意向岗位 期望职位"),
        (Field::Place, "location address 地址 现居 现居地 所在地 城市 现居城市"),
        (
            Field::Contact,
            "email phone tel telephone mobile website web url 邮箱 电子邮箱 电话 手机 联系电话 网站 主页",
        ),
    ];
    fields.into_iter().find(|(_, names)| is(names)).map(|(field, _)| field)
}

/// A word or two in a row of contact details.
fn is_town(phrase: &str) -> bool {
    let shape = pattern!(r"^[A-Z][a-zà-ÿ]+(?:,? [A-Z][a-zà-ÿ]+)?$");
    shape.is_match(phrase) && !words::is_position(phrase) && !is_network(phrase)
}

fn is_network(name: &str) -> bool {
    ["微信", "WeChat", "QQ"].contains(&name) || NETWORKS.iter().any(|(_, known)| *known == name)
}

fn is_label(phrase: &str) -> bool {
    field_of(phrase).is_some() || phrase.ends_with([':', '：'])
}

/// The largest text that could be one.
fn take_name(basics: &mut Basics, top: &mut [Line], unplaced: &mut Vec<String>) {
    let title = pattern!(r"(?i)^(?:r[eé]sum[eé]|curriculum vitae|cv|个人简历|求职简历|简历)$");
    let could_be = |text: &str| {
        text.chars().count() < 60
            && text.contains(char::is_alphabetic)
            && !text.contains(|c: char| c.is_ascii_digit() || "@:：/".contains(c))
            && !title.is_match(text)
            && !is_label(text)
    };
    if top.iter().any(|line| pattern!(r"^(?:姓[ \u{3000}]*名|Name:)").is_match(&line.text())) {
        return;
    }
    let cells = top.iter().enumerate().flat_map(|(row, line)| {
        line.cells.iter().enumerate().map(move |(column, cell)| (row, column, cell))
    });
    let candidates = cells.filter(|(.., cell)| could_be(&cell.text()));
    let largest = candidates.min_by(|a, b| b.2.size.total_cmp(&a.2.size));
    let Some((row, column, _)) = largest else { return };
    let mut name = top[row].cells.remove(column);
    // A long name wraps in a sidebar.
    if let Some(next) = top.get_mut(row + 1).filter(|line| line.cells.len() == 1)
        && name.size > 15.0
        && (next.cells[0].size - name.size).abs() < 0.1
        && could_be(&next.text())
        && !words::is_position(&next.text())
    {
        name.continue_with(next.cells.remove(0));
    }
    let text = name.text();
    let parts = pattern!(r" [|–—·-] |, ").splitn(&text, 2).collect::<Vec<_>>();
    basics.name = match parts[..] {
        [name, rest] if words::is_position(rest) || title.is_match(rest) => {
            unplaced.extend(place(basics, rest, None));
            name.into()
        }
        _ if text.chars().all(|c| is_han(c) || c.is_whitespace()) => {
            text.split_whitespace().collect()
        }
        _ => text.clone(),
    };
}

/// The cell's parts between separators, each with the link that it has.
fn phrases(cell: &Cell) -> Vec<(String, Option<String>)> {
    let mut text = String::new();
    for run in cell.spans.chunk_by(|a, b| a.link == b.link) {
        text.extend(run.iter().map(|span| span.text.as_str()).chain(["|"]));
    }
    let label = pattern!(r" ([\u{3400}-\u{9fff}]{2,4}[:：]|(?:E-?mail|Phone|Tel|Mobile|Website):)");
    let text = label.replace_all(&text, "|$1");
    let phrases = split_outside_brackets(&text, pattern!(r"[|｜•◆⋄♦]| [·—/] |  +")).into_iter();
    let phrases = phrases.map(|phrase| phrase.trim_matches([' ', ',', '·', '\u{3000}']));
    let with_link = |phrase: &str| {
        let span = cell.spans.iter().find(|span| span.link.is_some() && span.text.trim() == phrase);
        (phrase.to_owned(), span.and_then(|span| span.link.clone()))
    };
    phrases.filter(|phrase| phrase.contains(char::is_alphanumeric)).map(with_link).collect()
}

/// Returns what is left of the phrase.
fn place(basics: &mut Basics, phrase: &str, link: Option<String>) -> Vec<String> {
    let labelled = phrase.split_once([':', '：']).filter(|(_, value)| !value.starts_with("//"));
    let (label, value) = labelled.map_or(("", phrase), |(label, value)| (label, value.trim()));
    let field = field_of(label);
    let mailed = link.as_deref().and_then(|link| link.strip_prefix("mailto:"));
    let site = link.clone().filter(|link| link.starts_with("http"));
    let is_free = label.is_empty();

    let (slot, found) = if let Some(found) = email(value).or(mailed) {
        (&mut basics.email, found)
    } else if let Some(found) = phone(value).filter(|_| site.is_none() && !is_network(label)) {
        (&mut basics.phone, found)
    } else if let Some(url) = site.or(words::is_address(value).then(|| value.into())) {
        add_address(basics, url, value, if field.is_none() { label } else { "" });
        return Vec::new();
    } else if is_network(label) {
        let (network, username) = (label.into(), value.into());
        basics.profiles.push(Profile { network, username, ..Profile::default() });
        return Vec::new();
    } else if field == Some(Field::Name) {
        (&mut basics.name, value)
    } else if field == Some(Field::Place) || is_free && words::is_place(value) {
        (&mut basics.location.city, value)
    } else if is_free && pattern!(r"^[0-9]{1,5} [A-Z][^,]+, ").is_match(value) {
        (&mut basics.location.address, value)
    } else if field == Some(Field::Headline) || is_free && is_headline(basics, value) {
        (&mut basics.headline, value)
    } else {
        return vec![phrase.into()];
    };
    if !slot.is_empty() && slot != found || found.len() > 300 {
        return vec![phrase.into()];
    }
    *slot = found.into();
    let beside = if field.is_some() { value } else { phrase }.splitn(2, found);
    let beside = beside.map(|rest| rest.trim_matches([' ', ',', '-', '–']));
    let beside = beside.filter(|rest| rest.contains(char::is_alphanumeric) && *rest != phrase);
    beside.flat_map(|rest| place(basics, rest, None)).collect()
}

/// It names a position, or stands between the name and the contact details.
fn is_headline(basics: &Basics, text: &str) -> bool {
    let is_next_to_name = basics.email.is_empty() && basics.phone.is_empty();
    words::is_position(text) || is_next_to_name && !text.contains(|c: char| c.is_ascii_digit())
}

fn add_address(basics: &mut Basics, url: String, shown: &str, label: &str) {
    let host = url.rsplit("://").next().and_then(|rest| rest.split('/').next()).unwrap_or_default();
    let network = NETWORKS.iter().find(|(site, _)| host.trim_start_matches("www.") == *site);
    if network.is_none() && label.is_empty() && basics.url.is_empty() && words::is_address(shown) {
        basics.url = url;
        return;
    }
    let network = network.map_or(label, |(_, name)| name);
    let username = if shown == network { &url } else { shown };
    let username = username.trim_end_matches('/');
    let username = if !is_network(network) { Some(username) } else { username.rsplit('/').next() };
    let (network, username) = (network.into(), username.unwrap_or_default().into());
    basics.profiles.push(Profile { network, username, url, ..Profile::default() });
}
