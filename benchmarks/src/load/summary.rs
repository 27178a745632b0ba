//! What k6 counted, from the metrics that k6/lib/arrivals.js keeps for each step.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use serde_json::Value;

pub struct Summary {
    pub steps: Vec<Step>,
    pub step_seconds: f64,
    /// When the seeding was over.
    pub began_unix_seconds: f64,
    pub refusals: f64,
    /// Arrivals that found every virtual user busy.
    pub dropped: f64,
    pub crossed: Vec<String>,
}

pub struct Step {
    pub offered_rate: f64,
    pub operations: f64,
    pub median_ms: f64,
    pub p95_ms: f64,
    pub p99_ms: f64,
}

impl Summary {
    pub fn read(file: &Path) -> Result<Self> {
        let summary: Value =
            serde_json::from_slice(&fs::read(file).context("k6 wrote no summary")?)?;
        let metrics = summary["metrics"].as_object().context("k6's summary has no metrics")?;
        // k6 leaves out a metric that nothing was added to.
        let figure = |metric: &str, name: &str| {
            metrics.get(metric).and_then(|it| it[name].as_f64()).unwrap_or_default()
        };
        let steps = (0..).map_while(|step| {
            let of_step = |metric, name| figure(&format!("{metric}{{step:{step}}}"), name);
            metrics.contains_key(&format!("operations{{step:{step}}}")).then(|| Step {
                offered_rate: of_step("offered_rate", "value"),
                operations: of_step("operations", "count"),
                median_ms: of_step("operation_time", "med"),
                p95_ms: of_step("operation_time", "p(95)"),
                p99_ms: of_step("operation_time", "p(99)"),
            })
        });
        let crossed = metrics.iter().flat_map(|(metric, it)| {
            let thresholds = it["thresholds"].as_object().into_iter().flatten();
            thresholds
                .filter(|(_, has_failed)| **has_failed == true)
                .map(move |(rule, _)| format!("{metric} {rule}"))
        });
        Ok(Self {
            steps: steps.collect(),
            step_seconds: figure("step_seconds", "value"),
            began_unix_seconds: figure("began_at", "value") / 1000.0,
            refusals: figure("refusals", "count"),
            dropped: figure("dropped_iterations", "count"),
            crossed: crossed.collect(),
        })
    }

    pub fn operations(&self) -> f64 {
        self.steps.iter().map(|step| step.operations).sum()
    }
}
