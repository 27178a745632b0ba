//! `./dev bench`: each speed target, measured in one run with its baseline.

mod buyer;
mod catalogue;
mod history;
mod ids;
mod memory;
mod purchases;
mod resumes;
mod sign_ins;
mod web_app;
mod writer;

use std::{fmt, path::PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use crate::site::{Shape, Site};

#[derive(clap::Args)]
pub struct Arguments {
    /// All of them, if none is named.
    #[arg(value_name = "TARGET", ignore_case = true)]
    targets: Vec<Target>,
    /// The JSON Resume file to export and preview.
    #[arg(long, value_name = "FILE", default_value = "services/resume/samples/en.json")]
    resume: PathBuf,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Target {
    /// The peak rate, the wait for a grant, and overload.
    Purchases,
    /// The peak rate and the wait for a grant, in a cluster.
    Kafka,
    Catalogue,
    SignIns,
    Export,
    Preview,
    Ids,
    Memory,
    /// A million orders against a tenth of that.
    History,
    WebApp,
}

struct Figure {
    what: String,
    value: f64,
    goal: Goal,
    /// What it was worked out from.
    basis: String,
}

#[derive(Clone, Copy)]
enum Goal {
    AtLeast(f64),
    Under(f64),
    None,
}

impl Goal {
    fn of(self, what: impl Into<String>, value: f64, basis: impl Into<String>) -> Figure {
        Figure { what: what.into(), value, goal: self, basis: basis.into() }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |holds| if holds { "holds" } else { "SHORT" };
        let (mark, goal) = match self.goal {
            Goal::AtLeast(least) => {
                (mark(self.value >= least), format!(", target {least} or more"))
            }
            Goal::Under(most) => (mark(self.value < most), format!(", target under {most}")),
            Goal::None => ("", String::new()),
        };
        let decimals = if self.value < 1.0 { 3 } else { 1 + usize::from(self.value < 10.0) };
        write!(f, "{mark:<5}  {}: {:.decimals$}{goal}. {}", self.what, self.value, self.basis)
    }
}

pub async fn run(Arguments { targets, resume }: Arguments) -> Result<()> {
    let mut figures = Vec::new();
    for &target in if targets.is_empty() { Target::value_variants() } else { &targets } {
        let shape = if matches!(target, Target::Kafka) { Shape::Cluster } else { Shape::Single };
        let site = &Site::start(&format!("{target:?}").to_lowercase(), shape).await?;
        let measured = match target {
            Target::Purchases => purchases::in_one_process(site).await,
            Target::Kafka => purchases::through_kafka(site).await,
            Target::Catalogue => catalogue::measure(site).await,
            Target::SignIns => sign_ins::measure(site).await,
            Target::Export => resumes::export(site, &resume).await,
            Target::Preview => resumes::preview(site, &resume).await,
            Target::Ids => ids::measure(site).await,
            Target::Memory => memory::measure(site, &resume).await,
            Target::History => history::measure(site, &resume).await,
            Target::WebApp => web_app::measure(site).await,
        }?;
        measured.iter().for_each(|figure| println!("{figure}"));
        site.audit().await?;
        figures.extend(measured);
    }
    println!("\n== All figures");
    figures.iter().for_each(|figure| println!("{figure}"));
    Ok(())
}
