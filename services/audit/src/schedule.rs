//! The audits that no one asks for. A window starts where the last complete one ended, so neither
//! downtime nor a failed run leaves a gap.

use uuid::Uuid;

use crate::{
    App,
    runs::{self, Run, Starter},
};

pub async fn run_due(app: App) -> anyhow::Result<()> {
    let settings = &app.settings;
    let turn = sqlx::query!(
        r#"UPDATE audit_progress SET tried_at = now() WHERE tried_at + make_interval(secs => $1) <= now()
           RETURNING tried_at, window_until, full_at + make_interval(secs => $2) <= now() AS "is_full!""#,
        settings.audit_interval.as_secs_f64(),
        settings.full_audit_interval.as_secs_f64(),
    );
    let Some(turn) = turn.fetch_optional(&app.db).await? else { return Ok(()) };
    // The overlap takes in what was still in flight last time, and has become overdue since.
    let since = (!turn.is_full)
        .then(|| turn.window_until - settings.audit_deadline - settings.audit_interval);
    let run = Run { id: Uuid::now_v7(), since, users: None, repairs: settings.audit_repairs };
    runs::request(&app.db, &run, Starter::Schedule).await?;
    if runs::report_of(&app.db, run.id).await?.errors.is_empty() {
        sqlx::query!(
            "UPDATE audit_progress SET window_until = $1, full_at = CASE WHEN $2 THEN $1 ELSE full_at END",
            turn.tried_at,
            turn.is_full,
        )
        .execute(&app.db)
        .await?;
    }
    sqlx::query!("DELETE FROM audit_runs WHERE requested_at < now() - interval '30 days'")
        .execute(&app.db)
        .await?;
    Ok(())
}
