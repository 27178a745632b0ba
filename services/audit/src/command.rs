//! The work of `vitae audit`: full audits, one after another, until nothing is left to wait for.

use std::time::{Duration, Instant};

use contracts::UserId;
use serde::Serialize;
use sqlx::PgPool;
use uuid::Uuid;

use crate::{
    Finding,
    runs::{self, Run, Starter},
};

const PAUSE: Duration = Duration::from_millis(300);

pub struct Request {
    /// Everyone if empty.
    pub users: Vec<UserId>,
    pub repairs: bool,
    pub settle: Duration,
}

#[derive(Debug, Default, Serialize)]
pub struct Verdict {
    pub findings: Vec<Finding>,
    /// More than are listed, past a thousand.
    pub found: usize,
    /// Findings that a repair cleared while this waited.
    pub repaired: Vec<Finding>,
    pub in_flight: usize,
    pub errors: Vec<String>,
}

/// `db` is the audit service's database.
pub async fn audit(db: &PgPool, request: &Request) -> anyhow::Result<Verdict> {
    let (started, mut repaired) = (Instant::now(), Vec::<Finding>::new());
    loop {
        let users = Some(request.users.clone()).filter(|users| !users.is_empty());
        let run = Run { id: Uuid::now_v7(), since: None, users, repairs: request.repairs };
        runs::request(db, &run, Starter::Command).await?;
        let report = runs::report_of(db, run.id).await?;

        repaired.retain(|earlier| report.findings.iter().all(|finding| finding.id != earlier.id));
        let is_settled = report.in_flight + report.mending == 0;
        if is_settled || !report.errors.is_empty() || started.elapsed() >= request.settle {
            repaired.retain(|_| report.errors.is_empty());
            let (findings, found, in_flight) = (report.findings, report.found, report.in_flight);
            return Ok(Verdict { findings, found, repaired, in_flight, errors: report.errors });
        }
        repaired
            .extend(report.findings.into_iter().filter(|finding| finding.repaired_at.is_some()));
        // The console's list keeps the last run alone.
        sqlx::query!("DELETE FROM audit_runs WHERE id = $1", run.id).execute(db).await?;
        tokio::time::sleep(PAUSE).await;
    }
}
