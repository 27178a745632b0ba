//! What a comparison found: a row for each alternative, as text and as bars.

use std::fmt;

use maud::html;

const NAMES_WIDTH: usize = 210;
const COLUMN_WIDTH: usize = 138;
const LONGEST_BAR: f64 = 62.0;
const HEAD_HEIGHT: usize = 78;
const ROW_HEIGHT: usize = 25;
/// A row whose name has this is drawn in the accent colour.
const CHOICE: &str = "(Vitae)";

pub struct Table {
    /// Of its file.
    pub name: &'static str,
    title: &'static str,
    /// Each in two lines.
    columns: Vec<[&'static str; 2]>,
    rows: Vec<(&'static str, Vec<f64>)>,
}

impl Table {
    pub fn new(name: &'static str, title: &'static str, columns: &[[&'static str; 2]]) -> Self {
        Self { name, title, columns: columns.into(), rows: Vec::new() }
    }

    pub fn add(&mut self, name: &'static str, values: &[f64]) {
        self.rows.push((name, values.into()));
    }

    /// Each column has its own scale, from zero.
    pub fn chart(&self) -> String {
        let left = |column: usize| NAMES_WIDTH + column * COLUMN_WIDTH;
        let top = |row: usize| HEAD_HEIGHT + row * ROW_HEIGHT;
        let (width, height) = (left(self.columns.len()).max(780), top(self.rows.len()) + 8);
        let length = |column: usize, value: f64| {
            let most = self.rows.iter().map(|row| row.1[column]).fold(f64::EPSILON, f64::max);
            (value / most * LONGEST_BAR).ceil() as usize
        };
        let chart = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
                font-family="sans-serif" font-size="13" fill="#1b1f27" {
                rect width="100%" height="100%" fill="white" {}
                text x="12" y="24" font-size="15" font-weight="bold" { (self.title) }
                @for (column, heading) in self.columns.iter().enumerate() {
                    text x=(left(column)) y="52" font-size="12" { (heading[0]) }
                    text x=(left(column)) y="67" font-size="12" fill="#5a6272" { (heading[1]) }
                }
                @for (row, (name, values)) in self.rows.iter().enumerate() {
                    @let colour = if name.contains(CHOICE) { "#2456c9" } else { "#a3abba" };
                    text x="12" y=(top(row) + 13) { (name) }
                    @for (column, &value) in values.iter().enumerate() {
                        @let length = length(column, value);
                        rect x=(left(column)) y=(top(row)) width=(length) height="17" fill=(colour) {}
                        text x=(left(column) + length + 5) y=(top(row) + 13) { (rounded(value)) }
                    }
                }
            }
        };
        chart.into_string() + "\n"
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = |name: &str, cells: Vec<String>| {
            let cells: String = cells.iter().map(|cell| format!("{cell:>22}")).collect();
            writeln!(f, "{name:<32}{cells}")
        };
        line(self.title, Vec::new())?;
        for half in 0..2 {
            line("", self.columns.iter().map(|heading| heading[half].to_owned()).collect())?;
        }
        (self.rows.iter()).try_for_each(|(name, values)| {
            line(name, values.iter().copied().map(rounded).collect())
        })
    }
}

fn rounded(value: f64) -> String {
    match value {
        1e6.. => format!("{:.1}M", value / 1e6),
        1e4.. => format!("{:.0}k", value / 1e3),
        _ if value >= 10.0 || value.fract() == 0.0 => format!("{value:.0}"),
        1.0.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}
