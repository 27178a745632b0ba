//! Tells a second column from a margin of dates or headings, which is read across.

use crate::line::Cell;
use crate::resume::{has_date, has_email, is_heading};

/// A column's cells, page by page.
pub type Column = Vec<Vec<Cell>>;

#[derive(Clone, Copy)]
struct Gutter {
    x: f32,
    /// The baseline of the last row that spans both columns.
    top: f32,
}

/// The full-width text, the wider column and the narrower one.
pub fn split(pages: Vec<Vec<Cell>>) -> [Column; 3] {
    let [mut across, mut left, mut right] = [const { Column::new() }; 3];
    let mut previous: Option<Gutter> = None;
    for cells in pages {
        // A column may run on to a page where it has no heading.
        let continued = previous.map(|gutter| Gutter::at(gutter.x, &cells));
        let gutter = continued.filter(|gutter| gutter.top == f32::MIN).or_else(|| find(&cells));
        let Some(gutter) = gutter else {
            let column =
                if previous.is_none() { &mut across } else { wider(&mut left, &mut right) };
            column.push(cells);
            continue;
        };
        let (above, below): (Vec<_>, Vec<_>) = cells.into_iter().partition(|c| !gutter.divides(c));
        let (on_left, on_right) = below.into_iter().partition(|cell| cell.left < gutter.x);
        across.push(above);
        left.push(on_left);
        right.push(on_right);
        previous = Some(gutter);
    }
    let main = std::mem::take(wider(&mut left, &mut right));
    left.append(&mut right);
    [across, main, left]
}

fn wider<'a>(a: &'a mut Column, b: &'a mut Column) -> &'a mut Column {
    let width = |column: &Column| {
        column.iter().flatten().map(|cell| cell.right - cell.left).fold(0.0, f32::max)
    };
    if width(a) >= width(b) { a } else { b }
}

impl Gutter {
    fn at(x: f32, cells: &[Cell]) -> Self {
        let crossing = cells.iter().filter(|cell| cell.left < x && cell.right > x);
        Self { x, top: crossing.map(|cell| cell.baseline).fold(f32::MIN, f32::max) }
    }

    fn divides(self, cell: &Cell) -> bool {
        cell.baseline > self.top + 2.0
    }
}

/// A second column starts at a heading or an email address. It counts if both sides have headings,
/// or if one has them and the other has the contact details and no dates.
fn find(cells: &[Cell]) -> Option<Gutter> {
    let having = |test: fn(&str) -> bool| -> Vec<&Cell> {
        cells.iter().filter(|cell| test(&cell.text())).take(100).collect()
    };
    let (mut headings, emails, dates) = (having(is_heading), having(has_email), having(has_date));
    // "Languages" also labels a row of skills, but then in smaller type than the headings.
    let largest = headings.iter().map(|cell| cell.size).fold(0.0, f32::max);
    headings.retain(|cell| cell.size > largest * 0.7 && !cell.text().ends_with([':', '：']));

    let starts = headings.iter().chain(&emails).flat_map(|c| [c.left - 2.0, c.left - 16.0]);
    let gutters = starts.map(|x| Gutter::at(x, cells)).filter(|gutter| {
        let sides = |found: &[&Cell]| {
            let below = || found.iter().filter(|cell| gutter.divides(cell));
            [below().any(|cell| cell.left < gutter.x), below().any(|cell| cell.left >= gutter.x)]
        };
        let ([left, right], emails, dates) = (sides(&headings), sides(&emails), sides(&dates));
        let is_contacts = |side: usize| emails[side] && !dates[side];
        let below = cells.iter().filter(|cell| gutter.divides(cell)).count();
        below * 3 > cells.len() && (left && (right || is_contacts(1)) || right && is_contacts(0))
    });
    gutters.min_by(|a, b| a.top.total_cmp(&b.top))
}
