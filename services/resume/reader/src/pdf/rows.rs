//! A column's cells become lines, and rows that only wrapped are joined again.

use super::columns::Column;
use crate::line::{Cell, Line, is_cjk};
use crate::resume::{has_date, has_email, is_heading, is_open_period};

pub fn are_level(a: &Cell, b: &Cell) -> bool {
    (a.baseline - b.baseline).abs() < a.size.min(b.size) * 0.55
}

pub fn lines(column: Column) -> Vec<Line> {
    let margin = column.iter().flatten().map(|cell| cell.right).fold(0.0, f32::max);
    let mut lines: Vec<Line> = Vec::new();
    for mut cells in column {
        cells.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
        join_wrapped_periods(&mut cells);
        for row in cells.chunk_by(are_level) {
            for line in row_lines(row.to_vec()) {
                add(&mut lines, line, margin);
            }
        }
    }
    lines
}

/// `Sep 2018 –` above `May 2023`, in a narrow margin.
fn join_wrapped_periods(cells: &mut Vec<Cell>) {
    let mut index = 0;
    while let Some(cell) = cells.get(index) {
        let text = cell.text();
        let near =
            cells[index + 1..].iter().take_while(|c| c.baseline < cell.baseline + c.size * 2.0);
        let beneath = near.take(8).position(|next| {
            next.left < cell.right
                && next.right > cell.left
                && next.text().len() < 24
                && is_open_period(&text, &next.text())
        });
        if let Some(offset) = beneath {
            let (rest, baseline) = (cells.remove(index + 1 + offset), cells[index].baseline);
            cells[index].continue_with(rest);
            cells[index].baseline = baseline;
        }
        index += 1;
    }
}

/// What stands beside a bullet belongs to the entry, so it becomes a line of its own.
fn row_lines(mut row: Vec<Cell>) -> Vec<Line> {
    row.sort_by(|a, b| a.left.total_cmp(&b.left));
    let (mut beside, mut bullets) = (Vec::<Cell>::new(), Vec::new());
    let mut is_marked = false;
    for mut cell in row {
        is_marked |= cell.take_bullet_mark();
        if cell.text().is_empty() {
            continue;
        }
        // A dot between a date and a bold title belongs to a timeline.
        is_marked &= beside.is_empty() || !cell.is_bold();
        match beside.last_mut() {
            _ if std::mem::take(&mut is_marked) => {
                bullets.push(Line { is_bullet: true, ..Line::of(cell) });
            }
            // Raised or lowered a little.
            Some(last) if cell.left - last.right < cell.size * 0.6 => last.continue_with(cell),
            _ => beside.push(cell),
        }
    }
    let beside = (!beside.is_empty()).then(|| Line { cells: beside, ..Line::default() });
    beside.into_iter().chain(bullets).collect()
}

fn add(lines: &mut Vec<Line>, mut line: Line, margin: f32) {
    if let Some(last) = lines.last_mut().filter(|_| !line.is_bullet) {
        let stop = last.cells.get(1).map_or(margin, |beside| beside.left);
        let ends = [(0, stop), (last.cells.len() - 1, margin)];
        let continued = ends.into_iter().find(|&(index, stop)| {
            let is_next_label = line.cells.len() > 1 && last.cells[index].text().len() < 25;
            !is_next_label && wraps(&last.cells[index], &line.cells[0], last.is_bullet, stop)
        });
        if let Some((index, _)) = continued {
            last.cells[index].continue_with(line.cells.remove(0));
        }
    }
    if !line.cells.is_empty() {
        lines.push(line);
    }
}

fn wraps(above: &Cell, below: &Cell, is_bullet: bool, margin: f32) -> bool {
    let (upper, lower) = (above.text(), below.text());
    let drop = below.baseline - above.baseline;
    let is_on_next_page = drop < -100.0;
    let is_lower_case = lower.starts_with(char::is_lowercase);
    if (above.size - below.size).abs() > 0.3
        || !(drop > 0.0 && drop < above.size * 1.85
            || is_on_next_page && (is_lower_case || is_bullet))
        || is_heading(&lower) && !is_lower_case
    {
        return false;
    }
    let is_aligned = (above.left - below.left).abs() < above.size * 0.6;
    let was_bold = above.spans.last().is_some_and(|span| span.bold);
    let is_new = below.is_bold() && !was_bold || has_date(&lower) && lower.chars().count() < 60;
    if is_bullet {
        let is_under_mark = (0.0..above.size * 2.0).contains(&(above.left - below.left));
        return is_aligned && !is_new || (is_aligned || is_under_mark) && is_lower_case;
    }
    // The next word would not have fitted on the row above.
    let first_word = lower.chars().take_while(|&c| c != ' ' && !is_cjk(c)).count() + 2;
    let is_full = above.right + first_word as f32 * above.size * 0.55 > margin - above.size;
    let is_long = above.right - above.left > (margin - above.left) * 0.6;
    let runs_on =
        is_lower_case && !lower.contains(['/', '@']) || upper.ends_with([',', '、', '，']);
    let is_labelled = lower.chars().take(24).any(|c| c == ':' || c == '：');
    is_aligned
        && is_long
        && !has_email(&upper)
        && !has_email(&lower)
        && (runs_on || is_full && !is_new && !is_labelled && was_bold == below.is_bold())
}
