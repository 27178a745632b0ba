//! The name and contact details. A birth date, a street address and further email addresses are
//! not what everyone wants printed, so they go to the notes.

use document::Profile;

use super::description;
use super::tables::Tables;
use crate::Unreadable;
use crate::draft::Draft;
use crate::object::Object;

pub fn read(draft: &mut Draft, tables: &mut Tables) -> Result<(), Unreadable> {
    for (index, mut row) in tables.rows("Profile.csv", "First Name")?.into_iter().enumerate() {
        if index == 0 {
            profile(draft, &mut row);
        }
        draft.keep(row);
    }

    let emails = tables.rows("Email Addresses.csv", "Email Address")?.into_iter();
    let mut emails: Vec<_> =
        emails.map(|mut row| (row.flag("Primary") != Some(true), row)).collect();
    emails.sort_by_key(|(is_secondary, _)| *is_secondary);
    for (_, mut row) in emails {
        if draft.document.basics.email.is_empty() {
            draft.document.basics.email = row.text(&["Email Address"]);
        }
        row.discard(&["Confirmed", "Updated On"]);
        draft.keep(row);
    }

    for mut row in tables.rows("PhoneNumbers.csv", "Number")? {
        if draft.document.basics.phone.is_empty() {
            let parts = [row.text(&["Number"]), row.text(&["Extension"])];
            draft.document.basics.phone = parts.join(" x").trim_end_matches(" x").into();
        }
        row.discard(&["Type"]);
        draft.keep(row);
    }
    Ok(())
}

fn profile(draft: &mut Draft, row: &mut Object) {
    let basics = &mut draft.document.basics;
    basics.name = full_name(&row.text(&["First Name"]), &row.text(&["Last Name"]));
    basics.headline = row.text(&["Headline"]);
    basics.location.address = row.text(&["Geo Location"]);
    (basics.summary, basics.bullets) = description(&row.text(&["Summary"])).finish();
    for site in bracketed(&row.text(&["Websites"])) {
        let (label, url) = match site.split_once(':') {
            Some((label, url)) if !url.starts_with("//") => (label, url),
            _ => ("", site),
        };
        // Capitals mark LinkedIn's own categories, such as PORTFOLIO.
        let is_category = !label.contains(|c: char| !c.is_ascii_uppercase());
        if is_category && basics.url.is_empty() {
            basics.url = url.into();
        } else {
            let network = if is_category { String::new() } else { label.into() };
            basics.profiles.push(Profile { network, url: url.into(), ..Profile::default() });
        }
    }
    for handle in bracketed(&row.text(&["Twitter Handles"])) {
        let (network, username) = ("Twitter".into(), handle.into());
        basics.profiles.push(Profile { network, username, ..Profile::default() });
    }
}

/// Chinese, Japanese and Korean names have the family name first, and no space.
fn full_name(first: &str, last: &str) -> String {
    if first.chars().chain(last.chars()).all(|c| c >= '\u{2e80}') {
        format!("{last}{first}")
    } else {
        format!("{first} {last}").trim().into()
    }
}

fn bracketed(list: &str) -> impl Iterator<Item = &str> {
    let members = list.split(',').map(|member| member.trim().trim_matches(['[', ']']));
    members.filter(|member| !member.is_empty())
}
