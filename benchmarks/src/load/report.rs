//! What the scenarios showed: a line each in the terminal, and one page.

use std::{fs, path::Path};

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Outcome, summary::Step};
use crate::{
    RUNS, chart,
    site::Shape,
    usage::{MAIN, RENDERERS},
};

const MAX_POINTS: usize = 120;

pub fn publish(outcomes: &[Outcome], shape: Shape) -> Result<()> {
    let mut sections = Vec::new();
    println!();
    for outcome in outcomes {
        println!("{:<9} {}", outcome.scenario, verdict(outcome));
        let charts = [("latency", latency(outcome)?), ("memory", memory(outcome, shape)?)];
        for (name, svg) in &charts {
            let file = format!("{}-{}-{name}.svg", outcome.scenario, shape.name());
            fs::write(Path::new(RUNS).join(file), svg)?;
        }
        sections.push(section(outcome, &charts.map(|(_, svg)| svg)));
    }
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "Vitae load test" }
            style { (PreEscaped(include_str!("style.css"))) }
            h1 { "Load test, " (shape.name()) " shape" }
            @for section in sections { (section) }
        }
    };
    let file = Path::new(RUNS).join(format!("load-{}.html", shape.name()));
    fs::write(&file, page.into_string())?;
    println!("Report: {}", file.display());
    Ok(())
}

fn verdict(Outcome { summary, failures, .. }: &Outcome) -> String {
    let ending = if failures.is_empty() {
        "The audit is clean.".to_owned()
    } else {
        format!("FAILED: {}", failures.join(" "))
    };
    let (done, refused, dropped) = (summary.operations(), summary.refusals, summary.dropped);
    format!(
        "{done} operations, {refused} requests refused, {dropped} arrivals dropped by k6. {ending}"
    )
}

fn section(outcome: &Outcome, charts: &[String]) -> Markup {
    let Outcome { summary, usage, .. } = outcome;
    html! {
        h2 { (outcome.scenario) }
        p .failed[!outcome.failures.is_empty()] { (verdict(outcome)) }
        section {
            @for svg in charts { (PreEscaped(svg)) }
            table {
                tr { th { "Offered a second" } th { "Done" } th { "Median, ms" } th { "p95" } th { "p99" } }
                @for step in &summary.steps {
                    @let done = step.operations / summary.step_seconds;
                    tr { @for figure in [step.offered_rate, done, step.median_ms, step.p95_ms, step.p99_ms] {
                        td { (format!("{figure:.0}")) }
                    } }
                }
            }
            table {
                tr { th { "Process" } th { "CPU ms an operation" } }
                @for (name, ms) in usage.cpu_ms_each(summary.operations()) {
                    tr { td { (name) } td { (format!("{ms:.2}")) } }
                }
            }
        }
    }
}

/// Against load where that rises, and else against time.
fn latency(Outcome { scenario, summary, .. }: &Outcome) -> Result<String> {
    let is_rising = summary.steps.is_sorted_by(|one, next| one.offered_rate < next.offered_rate);
    let line = |ms: fn(&Step) -> f64| {
        let ends = (1..).map(|step| f64::from(step) * summary.step_seconds);
        let point =
            |(step, end): (&Step, f64)| (if is_rising { step.offered_rate } else { end }, ms(step));
        summary.steps.iter().zip(ends).map(point).collect()
    };
    let lines = [
        ("median", line(|it| it.median_ms)),
        ("p95", line(|it| it.p95_ms)),
        ("p99", line(|it| it.p99_ms)),
    ];
    let across = if is_rising { "operations offered a second" } else { "seconds" };
    chart::lines(&format!("{scenario}: latency"), (across, "ms"), &lines)
}

fn memory(Outcome { scenario, summary, usage, .. }: &Outcome, shape: Shape) -> Result<String> {
    let names: &[&str] = if shape == Shape::Single {
        &[MAIN, RENDERERS]
    } else {
        &["gateway", "user", "resume", RENDERERS]
    };
    let line = |name: &str| {
        let samples = usage.0.iter().step_by(usage.0.len().div_ceil(MAX_POINTS));
        let seconds = |unix: f64| (unix - summary.began_unix_seconds).max(0.0);
        samples
            .filter_map(|it| Some((seconds(it.unix_seconds), *it.megabytes.get(name)?)))
            .collect()
    };
    let lines: Vec<_> = names.iter().map(|&name| (name, line(name))).collect();
    chart::lines(&format!("{scenario}: resident memory"), ("seconds", "MB"), &lines)
}
