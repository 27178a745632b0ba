//! The audit's findings and runs.

use axum::{extract::State, http::StatusCode};
use chrono::{DateTime, Utc};
use contracts::Operator;
use serde::{Deserialize, Serialize};
use sqlx::types::Json as Stored;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;
use web::{Json, Page, PageQuery, Path, Problem, Query};

use super::actions::{Action, ActionKind, ActionRequest};
use crate::{
    App, Finding,
    examine::Examination,
    fault::Entity,
    findings::{self, query_findings},
    repair::Repair,
    runs::{self, Run, Starter},
};

#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum FindingState {
    #[default]
    Open,
    Dismissed,
    Closed,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FindingFilter {
    /// `open` if left out.
    #[param(inline)]
    state: Option<FindingState>,
}

/// List the audit's findings
#[utoipa::path(get, path = "/api/v1/admin/findings", tag = "console", security(("bearer" = ["operator"])),
    params(FindingFilter, PageQuery), responses((status = OK, description = "One page, newest first", body = Page<Finding>)))]
pub async fn list_findings(
    State(app): State<App>,
    _: Operator,
    Query(filter): Query<FindingFilter>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<Finding>>, Problem> {
    let findings = query_findings!(
        "SELECT",
        "FROM findings
         WHERE id < $1 AND $2 = CASE WHEN closed_at IS NOT NULL THEN 'closed' WHEN dismissed_at IS NULL THEN 'open' ELSE 'dismissed' END
         ORDER BY id DESC LIMIT $3",
        page.cursor()?.unwrap_or(Uuid::max()),
        filter.state.unwrap_or_default() as _,
        page.rows_to_fetch(),
    );
    Ok(Json(page.page(findings.fetch_all(&app.db).await?, |finding| finding.id.to_string())))
}

async fn stored(app: &App, id: Uuid) -> Result<Finding, Problem> {
    let finding = query_findings!("SELECT", "FROM findings WHERE id = $1", id);
    finding.fetch_optional(&app.db).await?.ok_or_else(|| Problem::not_found("finding"))
}

/// Make a finding's repair, also if the audit has tried it
#[utoipa::path(post, path = "/api/v1/admin/findings/{id}/repair", tag = "console", security(("bearer" = ["operator"])),
    params(("id" = Uuid, Path)), request_body = ActionRequest,
    responses(
        (status = ACCEPTED, description = "The repair is under way, or is no longer needed"),
        (status = NOT_FOUND, description = "No such finding"),
        (status = CONFLICT, description = "`no-safe-repair`")))]
pub async fn repair_finding(
    State(app): State<App>,
    Operator(operator): Operator,
    Path(id): Path<Uuid>,
    Json(ActionRequest { reason }): Json<ActionRequest>,
) -> Result<StatusCode, Problem> {
    let order_no = stored(&app, id).await?.order_no;
    Action {
        operator,
        kind: ActionKind::RepairFinding,
        target: id.to_string(),
        order_no: order_no.as_ref(),
        reason: &reason,
    }
    .perform(&app, repair(&app, id))
    .await?;
    Ok(StatusCode::ACCEPTED)
}

/// The page may be hours old, so the books are read again first.
async fn repair(app: &App, id: Uuid) -> Result<(), Problem> {
    let about =
        sqlx::query!(r#"SELECT entity AS "entity: Entity", key FROM findings WHERE id = $1"#, id);
    let about = about.fetch_one(&app.db).await?;
    Examination::new(app, None, false)
        .examine(about.entity, &[about.key])
        .await
        .map_err(Problem::unavailable)?;
    let open = sqlx::query!(
        r#"SELECT repair AS "repair: Stored<Repair>" FROM findings WHERE id = $1 AND closed_at IS NULL"#,
        id
    );
    let Some(open) = open.fetch_optional(&app.db).await? else { return Ok(()) };
    let Stored(repair) = open.repair.ok_or_else(|| {
        Problem::conflict("no-safe-repair", "This finding has no repair that is sure to be safe.")
    })?;
    repair.carry_out(&app.platform.peers, Uuid::now_v7()).await?;
    findings::note_repair(&app.db, id).await?;
    Ok(())
}

/// Accept a finding as it stands
///
/// The audit stops reporting it, unless what it finds changes.
#[utoipa::path(post, path = "/api/v1/admin/findings/{id}/dismiss", tag = "console", security(("bearer" = ["operator"])),
    params(("id" = Uuid, Path)), request_body = ActionRequest,
    responses((status = NO_CONTENT, description = "Dismissed"), (status = NOT_FOUND, description = "No such finding")))]
pub async fn dismiss_finding(
    State(app): State<App>,
    Operator(operator): Operator,
    Path(id): Path<Uuid>,
    Json(ActionRequest { reason }): Json<ActionRequest>,
) -> Result<StatusCode, Problem> {
    let order_no = stored(&app, id).await?.order_no;
    let dismissal = sqlx::query!(
        "UPDATE findings SET dismissed_at = coalesce(dismissed_at, now()) WHERE id = $1",
        id
    );
    Action {
        operator,
        kind: ActionKind::DismissFinding,
        target: id.to_string(),
        order_no: order_no.as_ref(),
        reason: &reason,
    }
    .perform(&app, async { Ok(dismissal.execute(&app.db).await?) })
    .await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Debug, Clone, Copy, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum AuditState {
    Running,
    Done,
    /// It could not check everything.
    Failed,
}

#[derive(Serialize, ToSchema)]
pub struct AuditRun {
    id: Uuid,
    started_by: Starter,
    state: AuditState,
    /// False if it covered only recent changes, or some users.
    full: bool,
    requested_at: DateTime<Utc>,
    #[schema(required)]
    finished_at: Option<DateTime<Utc>>,
    /// The number of findings, which counts those that it began to repair.
    found: i32,
    in_flight: i32,
    errors: Vec<String>,
}

async fn runs_up_to(app: &App, newest: Uuid, limit: i64) -> sqlx::Result<Vec<AuditRun>> {
    sqlx::query_as!(
        AuditRun,
        r#"SELECT id, started_by AS "started_by: _", since IS NULL AND users IS NULL AS "full!", requested_at, finished_at,
                  CASE WHEN report->'errors' = '[]' THEN 'done' WHEN report IS NULL AND alive_until > now() THEN 'running'
                       ELSE 'failed' END AS "state!: _",
                  coalesce((report->'found')::integer, 0) AS "found!", coalesce((report->'in_flight')::integer, 0) AS "in_flight!",
                  ARRAY(SELECT jsonb_array_elements_text(report->'errors')) AS "errors!"
           FROM audit_runs WHERE id <= $1 ORDER BY id DESC LIMIT $2"#,
        newest,
        limit,
    )
    .fetch_all(&app.db)
    .await
}

/// Run a full audit now
#[utoipa::path(post, path = "/api/v1/admin/audits", tag = "console", security(("bearer" = ["operator"])),
    request_body = ActionRequest, responses((status = ACCEPTED, description = "It has started", body = AuditRun)))]
pub async fn run_audit(
    State(app): State<App>,
    Operator(operator): Operator,
    Json(ActionRequest { reason }): Json<ActionRequest>,
) -> Result<(StatusCode, Json<AuditRun>), Problem> {
    let run = Run { id: Uuid::now_v7(), since: None, users: None, repairs: true };
    Action {
        operator,
        kind: ActionKind::RunAudit,
        target: run.id.to_string(),
        order_no: None,
        reason: &reason,
    }
    .perform(&app, async { Ok(runs::request(&app.db, &run, Starter::Console).await?) })
    .await?;
    let run = runs_up_to(&app, run.id, 1)
        .await?
        .pop()
        .ok_or_else(|| Problem::internal("a run has vanished"))?;
    Ok((StatusCode::ACCEPTED, Json(run)))
}

/// List the audits of the last 30 days
#[utoipa::path(get, path = "/api/v1/admin/audits", tag = "console", security(("bearer" = ["operator"])), params(PageQuery),
    responses((status = OK, description = "One page, newest first", body = Page<AuditRun>)))]
pub async fn list_audits(
    State(app): State<App>,
    _: Operator,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<AuditRun>>, Problem> {
    let newest = page.cursor::<Uuid>()?.map_or(u128::MAX, |last| last.as_u128().saturating_sub(1));
    let runs = runs_up_to(&app, Uuid::from_u128(newest), page.rows_to_fetch()).await?;
    Ok(Json(page.page(runs, |run| run.id.to_string())))
}
