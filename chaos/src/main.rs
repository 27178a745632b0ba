//! Breaks a cluster while people buy, then checks the money. `./dev chaos` runs it.

mod check;
mod cluster;
mod faults;
mod process;
mod report;
mod run;
mod safeguard;
mod workload;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{Parser, ValueEnum};
use run::{Outcome, Plan};
use safeguard::Safeguard;

/// Enough for each fault that a missing safeguard needs to find work to spoil.
const PROOF_PURCHASES: u64 = 60;
const PROOF_FAULTS: u64 = 4;

/// Breaks a cluster while people buy, then checks the money.
#[derive(Parser)]
#[command(name = "./dev chaos", bin_name = "./dev chaos")]
struct Cli {
    /// Chooses the faults and what each customer does. Random if unset.
    #[arg(long)]
    seed: Option<u32>,
    /// Go on until at least so many orders are paid for.
    #[arg(long, default_value_t = 2000)]
    purchases: u64,
    #[arg(long, default_value_t = 40)]
    faults: u64,
    /// Customers at a time.
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..=1000))]
    customers: u32,
    /// Leave out the four small runs that show that the checker can fail.
    #[arg(long)]
    no_proof: bool,
    /// Make one small run with this safeguard removed. It should fail.
    #[arg(long, value_name = "SAFEGUARD", conflicts_with_all = ["purchases", "faults", "no_proof"])]
    without: Option<Safeguard>,
    /// Where reports and logs are written.
    #[arg(long, value_name = "DIR", default_value = "chaos/runs")]
    reports: PathBuf,
}

#[tokio::main]
async fn main() -> ExitCode {
    match execute(Cli::parse()).await {
        Ok(has_passed) => u8::from(!has_passed).into(),
        Err(error) => {
            eprintln!("The run could not be made: {error:#}");
            2.into()
        }
    }
}

async fn execute(cli: Cli) -> Result<bool> {
    let Cli { purchases, faults, customers, .. } = cli;
    let seed = cli.seed.unwrap_or_else(rand::random);
    let whole = Plan { seed, purchases, faults, customers, without: None };
    let without = |safeguard| Plan {
        purchases: PROOF_PURCHASES,
        faults: PROOF_FAULTS,
        customers: 8,
        without: Some(safeguard),
        ..whole
    };
    let run = async |plan| -> Result<Outcome> {
        let outcome = run::run(plan, &cli.reports).await?;
        report::publish(&outcome, &cli.reports)?;
        Ok(outcome)
    };

    let mut has_passed = run(cli.without.map_or(whole, without)).await?.damage.is_empty();
    if has_passed && cli.without.is_none() && !cli.no_proof {
        let mut verdicts = Vec::new();
        for &safeguard in Safeguard::value_variants() {
            let found = run(without(safeguard)).await?.damage;
            let is_caught = found.iter().any(|damage| damage.kind == safeguard.prevents());
            let verdict = if is_caught { "found" } else { "DID NOT FIND" };
            verdicts.push(format!(
                "Without {safeguard}, the checker {verdict}: {}.",
                safeguard.prevents()
            ));
            has_passed &= is_caught;
        }
        println!(
            "\nSeed {seed} did no damage with every safeguard in place.\n{}",
            verdicts.join("\n")
        );
    }
    Ok(has_passed)
}
