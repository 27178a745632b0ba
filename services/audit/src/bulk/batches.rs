//! Storing a file's rows in a batch, and the batch's progress.

use std::collections::HashMap;

use axum::{extract::State, http::StatusCode};
use chrono::{DateTime, Utc};
use contracts::{Operator, UserId};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;
use web::{Body, Json, Page, PageQuery, Path, Problem, Query};

use super::{
    cells::{Refusal, Refused},
    rows::{self, BulkGrantRow, RowState},
};
use crate::{
    App,
    console::actions::{Action, ActionKind},
};

const MAX_NAME_LENGTH: usize = 200;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct BatchQuery {
    /// Names the batch, in 1 to 200 characters. Under one name, no user is granted twice.
    name: String,
    #[serde(default)]
    #[param(required)]
    reason: String,
}

/// It is finished when no row is pending.
#[derive(Serialize, ToSchema)]
pub struct BulkGrant {
    id: Uuid,
    name: String,
    operator_id: UserId,
    created_at: DateTime<Utc>,
    pending: i64,
    granted: i64,
    refused: i64,
}

/// Grant days and exports to the users in a CSV file
///
/// Send the same or a corrected file under the same name to finish a batch.
#[utoipa::path(post, path = "/api/v1/admin/bulk-grants", tag = "console", security(("bearer" = ["operator"])), params(BatchQuery),
    request_body(content = String, content_type = "text/csv", description = "The file's bytes: 2 MiB and 5,000 rows at most"),
    responses(
        (status = ACCEPTED, description = "The batch, which a job now works through", body = BulkGrant),
        (status = UNPROCESSABLE_ENTITY, description = "`unreadable-file`, `too-many-rows` or `reason-required`")))]
pub async fn start_bulk_grant(
    State(app): State<App>,
    Operator(operator): Operator,
    Query(BatchQuery { name, reason }): Query<BatchQuery>,
    Body(bytes): Body,
) -> Result<(StatusCode, Json<BulkGrant>), Problem> {
    let name = name.trim();
    if !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) {
        return Err(Problem::unprocessable(
            "invalid-request",
            format!("Name the batch, in 1 to {MAX_NAME_LENGTH} characters."),
        ));
    }
    let id = Action {
        operator,
        kind: ActionKind::BulkGrant,
        target: name.to_owned(),
        order_no: None,
        reason: &reason,
    }
    .perform(&app, async { store(&app, operator, name, rows::read(&app, bytes).await?).await })
    .await?;
    Ok((StatusCode::ACCEPTED, Json(get(&app, id).await?)))
}

async fn store(
    app: &App,
    operator: UserId,
    name: &str,
    mut rows: Vec<BulkGrantRow>,
) -> Result<Uuid, Problem> {
    let mut tx = app.db.begin().await?;
    // The update changes nothing, but locks the batch: files sent at once take turns.
    let id = sqlx::query_scalar!(
        "INSERT INTO bulk_grants (id, name, operator_id) VALUES ($1, $2, $3)
         ON CONFLICT (name) DO UPDATE SET operator_id = bulk_grants.operator_id RETURNING id",
        Uuid::now_v7(),
        name,
        operator.0,
    );
    let id = id.fetch_one(&mut *tx).await?;
    sqlx::query!("DELETE FROM bulk_grant_rows WHERE batch_id = $1 AND state = 'refused'", id)
        .execute(&mut *tx)
        .await?;
    let known = sqlx::query!(
        r#"SELECT user_id AS "user_id: UserId", days, exports FROM bulk_grant_rows WHERE batch_id = $1"#,
        id
    );
    let known: HashMap<_, _> = known
        .fetch_all(&mut *tx)
        .await?
        .into_iter()
        .map(|it| (it.user_id, (it.days, it.exports)))
        .collect();
    rows.retain_mut(|row| match known.get(&row.user_id).filter(|_| row.state == RowState::Pending) {
        None => true,
        Some(&earlier) if earlier == (row.days, row.exports) => false,
        Some((days, exports)) => {
            let detail = format!("This batch already gives this user {days} days and {exports} exports. Use another name to give more.");
            row.refuse(Refused(Refusal::Duplicate, detail));
            true
        }
    });
    sqlx::query!(
        "INSERT INTO bulk_grant_rows (batch_id, line, recipient, user_id, days, exports, state, refusal, detail)
         SELECT $1, line, recipient, user_id, days, exports, state, refusal, detail
         FROM jsonb_populate_recordset(NULL::bulk_grant_rows, $2)",
        id,
        sqlx::types::Json(&rows) as _,
    )
    .execute(&mut *tx)
    .await?;
    tx.commit().await?;
    Ok(id)
}

async fn between(
    app: &App,
    oldest: Uuid,
    newest: Uuid,
    limit: i64,
) -> sqlx::Result<Vec<BulkGrant>> {
    sqlx::query_as!(
        BulkGrant,
        r#"SELECT id, name, operator_id, created_at, pending AS "pending!", granted AS "granted!", refused AS "refused!"
           FROM bulk_grants, LATERAL (
               SELECT count(*) FILTER (WHERE state = 'pending') AS pending, count(*) FILTER (WHERE state = 'granted') AS granted,
                      count(*) FILTER (WHERE state = 'refused') AS refused
               FROM bulk_grant_rows WHERE batch_id = id) progress
           WHERE id BETWEEN $1 AND $2 ORDER BY id DESC LIMIT $3"#,
        oldest,
        newest,
        limit,
    )
    .fetch_all(&app.db)
    .await
}

pub async fn get(app: &App, id: Uuid) -> Result<BulkGrant, Problem> {
    between(app, id, id, 1).await?.pop().ok_or_else(|| Problem::not_found("bulk grant"))
}

/// Get a bulk grant's progress
#[utoipa::path(get, path = "/api/v1/admin/bulk-grants/{id}", tag = "console", security(("bearer" = ["operator"])),
    params(("id" = Uuid, Path)),
    responses((status = OK, description = "The batch", body = BulkGrant), (status = NOT_FOUND, description = "No such bulk grant")))]
pub async fn get_bulk_grant(
    State(app): State<App>,
    _: Operator,
    Path(id): Path<Uuid>,
) -> Result<Json<BulkGrant>, Problem> {
    get(&app, id).await.map(Json)
}

/// List the bulk grants
#[utoipa::path(get, path = "/api/v1/admin/bulk-grants", tag = "console", security(("bearer" = ["operator"])), params(PageQuery),
    responses((status = OK, description = "One page, newest first", body = Page<BulkGrant>)))]
pub async fn list_bulk_grants(
    State(app): State<App>,
    _: Operator,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<BulkGrant>>, Problem> {
    let newest = page.cursor::<Uuid>()?.map_or(u128::MAX, |last| last.as_u128().saturating_sub(1));
    let batches = between(&app, Uuid::nil(), Uuid::from_u128(newest), page.rows_to_fetch()).await?;
    Ok(Json(page.page(batches, |batch| batch.id.to_string())))
}
