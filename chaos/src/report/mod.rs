//! What a run found: a few lines in the terminal, and one page.

mod timeline;

use std::{fs, path::Path};

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{
    check::{Damage, EXPLAINED},
    run::Outcome,
};

const LISTED: usize = 20;

pub fn publish(outcome: &Outcome, reports: &Path) -> Result<()> {
    let file = reports.join(outcome.plan.name()).join("report.html");
    fs::write(&file, page(outcome).into_string())?;
    for damage in
        outcome.damage.iter().take(if outcome.plan.without.is_some() { 1 } else { EXPLAINED })
    {
        println!("\n{}", heading(damage));
        damage.history.iter().for_each(|line| println!("    {line}"));
    }
    let figures = figures(outcome).map(|(figure, what)| format!("{figure} {what}"));
    println!("\n{}: {}. {}", outcome.plan.name(), verdict(outcome), figures.join(", "));
    if !outcome.damage.is_empty() {
        println!("Again: {}", command(outcome));
    }
    println!("Report: {}", file.display());
    Ok(())
}

fn verdict(outcome: &Outcome) -> String {
    match outcome.damage.len() {
        0 => "The money adds up".to_owned(),
        1 => "1 rule is broken".to_owned(),
        count => format!("{count} rules are broken"),
    }
}

fn figures(outcome: &Outcome) -> [(String, &'static str); 4] {
    let last = outcome.samples.last().copied().unwrap_or_default();
    [
        (last.purchases.to_string(), "purchases"),
        (outcome.faults.len().to_string(), "faults"),
        (last.retries.to_string(), "requests tried again"),
        match outcome.settled_in {
            Some(time) => {
                (format!("{:.0} s", time.as_secs_f32().ceil()), "to settle after the last fault")
            }
            None => ("never".to_owned(), "settled"),
        },
    ]
}

fn command(Outcome { plan, .. }: &Outcome) -> String {
    let size = format!(
        "--purchases {} --faults {} --customers {}",
        plan.purchases, plan.faults, plan.customers
    );
    format!(
        "./dev chaos --seed {} {}",
        plan.seed,
        plan.without.map_or(size, |it| format!("--without {it}"))
    )
}

fn heading(Damage { kind, order_no, detail, .. }: &Damage) -> String {
    let order = order_no.as_ref().map(|number| format!("order {number}: ")).unwrap_or_default();
    format!("DAMAGE, {kind}: {order}{detail}")
}

fn page(outcome: &Outcome) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "Vitae fault run, " (outcome.plan.name()) }
            style { (PreEscaped(include_str!("style.css"))) }
            h1 .failed[!outcome.damage.is_empty()] { (verdict(outcome)) }
            p { code { (command(outcome)) } }
            dl { @for (figure, what) in figures(outcome) { div { dt { (what) } dd { (figure) } } } }
            (timeline::draw(outcome))
            @for damage in outcome.damage.iter().take(LISTED) {
                h3 { (heading(damage)) }
                @if !damage.history.is_empty() { pre { (damage.history.join("\n")) } }
            }
            h2 { "What the customers did" }
            ul { @for (what, count) in &outcome.tally { li { b { (count) } " " (what) } } }
            h2 { "Faults" }
            ul { @for struck in &outcome.faults { li { b { (struck.from.as_secs()) " s" } " " (struck.fault) } } }
        }
    }
}
