//! `vitae doctor`: looks at everything that Vitae depends on, and says how to mend what is wrong.

mod outside;
mod servers;
mod set_up;

use std::{process::ExitCode, time::Duration};

use anyhow::Context;
use chrono::{DateTime, Utc};

use crate::{settings::Settings, up::run_file, wiring::sandbox};

const PATIENCE: Duration = Duration::from_secs(30);
/// An authenticator's code is taken one step of this length either way.
const MAX_SKEW_SECONDS: i64 = 30;

#[derive(Default)]
struct Report {
    faults: usize,
}

impl Report {
    /// True if it passed.
    fn check(&mut self, subject: &str, outcome: anyhow::Result<()>, fix: &str) -> bool {
        self.faults += usize::from(outcome.is_err());
        drop(super::print(match &outcome {
            Ok(()) => format!("ok     {subject}"),
            Err(error) => format!("FAULT  {subject}: {error:#}\n       Fix: {fix}"),
        }));
        outcome.is_ok()
    }

    async fn ask(
        &mut self,
        subject: &str,
        asking: impl Future<Output = anyhow::Result<()>>,
        fix: &str,
    ) -> bool {
        self.check(
            subject,
            tokio::time::timeout(PATIENCE, asking).await.context("no answer").flatten(),
            fix,
        )
    }

    fn clock(&mut self, other: &str, its_time: DateTime<Utc>) {
        let skew = (Utc::now() - its_time).num_seconds().abs();
        let outcome = (skew <= MAX_SKEW_SECONDS)
            .then_some(())
            .with_context(|| format!("they differ by {skew} s"));
        self.check(
            &format!("the clock, against {other}"),
            outcome,
            "Turn on NTP. Signatures, tokens and TOTP depend on the time.",
        );
    }

    /// What may be meant, and so is no fault.
    fn note(&self, text: &str) {
        drop(super::print(format!("note   {text}")));
    }
}

pub async fn run(mut settings: Settings) -> anyhow::Result<ExitCode> {
    let mut report = Report::default();
    settings.sandbox |= sandbox::is_sandbox_directory(&settings.data_dir) == Some(true);
    let has_servers = run_file::find_servers(&mut settings).is_ok();
    set_up::check(&mut report, &settings);
    if has_servers {
        servers::check(&mut report, &settings).await;
    } else {
        servers::check_programs(&mut report);
        report.note("Vitae is not running in this data directory, so its servers and keys were not checked.");
    }
    outside::check(&mut report, settings, has_servers).await;
    super::print(format!("Faults: {}.", report.faults))?;
    Ok(ExitCode::from(u8::from(report.faults > 0)))
}
