//! A resume's text in reading order. Its pages are drawings, which a screen reader cannot read.

use document::{Bullet, Date, Document, RichText, Span, link_target};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = SharedResumeRole)]
enum Role {
    Section,
    Entry,
    Paragraph,
    List,
}

#[derive(Serialize, ToSchema)]
#[schema(as = SharedResumeBlock)]
pub struct Block {
    role: Role,
    /// Only a list has more than one.
    lines: Vec<RichText>,
}

pub fn of(document: &Document) -> Vec<Block> {
    let Document { basics, language, design, .. } = document;
    let period =
        |start, end| join(&Date::ends(start, end, *language, design.date_format).each_ref(), " – ");
    let at = &basics.location;
    let mut outline = Outline::default();
    outline.add(Role::Paragraph, [basics.headline.clone().into()]);
    let contacts = [
        linked(&basics.email, &format!("mailto:{}", basics.email)),
        basics.phone.clone().into(),
        join(&[&at.address, &at.city, &at.region, &at.postal_code, &at.country_code], ", ").into(),
        linked(&basics.url, &basics.url),
    ];
    let profiles =
        basics.profiles.iter().map(|it| linked(&join(&[&it.network, &it.username], " "), &it.url));
    outline.add(Role::List, contacts.into_iter().chain(profiles));
    outline.prose(&basics.summary, &basics.bullets);
    for section in &document.sections {
        outline.add(Role::Section, [section.heading(*language).to_owned().into()]);
        for item in &section.items {
            outline.add(
                Role::Entry,
                [linked(&join(&[&item.title, &item.organization], ", "), &item.url)],
            );
            let facts = [&item.detail, &item.note, &item.location, &period(&item.start, &item.end)];
            outline.add(Role::Paragraph, [join(&facts, " · ").into()]);
            outline.prose(&item.summary, &item.bullets);
            outline.add(Role::Paragraph, [item.keywords.join(", ").into()]);
            for role in &item.roles {
                outline.add(
                    Role::Entry,
                    [join(&[&role.title, &period(&role.start, &role.end)], ", ").into()],
                );
                outline.prose(&role.summary, &role.bullets);
            }
        }
    }
    outline.0
}

#[derive(Default)]
struct Outline(Vec<Block>);

impl Outline {
    fn add(&mut self, role: Role, lines: impl IntoIterator<Item = RichText>) {
        let mut lines: Vec<_> = lines.into_iter().filter(|line| !line.is_blank()).collect();
        for span in lines.iter_mut().flat_map(|line| &mut line.0) {
            span.link = span.link.as_deref().and_then(link_target);
        }
        self.0.extend((!lines.is_empty()).then_some(Block { role, lines }));
    }

    fn prose(&mut self, summary: &RichText, bullets: &[Bullet]) {
        self.add(Role::Paragraph, [summary.clone()]);
        self.add(Role::List, bullets.iter().map(|bullet| bullet.text.clone()));
    }
}

fn linked(text: &str, address: &str) -> RichText {
    let text = if text.is_empty() && !address.starts_with("mailto:") { address } else { text };
    RichText(vec![Span { text: text.into(), link: Some(address.into()), ..Span::default() }])
}

fn join(parts: &[&String], separator: &str) -> String {
    let filled = parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty());
    filled.collect::<Vec<_>>().join(separator)
}
