//! Cuts a section into entries. Each has one date, and begins the way the section's first one does.

use std::collections::BTreeSet;

use document::{Item, SectionKind};

use super::{add_body, dates, fields, words};
use crate::line::{Line, is_han, pattern};

/// The most lines that an entry's title, employer, place and date take.
const MAX_HEAD: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Dated,
    Short,
    Body,
}

fn role(line: &Line) -> Role {
    let text = line.text();
    let length = |text: &str| text.chars().map(|c| if is_han(c) { 3 } else { 1 }).sum::<usize>();
    let longest = line.cells.iter().map(|cell| length(&cell.text())).max().unwrap_or_default();
    let is_sentence = text.ends_with(['。', '；'])
        || text.ends_with('.') && longest > if words::is_company(&text) { 60 } else { 24 };
    let is_plain = !line.cells[0].is_bold();
    // A year in the middle of a phrase dates nothing.
    let dates_entry = line.cells.iter().any(|cell| {
        let text = cell.text();
        dates::find(&text).is_some_and(|period| {
            let rest = text[period.at.end..].trim_start();
            let is_in_phrase = rest.starts_with(char::is_alphanumeric)
                || [" in ", " of ", " since "]
                    .iter()
                    .any(|word| text[..period.at.start].ends_with(word));
            let stands_apart = period.at.start == 0 || !is_in_phrase;
            longest < 200 && (!period.start.is_empty() || stands_apart && longest < 110)
        })
    });
    match () {
        _ if line.is_bullet || is_sentence && is_plain && line.cells.len() == 1 => Role::Body,
        _ if dates_entry => Role::Dated,
        _ if longest > if is_plain { 90 } else { 200 } || is_label(&text) => Role::Body,
        _ => Role::Short,
    }
}

fn is_label(text: &str) -> bool {
    pattern!(
        r"(?i)^(?:highlights|courses|major courses|skills|achievements|responsibilities)$|[:：]$"
    )
    .is_match(text)
}

pub fn items(mut lines: Vec<Line>, kind: SectionKind, body_size: f32) -> Vec<Item> {
    // In a list of awards or degrees, each bullet is an entry. So is a bold one with a period.
    let is_list =
        !is_job(kind) && kind != SectionKind::Custom && lines.iter().all(|line| line.is_bullet);
    for line in &mut lines {
        let is_period = dates::find(&line.text()).is_some_and(|period| !period.start.is_empty());
        line.is_bullet &= !(is_list || is_period && line.cells[0].is_bold());
    }
    let roles: Vec<_> = lines.iter().map(role).collect();
    let starts =
        if is_list { (0..lines.len()).collect() } else { starts(&lines, &roles, body_size) };
    let starts: Vec<_> = starts.into_iter().chain([lines.len()]).collect();

    let is_opener = |line: &Line| opens_like(line, &lines[0], body_size);
    let mut items: Vec<Item> = Vec::new();
    let has_openers = lines.first().is_some_and(is_opener);
    let mut title_leads = 0;
    for range in starts.windows(2).map(|pair| pair[0]..pair[1]) {
        let (lines, roles) = (&lines[range.clone()], &roles[range]);
        let opening = roles.iter().take(MAX_HEAD).take_while(|&&role| role != Role::Body).count();
        let dated = roles.iter().position(|&role| role == Role::Dated);
        let is_head = |index: usize| {
            index < opening
                || Some(index) == dated
                || roles[index] == Role::Short && words::is_place(&lines[index].text())
        };
        let pick = |wanted| -> Vec<_> {
            (0..lines.len()).filter(|&i| is_head(i) == wanted).map(|i| lines[i].clone()).collect()
        };
        let head = pick(true);
        let mut item = fields::item(&head, kind);
        if is_job(kind) && !item.title.is_empty() && !item.organization.is_empty() {
            let text: String = head.iter().map(Line::text).collect();
            title_leads += match text.find(&item.title) < text.find(&item.organization) {
                _ if is_guess(&item) => 0,
                true => 1,
                false => -1,
            };
        }
        add_body(&pick(false), &mut item.summary, &mut item.bullets);
        // A further position under the same employer.
        if let Some(previous) = items.last().filter(|_| kind == SectionKind::Work)
            && item.organization.is_empty()
            && dated.is_some()
            && has_openers
            && !is_opener(&lines[0])
        {
            item.organization.clone_from(&previous.organization);
        }
        items.push(item);
    }
    // A guess took the employer to come first, but the other entries may show the reverse.
    for item in items.iter_mut().filter(|item| title_leads > 0 && is_guess(item)) {
        std::mem::swap(&mut item.title, &mut item.organization);
    }
    items
}

fn is_job(kind: SectionKind) -> bool {
    matches!(kind, SectionKind::Work | SectionKind::Volunteer)
}

fn is_guess(job: &Item) -> bool {
    !words::is_position(&job.title) && !words::is_company(&job.organization)
}

/// Whether `line` is set like `first`, and that is unlike plain text.
fn opens_like(line: &Line, first: &Line, body_size: f32) -> bool {
    let look = |line: &Line| {
        let size = line.cells.iter().map(|cell| cell.size).fold(0.0, f32::max);
        (size, line.cells.iter().any(|cell| cell.is_bold()))
    };
    let ((size, bold), (first_size, first_bold)) = (look(line), look(first));
    (size - first_size).abs() < 0.3 && bold == first_bold && (bold || size > body_size + 0.7)
}

fn starts(lines: &[Line], roles: &[Role], body_size: f32) -> BTreeSet<usize> {
    let Some(first) = lines.first() else { return BTreeSet::new() };
    let opens = |i: usize| roles[i] != Role::Body && opens_like(&lines[i], first, body_size);
    let dated: Vec<_> = (0..lines.len()).filter(|&index| roles[index] == Role::Dated).collect();
    let usual_lead = dated.first().map_or(0, |&first| first.min(MAX_HEAD - 1));

    let mut starts = BTreeSet::from([0]);
    let mut heads = BTreeSet::new();
    for (nth, &date) in dated.iter().enumerate() {
        let floor =
            if nth == 0 { 0 } else { dated[nth - 1] + 1 }.max(date.saturating_sub(MAX_HEAD));
        let usual = date.saturating_sub(usual_lead);
        let top =
            (floor..date).rev().take_while(|&i| roles[i] == Role::Short).last().unwrap_or(date);
        let opener = (floor..=date).filter(|&i| opens(i)).min_by_key(|index| index.abs_diff(usual));
        let start = match opener {
            Some(opener) => opener,
            None if opens(0) => date,
            None => top.max(usual),
        };
        starts.insert(start);
        heads.extend(start..=date);
    }
    // Entries with no date.
    for index in (1..lines.len()).filter(|index| !heads.contains(index)) {
        let follows_bullets = lines[index - 1].is_bullet && roles[index] == Role::Short;
        let is_start = match opens(0) {
            true => opens(index) && (dated.is_empty() || !opens(index - 1)),
            false => dated.is_empty() && follows_bullets,
        };
        if is_start {
            starts.insert(index);
        }
    }
    starts
}
