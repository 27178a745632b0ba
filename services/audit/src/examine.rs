//! The one way from the books to a finding: read, read again, store, repair.

use std::{collections::HashSet, time::Duration};

use anyhow::Context;
use chrono::Utc;
use contracts::UserId;
use resilience::CallError;
use serde::{Deserialize, Serialize};

use crate::{
    App, Finding, checks,
    fault::{Entity, Fault},
    findings,
};

/// No snapshot spans two databases, so a change can fall between their readings. It is over by then.
const SECOND_READING_AFTER: Duration = Duration::from_millis(300);
/// For a server that keeps its connections open and answers nothing.
const LONGEST_READING: Duration = Duration::from_secs(120);
const MAX_LISTED: usize = 1_000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// The first thousand. All are stored.
    pub findings: Vec<Finding>,
    pub found: usize,
    /// Unfinished work that is not yet overdue.
    pub in_flight: usize,
    /// Findings that a repair or a service may yet clear.
    pub mending: usize,
    /// What could not be checked. With any, the audit says nothing of the rest being clean.
    pub errors: Vec<String>,
}

pub struct Examination<'a> {
    pub app: &'a App,
    /// Leaves alone what is not theirs.
    pub users: Option<&'a [UserId]>,
    repairs: bool,
    pub report: Report,
    /// The entities already met with a fault.
    pub faulty: HashSet<(Entity, String)>,
}

impl<'a> Examination<'a> {
    pub fn new(app: &'a App, users: Option<&'a [UserId]>, repairs: bool) -> Self {
        Self { app, users, repairs, report: Report::default(), faulty: HashSet::new() }
    }

    /// Checks one batch, and returns the keys that are worth another look soon.
    pub async fn examine(
        &mut self,
        entity: Entity,
        keys: &[String],
    ) -> anyhow::Result<Vec<String>> {
        let db = &self.app.db;
        // Before the books are read, so that a finding that another audit opens meanwhile stays open.
        let open = findings::open_of(db, entity, keys, self.users).await?;
        let mut faults = self.read(entity, keys).await?;
        let suspects: HashSet<_> =
            faults.iter().filter(|it| !it.is_in_flight()).map(Fault::identity).collect();
        if !suspects.is_empty() {
            tokio::time::sleep(SECOND_READING_AFTER).await;
            faults = self.read(entity, keys).await?;
        }
        findings::close_absent(db, &open, &faults).await?;

        // A finding stays one while its repair runs, or a repair that fails would be made again and again.
        let known: HashSet<_> = open.into_iter().map(|it| it.identity).collect();
        let mut unsettled = Vec::new();
        for fault in faults {
            self.faulty.insert((entity, fault.key.clone()));
            let is_confirmed = !fault.is_in_flight() && suspects.contains(&fault.identity());
            let is_new = !known.contains(&fault.identity());
            if is_confirmed && is_new {
                tracing::warn!(kind = ?fault.kind, subject = fault.subject, "finding: {}", fault.detail);
            }
            if !is_confirmed && is_new {
                self.report.in_flight += 1;
                unsettled.push(fault.key);
            } else if self.record(entity, &fault, is_confirmed).await? {
                unsettled.push(fault.key);
            }
        }
        Ok(unsettled)
    }

    async fn read(&self, entity: Entity, keys: &[String]) -> anyhow::Result<Vec<Fault>> {
        let reading =
            tokio::time::timeout(LONGEST_READING, checks::faults_of(self.app, entity, keys));
        let mut faults = reading.await.context("a database does not answer")??;
        if let Some(users) = self.users.filter(|_| entity != Entity::Offer) {
            faults.retain(|fault| fault.user_id.is_some_and(|user| users.contains(&user)));
        }
        Ok(faults)
    }

    /// True if its repair has just been asked for.
    async fn record(
        &mut self,
        entity: Entity,
        fault: &Fault,
        is_confirmed: bool,
    ) -> anyhow::Result<bool> {
        let mut finding = findings::open(&self.app.db, entity, fault).await?;
        if finding.dismissed_at.is_some() {
            return Ok(false);
        }
        let is_repaired_now =
            self.repairs && is_confirmed && self.repair_once(fault, &mut finding).await?;
        let deadline = self.app.settings.audit_deadline;
        let is_being_repaired = finding.repaired_at.is_some_and(|at| at + deadline > Utc::now());
        self.report.mending += usize::from(fault.due.is_some() || is_being_repaired);
        self.report.found += 1;
        if self.report.findings.len() < MAX_LISTED {
            self.report.findings.push(finding);
        }
        Ok(is_repaired_now)
    }

    async fn repair_once(&self, fault: &Fault, finding: &mut Finding) -> sqlx::Result<bool> {
        let Some(repair) = fault.repair.clone().filter(|_| finding.repaired_at.is_none()) else {
            return Ok(false);
        };
        // The finding's id is the request's, so a crash here or a second audit repeats the same call.
        match repair.carry_out(&self.app.platform.peers, finding.id).await {
            Ok(()) => {}
            Err(CallError::Refused(why)) => {
                tracing::warn!(finding = %finding.id, "repair refused: {why}")
            }
            Err(CallError::Unknown(cause)) => {
                tracing::warn!(finding = %finding.id, "the next audit will repair it: {cause:#}");
                return Ok(false);
            }
        }
        finding.repaired_at = findings::note_repair(&self.app.db, finding.id).await?;
        Ok(true)
    }
}
