//! A resume as a template receives it: only what is printed, with headings, dates and links resolved.
//!
//! All decisions about language and punctuation are made here, so a template is only layout.

mod breaks;
mod line;

use serde::Serialize;

use document::{
    Basics, Date, Document, Item, Language, Location, Paper, Profile, SectionKind, link_target,
};
pub use line::Line;

#[derive(Serialize)]
pub struct Sheet {
    pub language: Language,
    pub paper: Paper,
    pub accent: String,
    /// For the PDF's properties.
    pub title: String,
    pub author: String,
    pub name: Option<Line>,
    pub headline: Option<Line>,
    pub contact_heading: &'static str,
    pub contacts: Vec<Contact>,
    pub summary_heading: &'static str,
    pub summary: Option<Line>,
    pub sections: Vec<Block>,
}

#[derive(Serialize)]
pub struct Contact {
    pub label: Option<Line>,
    pub value: Line,
}

#[derive(Serialize)]
pub struct Block {
    pub kind: SectionKind,
    pub heading: Option<Line>,
    pub entries: Vec<Entry>,
}

#[derive(Serialize)]
pub struct Entry {
    /// Leads the entry: the title, or failing that the organization.
    pub title: Option<Line>,
    pub subtitle: Option<Line>,
    pub dates: Option<Line>,
    pub location: Option<Line>,
    pub url: Option<Line>,
    pub summary: Option<Line>,
    pub bullets: Vec<Line>,
    pub keywords: Option<Line>,
    /// It has only a title, a subtitle and keywords, as a skill does, and can be set on one line.
    pub brief: bool,
}

impl Sheet {
    pub fn of(document: &Document) -> Self {
        let Document { language, design, basics, sections, .. } = document.visible();
        let blocks = sections.iter().map(|section| Block {
            kind: section.kind,
            heading: Line::plain(section.heading(language)),
            entries: section.items.iter().map(|item| entry(section.kind, item, language)).collect(),
        });
        Self {
            language,
            paper: design.paper,
            accent: design.accent,
            title: join(&[&basics.name, language.pick("Resume", "简历")], " – "),
            author: basics.name.trim().into(),
            name: Line::plain(&basics.name),
            headline: Line::plain(&basics.headline),
            contact_heading: language.pick("Contact", "联系方式"),
            contacts: contacts(&basics, language),
            summary_heading: language.pick("Summary", "个人简介"),
            summary: Line::rich(&basics.summary),
            sections: blocks.collect(),
        }
    }
}

fn entry(kind: SectionKind, item: &Item, language: Language) -> Entry {
    use SectionKind::{Education, Interests, Languages, Skills};
    let Item { title, organization, detail, note, .. } = item;
    let (title, rest) = match kind {
        Education => {
            let degree = language.pick(join(&[title, detail], ", "), join(&[detail, title], " "));
            (degree, [organization.clone(), grade(note, language), String::new()])
        }
        _ => (title.clone(), [organization.clone(), detail.clone(), note.clone()]),
    };
    let mut parts = [&title].into_iter().chain(&rest).filter(|part| !part.trim().is_empty());
    let mut entry = Entry {
        title: parts.next().and_then(|lead| Line::plain(lead)),
        subtitle: Line::plain(&join(&parts.map(String::as_str).collect::<Vec<_>>(), " · ")),
        dates: Line::plain(&Date::period(&item.start, &item.end, language)),
        location: Line::plain(&item.location),
        url: Line::linked(&item.url, link_target(&item.url)),
        summary: Line::rich(&item.summary),
        bullets: item.bullets.iter().filter_map(|bullet| Line::rich(&bullet.text)).collect(),
        keywords: Line::list(&item.keywords, language.pick(", ", "、")),
        brief: false,
    };
    entry.brief = matches!(kind, Skills | Languages | Interests)
        && entry.bullets.is_empty()
        && [&entry.dates, &entry.location, &entry.url, &entry.summary].iter().all(|f| f.is_none());
    entry
}

/// A bare `3.8/4.0` needs a label; `First class` does not.
fn grade(note: &str, language: Language) -> String {
    let is_bare =
        note.starts_with(|c: char| c.is_ascii_digit()) && !note.contains(char::is_alphabetic);
    if is_bare { format!("{} {note}", language.pick("Grade", "成绩")) } else { note.into() }
}

fn contacts(basics: &Basics, language: Language) -> Vec<Contact> {
    let Basics { email, phone, url, .. } = basics;
    let is_one_address = email.matches('@').count() == 1 && !email.trim().contains([' ', '?', ',']);
    let mailto = is_one_address.then(|| format!("mailto:{}", email.trim()));
    // With an extension or a second number, the digits would dial wrongly.
    let is_one_number = phone.chars().all(|c| c.is_ascii_digit() || "+-.() ".contains(c));
    let digits = phone.replace("(0)", "").replace(|c: char| !c.is_ascii_digit() && c != '+', "");
    let lines = [
        Line::linked(email, mailto.as_deref().and_then(link_target)),
        Line::linked(phone, is_one_number.then(|| format!("tel:{digits}"))),
        Line::plain(&place(&basics.location, language)),
        Line::linked(url, link_target(url)),
    ];
    let unlabelled = lines.into_iter().flatten().map(|value| Contact { label: None, value });
    unlabelled.chain(basics.profiles.iter().filter_map(profile)).collect()
}

/// Paper has no links, so the address is printed, and the user name too unless the address shows it.
fn profile(Profile { network, username, url, .. }: &Profile) -> Option<Contact> {
    let (label, value) = match url.trim() {
        "" => (network.clone(), username),
        url_text if url_text.contains(username.trim()) => (network.clone(), url),
        _ => (join(&[network, username], " "), url),
    };
    Some(Contact { label: Line::plain(&label), value: Line::linked(value, link_target(url))? })
}

fn place(location: &Location, language: Language) -> String {
    let Location { address, city, region, postal_code, country_code } = location;
    let region = if region == city { "" } else { region };
    match language {
        Language::En => {
            join(&[address, city, &join(&[region, postal_code], " "), country_code], ", ")
        }
        Language::Zh => {
            join(&[&join(&[region, city, address, postal_code], " "), country_code], ", ")
        }
    }
}

/// Joins the parts that are there, so a missing one leaves no separator behind.
fn join(parts: &[&str], separator: &str) -> String {
    let present: Vec<_> = parts.iter().map(|part| part.trim()).filter(|p| !p.is_empty()).collect();
    present.join(separator)
}
