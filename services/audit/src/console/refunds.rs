//! Forcing a refund, and the list of every order's refunds.

use axum::{extract::State, http::StatusCode, response::Response};
use chrono::{DateTime, Utc};
use contracts::{Currency, Money, Operator, OrderNo, UserId, order::ForceRefund};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use web::{IdempotencyKey, Json, Page, PageQuery, Path, Problem, Query};

use super::actions::{Action, ActionKind, ActionRequest};
use crate::App;

const REFUND_ID_NAMESPACE: Uuid = Uuid::from_u128(0x3c0a_91e4_77d2_4b6f_a5c8_1e59_d0b3_842a);

#[derive(Serialize, ToSchema)]
pub struct ForcedRefund {
    refund_id: Uuid,
}

/// Refund a paid order, however old or used
#[utoipa::path(post, path = "/api/v1/admin/orders/{order_no}/refunds", tag = "console", security(("bearer" = ["operator"])),
    params(("order_no" = String, Path), ("Idempotency-Key" = String, Header, description = "Any unique text, such as a UUID")),
    request_body = ActionRequest,
    responses(
        (status = ACCEPTED, description = "The order is refunding", body = ForcedRefund),
        (status = NOT_FOUND, description = "No such order"),
        (status = CONFLICT, description = "`order-not-refundable`")))]
pub async fn force_refund(
    State(app): State<App>,
    Operator(operator): Operator,
    Path(order_no): Path<OrderNo>,
    IdempotencyKey(key): IdempotencyKey,
    Json(ActionRequest { reason }): Json<ActionRequest>,
) -> Result<Response, Problem> {
    let request = idempotency::Request::new(operator, &key, format!("refund {order_no} {reason}"));
    if let Some(first) = request.first_answer(&app.db).await? {
        return Ok(web::replayed_response(first));
    }
    // The answer is stored after the call, so it is this id that makes a repeat in between harmless.
    let refund_id = Uuid::new_v5(&REFUND_ID_NAMESPACE, format!("{operator}/{key}").as_bytes());
    let call = ForceRefund { refund_id, order_no: order_no.clone() };
    let action = Action {
        operator,
        kind: ActionKind::Refund,
        target: order_no.to_string(),
        order_no: Some(&order_no),
        reason: &reason,
    };
    let answer =
        match action.perform(&app, async { Ok(app.platform.peers.call(&call).await?) }).await {
            Ok(()) => web::json_answer(StatusCode::ACCEPTED, &ForcedRefund { refund_id })?,
            Err(refusal) if refusal.status() == StatusCode::CONFLICT => {
                web::json_answer(refusal.status(), &refusal.body())?
            }
            Err(other) => return Err(other),
        };
    let mut tx = app.db.begin().await?;
    if let Some(first) = request.claim(&mut tx).await? {
        return Ok(web::replayed_response(first));
    }
    request.store(&mut tx, &answer).await?;
    tx.commit().await?;
    Ok(web::first_response(answer))
}

#[derive(Debug, Clone, Copy, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum RefundStarter {
    Buyer,
    Operator,
    Provider,
}

#[derive(Debug, Clone, Copy, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum RefundStep {
    Revoking,
    Refunding,
    Restoring,
    Refunded,
    Undone,
}

#[derive(Serialize, ToSchema)]
pub struct ConsoleRefund {
    id: Uuid,
    order_no: OrderNo,
    user_id: UserId,
    sku: String,
    total: Money,
    started_by: RefundStarter,
    step: RefundStep,
    /// Why it turned back: `purchase_used` or `provider_refused`.
    #[schema(required)]
    failure: Option<String>,
    created_at: DateTime<Utc>,
    updated_at: DateTime<Utc>,
}

/// List the refunds of orders
#[utoipa::path(get, path = "/api/v1/admin/refunds", tag = "console", security(("bearer" = ["operator"])), params(PageQuery),
    responses((status = OK, description = "One page, newest first", body = Page<ConsoleRefund>)))]
pub async fn list_refunds(
    State(app): State<App>,
    _: Operator,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<ConsoleRefund>>, Problem> {
    let refunds = sqlx::query!(
        r#"SELECT id, r.order_no, user_id, sku, amount, currency AS "currency: Currency", started_by AS "started_by: RefundStarter",
                  step AS "step: RefundStep", failure, r.created_at, r.updated_at
           FROM refund_sagas r JOIN orders o ON o.order_no = r.order_no AND bucket = right(r.order_no, 3)::smallint
           WHERE $1::uuid IS NULL OR (r.created_at, id) < (SELECT created_at, id FROM refund_sagas WHERE id = $1)
           ORDER BY r.created_at DESC, id DESC LIMIT $2"#,
        page.cursor::<Uuid>()?,
        page.rows_to_fetch(),
    )
    .map(|it| ConsoleRefund {
        id: it.id,
        order_no: it.order_no.into(),
        user_id: it.user_id.into(),
        sku: it.sku,
        total: Money { amount: it.amount, currency: it.currency },
        started_by: it.started_by,
        step: it.step,
        failure: it.failure,
        created_at: it.created_at,
        updated_at: it.updated_at,
    });
    Ok(Json(page.page(refunds.fetch_all(&app.books.order).await?, |refund| refund.id.to_string())))
}
