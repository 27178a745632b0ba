//! Throughput above and faults below, on one axis of time.

use std::collections::BTreeSet;

use maud::{Markup, html};

use crate::run::{Outcome, Sample};

const LEFT: f32 = 110.0;
const WIDTH: f32 = 880.0;
const TOP: f32 = 24.0;
const CHART: f32 = 170.0;
const ROW: f32 = 18.0;
const MAX_POINTS: usize = 240;

pub fn draw(outcome: &Outcome) -> Markup {
    let seconds = outcome.samples.len().max(2) - 1;
    let x = |second: f32| LEFT + WIDTH * second / seconds as f32;
    let step = seconds.div_ceil(MAX_POINTS);
    let rates = |total: fn(&Sample) -> u64| -> Vec<f32> {
        let totals: Vec<_> = outcome.samples.iter().step_by(step).map(total).collect();
        totals.windows(2).map(|pair| (pair[1] - pair[0]) as f32 / step as f32).collect()
    };
    let (purchases, retries) = (rates(|sample| sample.purchases), rates(|sample| sample.retries));
    let highest =
        purchases.iter().chain(&retries).fold(1.0, |highest, &rate| rate.max(highest)).ceil();
    let base = TOP + CHART;
    let line = |rates: &[f32]| {
        let point = |(index, rate): (usize, &f32)| {
            format!("{:.1},{:.1} ", x(((index + 1) * step) as f32), base - CHART * rate / highest)
        };
        format!("{LEFT},{base} {}", rates.iter().enumerate().map(point).collect::<String>())
    };
    let kinds: BTreeSet<_> = outcome.faults.iter().map(|struck| struck.fault.kind()).collect();
    let bottom = base + ROW * (kinds.len() + 1) as f32;

    html! {
        svg viewBox={ "0 0 1010 " (bottom + ROW) } role="img" aria-label="Purchases and faults over time" {
            text .purchases x=(LEFT) y="12" { "— purchases a second" }
            text .retries x=(LEFT + 150.0) y="12" { "— requests tried again a second" }
            @for (y, rate) in [(TOP, highest), (base, 0.0)] {
                line x1=(LEFT) x2=(LEFT + WIDTH) y1=(y) y2=(y) {}
                text x=(LEFT - 8.0) y=(y + 4.0) text-anchor="end" { (rate) }
            }
            @for second in (0..=seconds).step_by(seconds.div_ceil(100) * 10) {
                line x1=(x(second as f32)) x2=(x(second as f32)) y1=(TOP) y2=(bottom) {}
                text x=(x(second as f32)) y=(bottom + 14.0) text-anchor="middle" { (second) " s" }
            }
            polyline .retries points=(line(&retries)) {}
            polyline .purchases points=(line(&purchases)) {}
            @for (row, kind) in kinds.iter().enumerate() {
                @let y = base + ROW * (row as f32 + 0.7);
                text x=(LEFT - 8.0) y=(y + 10.0) text-anchor="end" { (kind) }
                @for struck in outcome.faults.iter().filter(|struck| struck.fault.kind() == *kind) {
                    @let (from, until) = (x(struck.from.as_secs_f32()), x(struck.until.as_secs_f32()));
                    rect x=(from) y=(y) width=((until - from).max(2.0)) height="12" rx="2" { title { (struck.fault) } }
                }
            }
        }
    }
}
