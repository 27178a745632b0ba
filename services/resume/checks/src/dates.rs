use chrono::{Datelike, NaiveDate};
use document::{Date, Document, SectionKind};

use crate::{Code, Fault};

pub fn faults(document: &Document, today: NaiveDate) -> Vec<Fault> {
    let mut faults = Vec::new();
    for section in document.sections.iter().filter(|section| section.kind != SectionKind::Letter) {
        let is_work = section.kind == SectionKind::Work;
        for item in &section.items {
            let roles =
                item.roles.iter().map(|role| (&role.id, role.start.trim(), role.end.trim()));
            let own = (&item.id, item.start.trim(), item.end.trim());
            let periods: Vec<_> = [own].into_iter().chain(roles).collect();
            if is_work && periods.iter().all(|(_, start, end)| start.is_empty() && end.is_empty()) {
                let name =
                    if item.organization.is_empty() { &item.title } else { &item.organization };
                faults.push(Code::DateMissing.at(&format!("{}.start", item.id), name));
            }
            for (id, start, end) in periods {
                faults.extend(period(id, start, end, is_work.then_some(today)));
            }
        }
    }
    faults
}

/// Studies may be planned years ahead, so only a job is compared with `today`.
fn period(id: &str, start: &str, end: &str, today: Option<NaiveDate>) -> Vec<Fault> {
    let mut faults = Vec::new();
    let [start_field, end_field] = ["start", "end"].map(|name| format!("{id}.{name}"));
    for (field, typed) in [(&start_field, start), (&end_field, end)] {
        if !typed.is_empty() && Date::parse(typed).is_none() && !is_deliberate(typed) {
            faults.push(Code::DateUnclear.at(field, typed));
        }
    }
    let Some((earliest, _)) = months(start) else { return faults };
    if months(end).is_some_and(|(_, latest)| latest < earliest) {
        faults.push(Code::DatesReversed.at(&end_field, format!("{start} – {end}")));
    } else if today.is_some_and(|today| earliest > (today.year() + 1, today.month())) {
        faults.push(Code::DateInFuture.at(&start_field, start));
    }
    faults
}

/// "Summer 2019" and "Expected 2027" say what they mean.
fn is_deliberate(typed: &str) -> bool {
    let mut numbers = typed.split(|c: char| !c.is_ascii_digit());
    typed.contains(char::is_alphabetic) && numbers.any(|number| number.len() == 4)
}

/// The first and last month that the date could mean.
fn months(typed: &str) -> Option<((i32, u32), (i32, u32))> {
    match Date::parse(typed)? {
        Date::Present => None,
        Date::Year(year) => Some(((year, 1), (year, 12))),
        Date::Month(year, month) | Date::Day(year, month, _) => {
            let month = (year, month.number_from_month());
            Some((month, month))
        }
    }
}
