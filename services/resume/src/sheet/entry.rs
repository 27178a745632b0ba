use serde::Serialize;

use super::Line;
use document::{Bullet, Date, DateFormat, Item, Language, Role, SectionKind, Word, link_target};

#[derive(Default, Serialize)]
pub struct Entry {
    /// Leads the entry: the title, or failing that the organization.
    pub title: Option<Line>,
    pub subtitle: Option<Line>,
    /// The same words with the organization leading, as Chinese resumes and letters have them.
    pub organization_first: Vec<Line>,
    pub dates: Option<Line>,
    pub location: Option<Line>,
    pub url: Option<Line>,
    pub summary: Option<Line>,
    pub bullets: Vec<Line>,
    pub keywords: Option<Line>,
    /// Each has only a title, dates, a summary and bullets.
    pub roles: Vec<Entry>,
    /// It has only a title, a subtitle and keywords, as a skill does, and can be set on one line.
    pub brief: bool,
    pub starts_page: bool,
}

/// What decides how an item is worded.
pub struct Context {
    pub kind: SectionKind,
    pub language: Language,
    pub dates: DateFormat,
}

impl Context {
    pub fn entry(&self, item: &Item) -> Entry {
        use SectionKind::{Interests, Languages, Skills};
        let at = |name| Line::at(format!("{}.{name}", item.id));
        let [title, organization, detail, note] = self.names(item);
        let by_title = [&title, &organization, &detail, &note];
        let by_organization = [&organization, &title, &detail, &note];
        let order = if item.roles.is_empty() { by_title } else { by_organization };
        let mut names = order.into_iter().flatten().cloned();
        let mut entry = Entry {
            title: names.next(),
            subtitle: Line::joined(names.map(Some), " · "),
            organization_first: by_organization.into_iter().flatten().cloned().collect(),
            dates: self.period(&item.id, &item.start, &item.end),
            location: Line::plain(&item.location).map(at("location")),
            url: Line::linked(&item.url, link_target(&item.url)).map(at("url")),
            summary: Line::rich(&item.summary).map(at("summary")),
            bullets: bullets(&item.bullets),
            keywords: Line::list(&item.keywords, self.language.comma()).map(at("keywords")),
            roles: item.roles.iter().map(|role| self.role(role)).collect(),
            brief: false,
            starts_page: item.starts_page,
        };
        let long_parts = [&entry.dates, &entry.location, &entry.url, &entry.summary];
        entry.brief = matches!(self.kind, Skills | Languages | Interests)
            && entry.bullets.is_empty()
            && entry.roles.is_empty()
            && long_parts.iter().all(|part| part.is_none());
        entry
    }

    /// The title, organization, detail and note. A degree takes its subject into its title.
    fn names(&self, item: &Item) -> [Option<Line>; 4] {
        let line = |name, text| Line::plain(text).map(Line::at(format!("{}.{name}", item.id)));
        let (title, detail) = (line("title", &item.title), line("detail", &item.detail));
        let organization = line("organization", &item.organization);
        if self.kind != SectionKind::Education {
            return [title, organization, detail, line("note", &item.note)];
        }
        let degree = match self.language.is_east_asian() {
            true => Line::joined([detail, title], " "),
            false => Line::joined([title, detail], self.language.comma()),
        };
        [degree, organization, None, line("note", &self.grade(&item.note))]
    }

    /// A bare `3.8/4.0` needs a label; `First class` does not.
    fn grade(&self, note: &str) -> String {
        let is_bare =
            note.starts_with(|c: char| c.is_ascii_digit()) && !note.contains(char::is_alphabetic);
        if is_bare { format!("{} {note}", self.language.word(Word::Grade)) } else { note.into() }
    }

    fn role(&self, role: &Role) -> Entry {
        let at = |name| Line::at(format!("{}.{name}", role.id));
        Entry {
            title: Line::plain(&role.title).map(at("title")),
            dates: self.period(&role.id, &role.start, &role.end),
            summary: Line::rich(&role.summary).map(at("summary")),
            bullets: bullets(&role.bullets),
            ..Entry::default()
        }
    }

    fn period(&self, id: &str, start: &str, end: &str) -> Option<Line> {
        let [start, end] = match self.kind {
            // A letter is dated to the day, and a resume's format would drop that.
            SectionKind::Letter => [start, end].map(|typed| Date::in_full(typed, self.language)),
            _ => Date::ends(start, end, self.language, self.dates),
        };
        let ends = [("start", start), ("end", end)]
            .map(|(name, text)| Line::plain(&text).map(Line::at(format!("{id}.{name}"))));
        Line::joined(ends, " – ")
    }
}

pub fn bullets(bullets: &[Bullet]) -> Vec<Line> {
    bullets.iter().filter_map(|it| Line::rich(&it.text).map(Line::at(&it.id))).collect()
}
