//! RenderCV's YAML, or the same in JSON.

mod entries;

use document::{Language, Profile, Section, SectionKind, Word};

use crate::draft::Draft;
use crate::object::{Object, same_key};
use crate::prose::{plain, tidy};
use crate::{Imported, Unreadable};
use entries::line;

/// RenderCV stores only a user name, and knows where each network keeps it.
const PROFILE_ADDRESSES: [(&str, &str); 13] = [
    ("LinkedIn", "linkedin.com/in/"),
    ("GitHub", "github.com/"),
    ("GitLab", "gitlab.com/"),
    ("Instagram", "instagram.com/"),
    ("ORCID", "orcid.org/"),
    ("StackOverflow", "stackoverflow.com/users/"),
    ("ResearchGate", "researchgate.net/profile/"),
    ("YouTube", "youtube.com/@"),
    ("Google Scholar", "scholar.google.com/citations?user="),
    ("Telegram", "t.me/"),
    ("Leetcode", "leetcode.com/u/"),
    ("X", "x.com/"),
    ("Bluesky", "bsky.app/profile/"),
];

/// What a section's title may contain, besides the usual heading of its kind.
const TITLE_WORDS: [(&str, SectionKind); 11] = {
    use SectionKind::*;
    [
        ("volunteer", Volunteer),
        ("project", Projects),
        ("skill", Skills),
        ("technolog", Skills),
        ("award", Awards),
        ("honor", Awards),
        ("certific", Certificates),
        ("language", Languages),
        ("interest", Interests),
        ("hobbies", Interests),
        ("reference", References),
    ]
};

pub fn import(mut root: Object) -> Result<Imported, Unreadable> {
    let mut draft = Draft::default();
    let mut cv = root.object("cv");
    basics(&mut draft, &mut cv);
    for (title, mut holder) in cv.object("sections").split() {
        section(&mut draft, &title, &mut holder);
        draft.keep(holder);
    }
    cv.discard(&["sort_entries"]);
    draft.keep(cv);

    // The rest of these is styling for RenderCV's own themes.
    let mut design = root.object("design");
    draft.paper(&design.object("page").text(&["size"]));
    draft.accent(&design.object("colors").text(&["section_titles"]));
    draft.stated_language = language(&root.object("locale").text(&["language"]));
    root.discard(&["settings", "rendercv_settings", "locale_catalog"]);
    draft.keep(root);
    draft.finish()
}

fn basics(draft: &mut Draft, cv: &mut Object) {
    draft.photo(cv.text(&["photo"]), false);
    draft.document.basics.name = line(draft, cv, &["name"], None);
    draft.document.basics.headline = line(draft, cv, &["headline", "label"], None);
    draft.document.basics.location.address = line(draft, cv, &["location"], None);
    let basics = &mut draft.document.basics;
    basics.email = cv.joined(&["email"], ", ");
    basics.phone = cv.joined(&["phone"], ", ").replace("tel:", "");
    let mut websites = cv.list(&["website"]).into_iter();
    basics.url = websites.next().unwrap_or_default();
    basics.profiles.extend(websites.map(|url| Profile { url, ..Profile::default() }));

    let networks = cv.objects(&["social_networks"], "username");
    for mut from in networks.into_iter().chain(cv.objects(&["custom_connections"], "placeholder")) {
        let (network, mut url) = (from.text(&["network"]), from.text(&["url"]));
        let username = from.text(&["username", "placeholder"]);
        let known = PROFILE_ADDRESSES.iter().find(|(name, _)| same_key(name, &network));
        if let Some((_, address)) = known.filter(|_| url.is_empty() && !username.is_empty()) {
            url = format!("https://{address}{}", username.trim_start_matches('@'));
        }
        draft.document.basics.profiles.push(Profile {
            network,
            username,
            url,
            ..Profile::default()
        });
        from.discard(&["fontawesome_icon"]);
        draft.keep(from);
    }
}

fn section(draft: &mut Draft, key: &str, holder: &mut Object) {
    let title = heading(key);
    let entries = holder.objects(&[key], entries::TEXT);
    let kind = kind(&title, &entries);
    let items = entries::read(draft, kind, entries);
    let is_summary = Language::ALL.iter().any(|it| same_key(&title, it.word(Word::Summary)));
    if is_summary
        && draft.document.basics.summary.is_blank()
        && items.iter().all(entries::is_only_prose)
    {
        let basics = &mut draft.document.basics;
        for item in items {
            basics.summary.0.extend([plain("\n")].into_iter().chain(item.summary.0));
            basics.bullets.extend(item.bullets);
        }
        basics.summary = tidy(std::mem::take(&mut basics.summary.0));
    } else {
        draft.document.sections.push(Section { kind, title, items, ..Section::default() });
    }
}

fn kind(title: &str, entries: &[Object]) -> SectionKind {
    let has = |key| entries.iter().any(|entry| entry.peek(key).is_some());
    let lower = title.to_lowercase();
    let is_named = |(word, kind): &&(&str, SectionKind)| {
        lower.contains(word)
            || Language::ALL.iter().any(|it| it.word(Word::Heading(*kind)) == title)
    };
    match TITLE_WORDS.iter().find(is_named).map(|(_, kind)| *kind) {
        _ if has("institution") => SectionKind::Education,
        _ if has("authors") => SectionKind::Publications,
        Some(SectionKind::Volunteer) => SectionKind::Volunteer,
        _ if has("company") => SectionKind::Work,
        named => named.unwrap_or_default(),
    }
}

/// `awards_and_honors` prints as `Awards and Honors`; a key with a capital or a space, as typed.
fn heading(key: &str) -> String {
    let key = crate::object::clean(key);
    if key.contains(|c: char| c == ' ' || c.is_uppercase()) {
        return key;
    }
    let word = |(index, word): (usize, &str)| {
        let is_small = index > 0
            && ["a", "an", "and", "at", "for", "in", "of", "on", "or", "the", "to"].contains(&word);
        let mut letters = word.chars();
        match letters.next() {
            Some(first) if !is_small => first.to_uppercase().chain(letters).collect(),
            _ => word.to_owned(),
        }
    };
    key.split('_').enumerate().map(word).collect::<Vec<_>>().join(" ")
}

fn language(name: &str) -> Language {
    let names = "english chinese japanese korean german french spanish russian greek arabic hebrew";
    let name = name.to_lowercase();
    let mut languages = names.split(' ').zip(Language::ALL);
    let named = languages.find(|(known, _)| name.ends_with(known)).map(|(_, language)| language);
    named.or_else(|| serde_json::from_value(name.into()).ok()).unwrap_or_default()
}
