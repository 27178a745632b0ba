//! Reactive Resume, versions 4 to 6. None states its version, and they differ mostly in the names
//! of keys, so one reader takes them all.

mod basics;
mod items;
mod layout;

use document::{Item, Language, Section, SectionKind, Word};

use crate::draft::Draft;
use crate::object::{Object, same_key};
use crate::{Imported, Unreadable, html};
use layout::Layout;

/// Keys of sections and items that hold no words of the owner's.
const LOOKS: [&str; 12] = [
    "id",
    "icon",
    "iconColor",
    "columns",
    "separateLinks",
    "showHeading",
    "keepTogether",
    "layout",
    "keywordLayout",
    "options",
    "inlineLink",
    "showLinkInTitle",
];

pub fn import(mut root: Object) -> Result<Imported, Unreadable> {
    let mut draft = Draft::default();
    let layout = metadata(&mut draft, root.object("metadata"));
    basics::read(&mut draft, &mut root);

    let mut sections = root.object("sections");
    let custom_v4 = sections.object("custom");
    let mut found = vec![("summary".to_owned(), root.object("summary"))];
    for (id, mut holder) in sections.split().chain(custom_v4.split()) {
        found.push((id.clone(), holder.object(&id)));
        draft.keep(holder);
    }
    for mut from in root.objects(&["customSections"], "title") {
        found.push((from.text(&["id"]), from));
    }
    found.sort_by_cached_key(|(id, _)| layout.place(id));
    for (id, from) in found {
        section(&mut draft, &layout, &id, from);
    }
    root.discard(&["$schema", "version"]);
    draft.keep(root);
    draft.finish()
}

/// The rest of it is styling for Reactive Resume's own templates.
fn metadata(draft: &mut Draft, mut from: Object) -> Layout {
    let mut page = from.object("page");
    draft.paper(&page.text(&["format"]));
    let locale = page.text(&["locale"]);
    draft.stated_language =
        serde_json::from_value(format!("{locale:.2}").into()).unwrap_or_default();
    draft.accent(&from.object("theme").text(&["primary"]));
    draft.accent(&from.object("design").object("colors").text(&["primary"]));
    draft.document.notes = items::as_text(html::read(&from.text(&["notes"])));
    Layout::read(&mut from)
}

fn section(draft: &mut Draft, layout: &Layout, id: &str, mut from: Object) {
    let stated_type = from.text(&["type"]);
    let type_name = if stated_type.is_empty() { id } else { &stated_type };
    let mut section = Section {
        kind: kind(type_name),
        title: from.text(&["title", "name"]),
        // Reactive Resume prints only what its layout names.
        hidden: is_hidden(&mut from) || !layout.shows(id),
        starts_page: from.flag("startOnNewPage").unwrap_or(false) || layout.starts_page(id),
        ..Section::default()
    };
    let (summary, bullets) = html::read(&from.text(&["content"])).finish();
    let entries = from.objects(&["items"], "name");
    if same_key(id, "profiles") {
        if !entries.is_empty() && !same_key(&section.title, "profiles") {
            draft.keep_text(&from, "title", &section.title);
        }
        entries.into_iter().for_each(|from| basics::profile(draft, from, section.hidden));
    } else {
        section
            .items
            .extend(entries.into_iter().map(|from| items::read(draft, section.kind, from)));
    }

    // The document's summary has neither a title of its own nor a way to be hidden.
    let is_usual = |language: &Language| same_key(&section.title, language.word(Word::Summary));
    let has_usual_title = section.title.is_empty() || Language::ALL.iter().any(is_usual);
    let basics = &mut draft.document.basics;
    let is_vacant = basics.summary.is_blank() && basics.bullets.is_empty();
    if same_key(id, "summary") && has_usual_title && !section.hidden && is_vacant {
        (basics.summary, basics.bullets) = (summary, bullets);
    } else {
        section.items.insert(0, Item { summary, bullets, ..Item::default() });
    }
    draft.document.sections.push(section);
    keep(draft, from);
}

fn kind(name: &str) -> SectionKind {
    match name.to_lowercase().as_str() {
        "experience" => SectionKind::Work,
        "certifications" => SectionKind::Certificates,
        "cover-letter" => SectionKind::Letter,
        name => serde_json::from_value(name.into()).unwrap_or_default(),
    }
}

/// Version 4 says `visible`, and later ones `hidden`.
fn is_hidden(from: &mut Object) -> bool {
    let (hidden, visible) = (from.flag("hidden"), from.flag("visible"));
    hidden == Some(true) || visible == Some(false)
}

fn keep(draft: &mut Draft, mut from: Object) {
    from.discard(&LOOKS);
    draft.keep(from);
}
