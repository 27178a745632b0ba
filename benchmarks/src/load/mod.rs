//! `./dev load`: each scenario gets a new site, and ends with its audit.

mod report;
mod summary;

use std::{fs, path::Path};

use anyhow::Result;
use summary::Summary;

use crate::{
    RUNS,
    client::text,
    program,
    site::{Shape, Site},
    usage::Usage,
};

/// The soak is last, as `all` leaves it out.
const SCENARIOS: [&str; 10] =
    ["browse", "sign-in", "checkout", "storm", "offer", "edit", "share", "mix", "spike", "soak"];

#[derive(clap::Args)]
pub struct Arguments {
    /// Scripts in k6/. `all` is each but the soak, which takes 20 minutes.
    #[arg(value_name = "SCENARIO", default_value = "mix", ignore_case = true,
        value_parser = clap::builder::PossibleValuesParser::new(SCENARIOS.into_iter().chain(["all"])))]
    scenarios: Vec<String>,
    /// A process for each service, with Kafka between them.
    #[arg(long)]
    cluster: bool,
    /// Operations a second at the highest step, in place of the scenario's own.
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    rate: Option<u32>,
    /// The length of each step of load.
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    step_seconds: Option<u32>,
}

struct Outcome {
    scenario: &'static str,
    summary: Summary,
    usage: Usage,
    /// Empty if it passed.
    failures: Vec<String>,
}

pub async fn run(arguments: Arguments) -> Result<bool> {
    let shape = if arguments.cluster { Shape::Cluster } else { Shape::Single };
    let is_named = |name: &str| arguments.scenarios.iter().any(|it| it.eq_ignore_ascii_case(name));
    let mut outcomes = Vec::new();
    for scenario in
        SCENARIOS.into_iter().filter(|&it| is_named(it) || is_named("all") && it != "soak")
    {
        outcomes.push(run_scenario(scenario, shape, &arguments).await?);
    }
    report::publish(&outcomes, shape)?;
    Ok(outcomes.iter().all(|outcome| outcome.failures.is_empty()))
}

async fn run_scenario(
    scenario: &'static str,
    shape: Shape,
    arguments: &Arguments,
) -> Result<Outcome> {
    let site = Site::start(scenario, shape).await?;
    let operator = site.client()?.sign_up().await?.credentials;
    site.command(&["operator", "grant", &text(&operator, "phone")?]).await?;

    let file = Path::new(RUNS).join(format!("{scenario}-{}.json", shape.name()));
    fs::remove_file(&file).ok();
    let sizes = [("RATE", arguments.rate), ("STEP_SECONDS", arguments.step_seconds)];
    let mut k6 = program::command("k6")?;
    k6.args(["run", &format!("k6/{scenario}.js"), "--summary-export"])
        .arg(&file)
        .env("K6_NO_USAGE_REPORT", "true")
        .env("BASE_URL", site.run.url.trim_end_matches('/'))
        .env("OPERATOR_PHONE", text(&operator, "phone")?)
        .env("OPERATOR_PASSWORD", text(&operator, "password")?)
        .envs(sizes.into_iter().filter_map(|(name, size)| Some((name, size?.to_string()))));
    let (status, usage) = Usage::during(&site, k6.status()).await;

    let mut failures = Vec::new();
    let summary = Summary::read(&file)?;
    if !status?.success() {
        failures.push(format!("k6 failed. Thresholds crossed: {}.", summary.crossed.join(", ")));
    }
    failures.extend(site.audit().await.err().map(|error| format!("{error:#}")));
    Ok(Outcome { scenario, usage: usage.since(summary.began_unix_seconds), summary, failures })
}
