//! The ZIP archive that LinkedIn gives as "a copy of your data".

mod profile;
mod tables;

use std::io::Cursor;
use std::mem::take;

use document::{Item, Role, Section, SectionKind};
use zip::ZipArchive;

use crate::draft::Draft;
use crate::object::Object;
use crate::prose::{Prose, add_line};
use crate::{Imported, Unreadable};
use tables::Tables;

/// Each file, a column that marks its header, and the section that it fills.
const SECTIONS: [(&str, &str, SectionKind); 9] = [
    ("Positions.csv", "Company Name", SectionKind::Work),
    ("Education.csv", "School Name", SectionKind::Education),
    ("Projects.csv", "Title", SectionKind::Projects),
    ("Skills.csv", "Name", SectionKind::Skills),
    ("Volunteering.csv", "Company Name", SectionKind::Volunteer),
    ("Honors.csv", "Title", SectionKind::Awards),
    ("Certifications.csv", "Name", SectionKind::Certificates),
    ("Publications.csv", "Name", SectionKind::Publications),
    ("Languages.csv", "Name", SectionKind::Languages),
];

pub fn import(zip: ZipArchive<Cursor<&[u8]>>) -> Result<Imported, Unreadable> {
    let mut tables = Tables::new(zip);
    let mut draft = Draft::default();
    profile::read(&mut draft, &mut tables)?;
    for (file, column, kind) in SECTIONS {
        let rows = tables.rows(file, column)?.into_iter();
        let items = rows.map(|row| item(&mut draft, kind, row)).collect();
        let items = match kind {
            SectionKind::Work => by_employer(items),
            SectionKind::Skills => as_keywords(items),
            _ => items,
        };
        draft.document.sections.push(Section { kind, items, ..Section::default() });
    }
    if !tables.found_any {
        return Err(Unreadable::OtherFormat(
            "a ZIP archive, but neither a Word file nor a LinkedIn export with Profile.csv or Positions.csv",
        ));
    }
    draft.finish()
}

fn item(draft: &mut Draft, kind: SectionKind, mut row: Object) -> Item {
    let start = row.text(&["Started On", "Start Date"]);
    let end = row.text(&["Finished On", "End Date", "Published On", "Issued On"]);
    let (start, end) = match kind {
        // A certificate with no expiry was issued once, and does not "continue".
        SectionKind::Certificates if end.is_empty() => (end, draft.date(start)),
        _ => draft.ends(start, end),
    };
    let (mut summary, bullets) = description(&row.text(&["Description", "Notes"])).finish();
    add_line(&mut summary, row.text(&["Activities"]).into());
    let item = Item {
        title: row.text(&["Title", "Name", "Degree Name", "Role"]),
        organization: row.text(&[
            "Company Name",
            "School Name",
            "Authority",
            "Publisher",
            "Issuer",
        ]),
        detail: row.text(&["Proficiency", "Cause"]),
        note: row.text(&["License Number"]),
        location: row.text(&["Location"]),
        url: row.text(&["Url"]),
        start,
        end,
        summary,
        bullets,
        ..Item::default()
    };
    draft.keep(row);
    item
}

/// A list whose line breaks were flattened still has its marks.
fn description(text: &str) -> Prose {
    let is_flattened = !text.contains('\n') && (text.starts_with('•') || text.contains("  •"));
    Prose::typed(&if is_flattened { text.replace(" •", "\n•") } else { text.into() })
}

/// Positions in a row at one employer and place become its roles.
fn by_employer(positions: Vec<Item>) -> Vec<Item> {
    let role = |item: &mut Item| Role {
        title: take(&mut item.title),
        start: take(&mut item.start),
        end: take(&mut item.end),
        summary: take(&mut item.summary),
        bullets: take(&mut item.bullets),
        ..Role::default()
    };
    let employer = |item: &Item| {
        [&item.organization, &item.location, &item.url, &item.detail, &item.note].map(String::clone)
    };
    let mut items: Vec<Item> = Vec::new();
    for mut position in positions {
        match items.last_mut() {
            Some(last)
                if !last.organization.is_empty() && employer(last) == employer(&position) =>
            {
                if last.roles.is_empty() {
                    last.roles = vec![role(last)];
                }
                last.roles.push(role(&mut position));
            }
            _ => items.push(position),
        }
    }
    items
}

/// Skills are bare names, which would take a line each.
fn as_keywords(skills: Vec<Item>) -> Vec<Item> {
    let is_bare = |skill: &Item| Item { title: String::new(), ..skill.clone() }.is_blank();
    let (bare, mut items): (Vec<_>, Vec<_>) = skills.into_iter().partition(is_bare);
    let keywords = bare.into_iter().map(|skill| skill.title).filter(|name| !name.is_empty());
    items.insert(0, Item { keywords: keywords.collect(), ..Item::default() });
    items
}
