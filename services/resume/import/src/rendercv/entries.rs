//! Entries carry no type, so each key is taken for what it is wherever it stands.

use document::{Item, RichText, SectionKind};
use serde_json::Value;

use crate::draft::Draft;
use crate::markdown;
use crate::object::Object;
use crate::prose::{add_line, bullet};

/// The key that a bare string is put under.
pub const TEXT: &str = "text";
const MAX_DETAIL_CHARS: usize = 200;

pub fn read(draft: &mut Draft, kind: SectionKind, entries: Vec<Object>) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    for from in entries {
        let item = entry(draft, kind, from);
        let is_list = is_only_prose(&item) && item.summary.is_blank();
        match items.last_mut() {
            Some(last) if is_list && is_only_prose(last) => last.bullets.extend(item.bullets),
            _ => items.push(item),
        }
    }
    items
}

pub fn is_only_prose(item: &Item) -> bool {
    let Item { title, organization, detail, note, location, url, start, end, keywords, .. } = item;
    keywords.is_empty()
        && [title, organization, detail, note, location, url, start, end]
            .iter()
            .all(|line| line.is_empty())
}

fn entry(draft: &mut Draft, kind: SectionKind, mut from: Object) -> Item {
    let mut url = from.text(&["url"]);
    let doi = from.text(&["doi"]);
    if url.is_empty() && !doi.is_empty() {
        url = format!("https://doi.org/{}", doi.trim_start_matches("https://doi.org/"));
    }
    let mut field = |names| line(draft, &mut from, names, Some(&mut url));
    let mut item = Item {
        title: field(&["position", "degree", "name", "title", "label"]),
        organization: field(&["company", "institution", "journal"]),
        detail: field(&["area"]),
        note: field(&["grade"]),
        location: field(&["location"]),
        ..Item::default()
    };
    if !url.contains(&doi) {
        add_line(&mut item.summary, format!("DOI: {doi}").into());
    }
    item.url = url;

    let (date, start, end) =
        (from.text(&["date"]), from.text(&["start_date"]), from.text(&["end_date"]));
    (item.start, item.end) = if date.is_empty() {
        draft.ends(start, end)
    } else {
        draft.keep_text(&from, "start_date", &start);
        draft.keep_text(&from, "end_date", &end);
        draft.period(date)
    };

    details(&mut item, kind, markdown::read(&from.joined(&["details"], ", ")));
    for text in [from.joined(&["authors"], ", "), from.text(&["summary"]), from.text(&[TEXT])] {
        add_line(&mut item.summary, markdown::read(&text));
    }
    rejoin_colons(&mut from);
    for text in from.list(&["highlights", "bullet", "number", "reversed_number"]) {
        // YAML folds an indented sub-list into its bullet, and RenderCV unfolds it at these marks.
        item.bullets.push(bullet(markdown::read(&text.replace(" - ", "\n- "))));
    }
    draft.keep(from);
    item
}

/// An unquoted `- GPA: 3.9` is a mapping to YAML, and a line of text to whoever typed it.
fn rejoin_colons(entry: &mut Object) {
    for highlight in
        entry.rest.get_mut("highlights").and_then(Value::as_array_mut).into_iter().flatten()
    {
        let pair =
            highlight.as_object().filter(|pairs| pairs.len() == 1).and_then(|p| p.iter().next());
        if let Some((before, Value::String(after))) = pair {
            *highlight = format!("{before}: {after}").into();
        }
    }
}

fn details(item: &mut Item, kind: SectionKind, details: RichText) {
    let text = details.plain();
    let is_plain = details == text.clone().into();
    let keywords: Vec<_> = text.split(", ").filter(|word| !word.is_empty()).collect();
    let is_short = |text: &str| text.chars().count() <= MAX_DETAIL_CHARS;
    let is_list = matches!(kind, SectionKind::Skills | SectionKind::Interests);
    if is_plain && is_list && keywords.iter().all(|word| is_short(word)) {
        item.keywords = keywords.into_iter().map(String::from).collect();
    } else if is_plain && is_short(&text) && item.detail.is_empty() {
        item.detail = text;
    } else {
        add_line(&mut item.summary, details);
    }
}

/// A field with no formatting. Its first link fills `url` if that is empty; others are kept aside.
pub fn line(
    draft: &mut Draft,
    from: &mut Object,
    names: &[&str],
    mut url: Option<&mut String>,
) -> String {
    let text = markdown::read(&from.joined(names, ", "));
    let mut links: Vec<_> = text.0.iter().filter_map(|span| span.link.as_ref()).collect();
    links.dedup();
    for link in links {
        match url.as_deref_mut() {
            Some(url) if url.is_empty() || url == link => url.clone_from(link),
            _ => draft.keep_text(from, "link", link),
        }
    }
    text.plain()
}
