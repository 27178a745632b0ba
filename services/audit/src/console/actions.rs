//! The log of who did what and why. Every action goes through [`Action::perform`].

use axum::extract::State;
use chrono::{DateTime, Utc};
use contracts::{Operator, OrderNo, UserId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use web::{Json, Page, PageQuery, Problem, Query};

use crate::App;

const CHECK_AFTER: std::time::Duration = std::time::Duration::from_secs(3);
const MAX_REASON_LENGTH: usize = 500;

#[derive(Deserialize, ToSchema)]
pub struct ActionRequest {
    /// Why, in 1 to 500 characters. It is kept in the log.
    #[serde(default)]
    #[schema(required)]
    pub reason: String,
}

#[derive(Debug, Clone, Copy, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum ActionKind {
    Refund,
    ResumeOrder,
    ReplayEvent,
    RepairFinding,
    DismissFinding,
    RunAudit,
    SaveProduct,
    BulkGrant,
    RevealPhone,
    PurgeCaches,
}

#[derive(Debug, Clone, Copy, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum ActionOutcome {
    Done,
    Refused,
    Unknown,
}

pub struct Action<'a> {
    pub operator: UserId,
    pub kind: ActionKind,
    pub target: String,
    /// Puts it on that order's timeline.
    pub order_no: Option<&'a OrderNo>,
    pub reason: &'a str,
}

impl Action<'_> {
    /// Commits the log's entry before `work` starts: if it cannot be logged, it is not done.
    pub async fn perform<T>(
        self,
        app: &App,
        work: impl Future<Output = Result<T, Problem>>,
    ) -> Result<T, Problem> {
        let reason = self.reason.trim();
        if !(1..=MAX_REASON_LENGTH).contains(&reason.chars().count()) {
            let detail = format!("Give a reason of 1 to {MAX_REASON_LENGTH} characters.");
            return Err(Problem::unprocessable("reason-required", detail));
        }
        let entry = sqlx::query_scalar!(
            "INSERT INTO operator_actions (operator_id, action, target, order_no, reason) VALUES ($1, $2, $3, $4, $5) RETURNING id",
            self.operator.0,
            self.kind as _,
            self.target,
            self.order_no.map(OrderNo::as_str),
            reason,
        );
        let id = entry.fetch_one(&app.db).await?;
        let result = work.await;
        let outcome = match &result {
            Ok(_) => ActionOutcome::Done,
            Err(problem) if problem.status().is_client_error() => ActionOutcome::Refused,
            Err(_) => return result,
        };
        sqlx::query!("UPDATE operator_actions SET outcome = $2 WHERE id = $1", id, outcome as _)
            .execute(&app.db)
            .await?;
        // What it mends may cause no event, and the finding should close all the same.
        if let Some(order_no) = self.order_no {
            crate::on_event::schedule(&app.db, order_no, CHECK_AFTER).await?;
        }
        result
    }
}

#[derive(Serialize, ToSchema)]
pub struct OperatorAction {
    id: String,
    at: DateTime<Utc>,
    operator_id: UserId,
    action: ActionKind,
    /// The number, id, SKU or name that it was aimed at.
    target: String,
    #[schema(required)]
    order_no: Option<OrderNo>,
    reason: String,
    outcome: ActionOutcome,
}

/// List what operators have done
#[utoipa::path(get, path = "/api/v1/admin/actions", tag = "console", security(("bearer" = ["operator"])), params(PageQuery),
    responses((status = OK, description = "One page, newest first", body = Page<OperatorAction>)))]
pub async fn list_operator_actions(
    State(app): State<App>,
    _: Operator,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<OperatorAction>>, Problem> {
    let actions = sqlx::query_as!(
        OperatorAction,
        r#"SELECT id::text AS "id!", at, operator_id, action AS "action: _", target, order_no AS "order_no: _", reason,
                  outcome AS "outcome: _"
           FROM operator_actions WHERE id < $1 ORDER BY operator_actions.id DESC LIMIT $2"#,
        page.cursor()?.unwrap_or(i64::MAX),
        page.rows_to_fetch(),
    );
    Ok(Json(page.page(actions.fetch_all(&app.db).await?, |action| action.id.clone())))
}
