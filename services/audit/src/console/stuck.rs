//! Work that has stopped, as the services have it now: dead letters and sagas.

use axum::{extract::State, http::StatusCode};
use chrono::{DateTime, Utc};
use contracts::{Operator, OrderNo, ReplayEvent, order::ResumeOrder, payment::CheckPayments};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use web::{Json, Page, Path, Problem};

use super::{
    actions::{Action, ActionKind, ActionRequest},
    orders,
};
use crate::{App, checks::deadlines};

const MAX_LISTED: i64 = 100;

#[derive(Serialize, ToSchema)]
pub struct DeadLetter {
    service: String,
    id: Uuid,
    /// The event's, such as `OrderPaid`.
    kind: String,
    order_no: OrderNo,
    #[schema(value_type = Object)]
    payload: serde_json::Value,
    #[schema(required)]
    last_error: Option<String>,
    failures: i32,
    /// Later events of its order, which wait behind it.
    holding_back: i64,
    created_at: DateTime<Utc>,
}

/// List the events that have failed for good
#[utoipa::path(get, path = "/api/v1/admin/dead-letters", tag = "console", security(("bearer" = ["operator"])),
    responses((status = OK, description = "Each service's oldest hundred", body = Page<DeadLetter>)))]
pub async fn list_dead_letters(
    State(app): State<App>,
    _: Operator,
) -> Result<Json<Page<DeadLetter>>, Problem> {
    let mut letters = Vec::new();
    for (service, db) in app.mailboxes() {
        let dead = sqlx::query_as!(
            DeadLetter,
            r#"SELECT $1::text AS "service!", id, kind, key AS order_no, payload, last_error, failures, created_at,
                      (SELECT count(*) FROM inbox WHERE key = dead.key AND seq > dead.seq AND state <> 'done') AS "holding_back!"
               FROM inbox dead WHERE state = 'dead' ORDER BY seq LIMIT $2"#,
            service.name(),
            MAX_LISTED,
        );
        letters.extend(dead.fetch_all(db).await?);
    }
    letters.sort_by_key(|letter| letter.created_at);
    Ok(Json(Page::whole(letters)))
}

/// Have a service try a dead letter again
#[utoipa::path(post, path = "/api/v1/admin/dead-letters/{service}/{id}/replay", tag = "console",
    security(("bearer" = ["operator"])), params(("service" = String, Path), ("id" = Uuid, Path)), request_body = ActionRequest,
    responses((status = ACCEPTED, description = "It is due now"), (status = NOT_FOUND, description = "No such unhandled event")))]
pub async fn replay_dead_letter(
    State(app): State<App>,
    Operator(operator): Operator,
    Path((service, id)): Path<(String, Uuid)>,
    Json(ActionRequest { reason }): Json<ActionRequest>,
) -> Result<StatusCode, Problem> {
    let gone = || Problem::not_found("unhandled event");
    let (service, db) =
        app.mailboxes().into_iter().find(|(it, _)| it.name() == service).ok_or_else(gone)?;
    let key = sqlx::query_scalar!("SELECT key FROM inbox WHERE id = $1 AND state <> 'done'", id);
    let order_no = OrderNo::from(key.fetch_optional(db).await?.ok_or_else(gone)?);
    let target = format!("{service}/{id}");
    Action {
        operator,
        kind: ActionKind::ReplayEvent,
        target,
        order_no: Some(&order_no),
        reason: &reason,
    }
    .perform(&app, async { Ok(ReplayEvent { id }.send(&app.platform.peers, service).await?) })
    .await?;
    Ok(StatusCode::ACCEPTED)
}

#[derive(Debug, Clone, Copy, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum SagaKind {
    Refund,
    WalletPayment,
}

#[derive(Serialize, ToSchema)]
pub struct StuckSaga {
    id: String,
    kind: SagaKind,
    order_no: OrderNo,
    /// `revoking`, `refunding` or `restoring`; for a wallet payment, `trying`, `confirming` or `cancelling`.
    step: String,
    since: DateTime<Utc>,
    #[schema(required)]
    last_error: Option<String>,
}

/// List the refunds and wallet payments that are past their deadline
#[utoipa::path(get, path = "/api/v1/admin/stuck-sagas", tag = "console", security(("bearer" = ["operator"])),
    responses((status = OK, description = "The oldest hundred", body = Page<StuckSaga>)))]
pub async fn list_stuck_sagas(
    State(app): State<App>,
    _: Operator,
) -> Result<Json<Page<StuckSaga>>, Problem> {
    let slow = sqlx::query_as!(
        StuckSaga,
        r#"SELECT id AS "id!", kind AS "kind!: _", order_no AS "order_no!", step AS "step!", since AS "since!", last_error
           FROM (SELECT id::text, 'refund' AS kind, order_no, step, updated_at AS since, last_error FROM refund_sagas
                 WHERE step IN ('revoking', 'refunding', 'restoring')
                 UNION ALL
                 SELECT payment_no, 'wallet_payment', order_no, state, created_at, NULL FROM wallet_payments
                 WHERE state IN ('trying', 'confirming', 'cancelling')) unfinished
           WHERE since < $1 ORDER BY since LIMIT 5000"#,
        Utc::now() - app.settings.audit_deadline,
    );
    let mut sagas = slow.fetch_all(&app.books.order).await?;
    let order_nos: Vec<_> = sagas.iter().map(|saga| saga.order_no.to_string()).collect();
    let at_provider = deadlines::refunds_at_provider(&app, &order_nos).await?;
    let too_old = Utc::now() - app.settings.audit_refund_deadline;
    sagas.retain(|saga| {
        saga.step != "refunding" || saga.since < too_old || !at_provider.contains(&saga.order_no)
    });
    sagas.truncate(MAX_LISTED as usize);
    Ok(Json(Page::whole(sagas)))
}

/// Retry an order's unfinished work now
#[utoipa::path(post, path = "/api/v1/admin/orders/{order_no}/resume", tag = "console", security(("bearer" = ["operator"])),
    params(("order_no" = String, Path)), request_body = ActionRequest,
    responses((status = ACCEPTED, description = "It is due now"), (status = NOT_FOUND, description = "No such order")))]
pub async fn resume_order(
    State(app): State<App>,
    Operator(operator): Operator,
    Path(order_no): Path<OrderNo>,
    Json(ActionRequest { reason }): Json<ActionRequest>,
) -> Result<StatusCode, Problem> {
    orders::find(&app, &order_no).await?.ok_or_else(|| Problem::not_found("order"))?;
    let resuming = async {
        app.platform.peers.call(&ResumeOrder { order_no: order_no.clone() }).await?;
        // A refund may be waiting for the payment service, which waits up to five minutes between tries.
        Ok(app.platform.peers.call(&CheckPayments { order_no: order_no.clone() }).await?)
    };
    Action {
        operator,
        kind: ActionKind::ResumeOrder,
        target: order_no.to_string(),
        order_no: Some(&order_no),
        reason: &reason,
    }
    .perform(&app, resuming)
    .await?;
    Ok(StatusCode::ACCEPTED)
}
