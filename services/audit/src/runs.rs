//! A run is asked for by storing a row, and answered in that row. Whoever can reach the audit's
//! database can thus have one made, in either shape, with no port or secret of its own.

use std::time::Duration;

use chrono::{DateTime, Utc};
use contracts::UserId;
use serde::Serialize;
use sqlx::{PgPool, types::Json};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    App,
    examine::{Examination, Report},
    scope,
};

/// A run that gives no sign of life for this long has died with its process, or was never taken.
const SILENCE: Duration = Duration::from_secs(20);
const HEARTBEAT: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
#[schema(as = AuditStarter)]
pub enum Starter {
    Schedule,
    Console,
    Command,
}

pub struct Run {
    pub id: Uuid,
    pub since: Option<DateTime<Utc>>,
    pub users: Option<Vec<UserId>>,
    pub repairs: bool,
}

pub async fn request(db: &PgPool, run: &Run, started_by: Starter) -> sqlx::Result<()> {
    sqlx::query!(
        "INSERT INTO audit_runs (id, started_by, since, users, repairs, alive_until)
         VALUES ($1, $2, $3, $4, $5, now() + make_interval(secs => $6))",
        run.id,
        started_by as _,
        run.since,
        run.users.as_deref() as _,
        run.repairs,
        SILENCE.as_secs_f64(),
    )
    .execute(db)
    .await?;
    Ok(())
}

/// Waits for the report for as long as the run shows signs of life.
pub async fn report_of(db: &PgPool, id: Uuid) -> anyhow::Result<Report> {
    loop {
        let run = sqlx::query!(
            r#"SELECT report AS "report: Json<Report>", alive_until > now() AS "is_alive!" FROM audit_runs WHERE id = $1"#,
            id
        );
        let Ok(run) = tokio::time::timeout(SILENCE, run.fetch_one(db)).await else {
            anyhow::bail!("the audit database does not answer");
        };
        let run = run?;
        if let Some(Json(report)) = run.report {
            return Ok(report);
        }
        anyhow::ensure!(
            run.is_alive,
            "the audit service has not answered for {SILENCE:?}: is it running?"
        );
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

pub async fn take_requested(app: App) -> anyhow::Result<()> {
    let taken = sqlx::query_as!(
        Run,
        r#"UPDATE audit_runs SET taken = true WHERE NOT taken AND alive_until > now()
           RETURNING id, since, users AS "users: _", repairs"#
    );
    for run in taken.fetch_all(&app.db).await? {
        let own = app.clone();
        app.platform.jobs.spawn(async move {
            if let Err(error) = carry_out(&own, &run).await {
                tracing::error!(run = %run.id, "the audit's report is lost: {error}");
            }
        });
    }
    Ok(())
}

async fn carry_out(app: &App, run: &Run) -> sqlx::Result<()> {
    let mut audit = Examination::new(app, run.users.as_deref(), run.repairs);
    let walked = tokio::select! {
        walked = scope::walk(&mut audit, run.since) => walked,
        Err(error) = keep_alive(&app.db, run.id) => Err(error.into()),
    };
    let mut report = audit.report;
    report.errors.extend(walked.err().map(|error| format!("{error:#}")));
    for error in &report.errors {
        tracing::error!(run = %run.id, "the audit is incomplete: {error}");
    }
    sqlx::query!(
        "UPDATE audit_runs SET report = $2, finished_at = now() WHERE id = $1",
        run.id,
        Json(report) as _
    )
    .execute(&app.db)
    .await?;
    Ok(())
}

async fn keep_alive(db: &PgPool, id: Uuid) -> sqlx::Result<std::convert::Infallible> {
    loop {
        tokio::time::sleep(HEARTBEAT).await;
        sqlx::query!(
            "UPDATE audit_runs SET alive_until = now() + make_interval(secs => $2) WHERE id = $1",
            id,
            SILENCE.as_secs_f64()
        )
        .execute(db)
        .await?;
    }
}
