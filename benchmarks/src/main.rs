//! The load tests, the speed targets and the comparisons of patterns. `./dev` runs it.

mod chart;
mod client;
mod compare;
mod load;
mod pace;
mod program;
mod site;
mod targets;
mod timings;
mod usage;

use std::{path::Path, process::ExitCode};

use anyhow::{Result, anyhow};
use clap::Parser;

/// Reports, logs and, while a run lasts, its data: /tmp may be in memory, where a commit costs nothing.
const RUNS: &str = "benchmarks/runs";

#[derive(Parser)]
#[command(name = "./dev", bin_name = "./dev")]
enum Cli {
    /// Runs k6 against a release build, and then the audit.
    Load(load::Arguments),
    /// Measures the speed targets, each beside its baseline.
    Bench(targets::Arguments),
    /// Measures each pattern beside its alternatives, and draws the charts.
    Compare(compare::Arguments),
}

#[tokio::main]
async fn main() -> ExitCode {
    let outcome = tokio::select! {
        outcome = execute(Cli::parse()) => outcome,
        _ = tokio::signal::ctrl_c() => Err(anyhow!("interrupted")),
    };
    match outcome {
        Ok(has_passed) => u8::from(!has_passed).into(),
        Err(error) => {
            eprintln!("The run could not be finished: {error:#}");
            2.into()
        }
    }
}

async fn execute(cli: Cli) -> Result<bool> {
    std::fs::create_dir_all(Path::new(RUNS))?;
    match cli {
        Cli::Load(arguments) => load::run(arguments).await,
        Cli::Bench(arguments) => targets::run(arguments).await.map(|()| true),
        Cli::Compare(arguments) => compare::run(arguments).await.map(|()| true),
    }
}
