use document::{Date, Item, RichText, Role, SectionKind, Span};

use super::{is_hidden, keep};
use crate::draft::Draft;
use crate::html;
use crate::object::Object;
use crate::prose::{Prose, add_line, plain};

const TITLE: &[&str] = &["name", "title", "language", "network", "degree", "studyType", "position"];
const ORGANIZATION: &[&str] =
    &["company", "institution", "school", "organization", "awarder", "issuer", "publisher"];
/// `position` is left only where `name` took the title, as in a reference.
const DETAIL: &[&str] = &["area", "proficiency", "fluency", "username", "position"];

pub fn read(draft: &mut Draft, kind: SectionKind, mut from: Object) -> Item {
    let (start, end) = dates(draft, &mut from);
    let (url, label) = link(draft, &mut from);
    let mut item = Item {
        hidden: is_hidden(&mut from),
        title: from.text(TITLE),
        organization: from.text(ORGANIZATION),
        detail: from.text(DETAIL),
        note: from.text(&["score", "grade", "phone"]),
        location: from.joined(&["location"], ", "),
        keywords: from.list(&["keywords"]),
        start,
        end,
        ..Item::default()
    };
    if item.note.is_empty() {
        item.note = level(from.text(&["level"]));
    }

    // In version 4, `description` is one plain line and the HTML is in `summary`.
    let description = from.text(&["description"]);
    let mut body = from.text(&["summary", "content"]);
    let is_line =
        !description.contains(['\n']) && !description.contains("</") && description.len() <= 200;
    if is_line && item.detail.is_empty() {
        item.detail = description;
    } else if !description.is_empty() {
        body = format!("{description}<br>{body}");
    }
    (item.summary, item.bullets) = html::read(&body).finish();

    if label.is_empty() {
        item.url = url;
    } else {
        let link = (!url.is_empty()).then_some(url);
        add_line(&mut item.summary, RichText(vec![Span { link, ..plain(&label) }]));
    }
    if kind == SectionKind::Letter {
        address(&mut item, &as_text(html::read(&from.text(&["recipient"]))));
    }
    let roles = from.objects(&["roles"], "position").into_iter();
    item.roles = roles.map(|from| role(draft, from)).filter(|role| !role.is_blank()).collect();
    keep(draft, from);
    item
}

fn role(draft: &mut Draft, mut from: Object) -> Role {
    let (start, end) = dates(draft, &mut from);
    let (summary, bullets) = html::read(&from.text(&["description"])).finish();
    let (hidden, title) = (is_hidden(&mut from), from.text(&["position"]));
    keep(draft, from);
    Role { id: String::new(), hidden, title, start, end, summary, bullets }
}

/// Where version 6 has `dates`, its `period` or `date` only repeats them.
fn dates(draft: &mut Draft, item: &mut Object) -> (String, String) {
    let typed = item.text(&["period", "date"]);
    let mut from = item.object("dates");
    let (raw, start, end) = (from.text(&["raw"]), from.text(&["start"]), from.text(&["end"]));
    let end = if from.flag("present") == Some(true) { Date::Present.to_string() } else { end };
    if from.flag("expected") == Some(true) {
        draft.keep_text(&from, "expected", &end);
    }
    draft.keep(from);
    match (raw.is_empty(), start.is_empty(), end.is_empty()) {
        (false, ..) => draft.period(raw),
        (true, true, true) => draft.period(typed),
        (true, false, true) => draft.period(start),
        (true, _, false) => (draft.date(start), draft.date(end)),
    }
}

/// The address, and its label if that says something more.
pub fn link(draft: &mut Draft, owner: &mut Object) -> (String, String) {
    let name = if owner.peek("website").is_some() { "website" } else { "url" };
    let mut from = owner.object(name);
    let (mut url, label) = (from.text(&["href", "url"]), from.text(&["label"]));
    keep(draft, from);
    if url.is_empty() {
        url = owner.text(&["link", "url", "website"]);
    }
    let label = if url.contains(&label) { String::new() } else { label };
    (url, label)
}

/// Reactive Resume draws 1 to 5 as dots, and nothing for 0.
fn level(typed: String) -> String {
    match typed.parse::<f32>() {
        Ok(0.0) => String::new(),
        Ok(level) => format!("{level}/5"),
        Err(_) => typed,
    }
}

/// A letter prints these four fields as the lines of its recipient.
fn address(letter: &mut Item, recipient: &str) {
    let Item { organization, detail, note, location, .. } = letter;
    let mut lines = recipient.lines();
    for (field, line) in
        [organization, detail, note].into_iter().filter(|f| f.is_empty()).zip(&mut lines)
    {
        *field = line.into();
    }
    let rest: Vec<_> = lines.chain([location.as_str()]).filter(|line| !line.is_empty()).collect();
    *location = rest.join(", ");
}

/// For a field with no formatting. A link's address follows its text.
pub fn as_text(prose: Prose) -> String {
    let (summary, bullets) = prose.finish();
    let bullets =
        bullets.into_iter().flat_map(|bullet| [vec![plain("\n• ")], bullet.text.0].concat());
    let spans = summary.0.into_iter().chain(bullets).map(|span| match span.link {
        Some(link) if link != span.text => format!("{} ({link})", span.text),
        _ => span.text,
    });
    spans.collect::<String>().trim().into()
}
