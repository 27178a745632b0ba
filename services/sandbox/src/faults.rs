//! Trouble on demand. A fault names one order or payment, so tests can share a sandbox.

use std::{io, time::Duration};

use axum::{
    body::{Body, Bytes},
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header::CONTENT_LENGTH},
    middleware::Next,
    response::Response,
};
use futures_util::stream;
use serde::{Deserialize, Serialize};
use sqlx::PgPool;
use utoipa::ToSchema;
use uuid::Uuid;
use web::{Json, Path, Problem};

use crate::{Sandbox, books::Payment};

const LONGEST_HOLD: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, sqlx::Type, ToSchema)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
#[schema(as = SandboxCall)]
pub enum Call {
    Prepay,
    Query,
    Close,
    Refund,
    RefundQuery,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, sqlx::Type, ToSchema)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
#[schema(as = SandboxEffect)]
pub enum Effect {
    /// Nothing is done, and the answer is a 500.
    Fail,
    /// Nothing is done, and the answer is a final 4xx.
    Refuse,
    /// The work is done, then the connection breaks.
    LoseReply,
    /// The work is done, and the answer waits until the fault is deleted.
    HoldReply,
    /// The work is done, and WeChat Pay's answer carries one of its test signatures.
    BadSignature,
    /// The buyer pays, with the notification lost, just before the close arrives.
    PayFirst,
    /// The merchant's balance does not cover the refund.
    ShortBalance,
    /// The refund is accepted, and fails later.
    RefundFails,
    /// The refund goes through, and nobody is told.
    LoseNotification,
}

/// The fault, if any, that struck a call. A handler returns it as an extension for [`spoil_reply`].
#[derive(Clone, Copy, Default)]
pub struct Fault(Option<(Uuid, Effect)>);

impl Fault {
    /// Uses up one strike of a fault set on this call of the payment or its order.
    pub async fn take(db: &PgPool, call: Call, payment: &Payment) -> sqlx::Result<Self> {
        let struck = sqlx::query!(
            r#"UPDATE sandbox_faults SET hits = hits + 1
               WHERE id = (SELECT id FROM sandbox_faults
                           WHERE target IN ($1, $2) AND call = $3 AND hits < times
                           ORDER BY id LIMIT 1 FOR UPDATE)
               RETURNING id, effect AS "effect: Effect""#,
            payment.payment_no,
            payment.order_no,
            call as Call,
        )
        .fetch_optional(db)
        .await?;
        Ok(Self(struck.map(|row| (row.id, row.effect))))
    }

    pub fn effect(self) -> Option<Effect> {
        self.0.map(|(_, effect)| effect)
    }

    pub fn is(self, effect: Effect) -> bool {
        self.effect() == Some(effect)
    }
}

pub async fn spoil_reply(State(sandbox): State<Sandbox>, request: Request, next: Next) -> Response {
    let mut response = next.run(request).await;
    match response.extensions().get::<Fault>().and_then(|fault| fault.0) {
        Some((_, Effect::LoseReply)) => {
            let broken = stream::iter([Err::<Bytes, _>(io::Error::other("reply lost on purpose"))]);
            // A 204 has no body in which to break the connection.
            *response.status_mut() = StatusCode::OK;
            response.headers_mut().remove(CONTENT_LENGTH);
            *response.body_mut() = Body::from_stream(broken);
        }
        Some((id, Effect::HoldReply)) => {
            let _ = tokio::time::timeout(LONGEST_HOLD, deleted(&sandbox.db, id)).await;
        }
        Some((_, Effect::BadSignature)) => {
            let probe = HeaderValue::from_static("WECHATPAY/SIGNTEST/c2FuZGJveA");
            response.headers_mut().insert("wechatpay-signature", probe);
        }
        _ => {}
    }
    response
}

async fn deleted(db: &PgPool, id: Uuid) {
    while let Ok(Some(_)) = find(db, id).await {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

async fn find(db: &PgPool, id: Uuid) -> sqlx::Result<Option<SandboxFault>> {
    sqlx::query_as!(SandboxFault, "SELECT id, hits FROM sandbox_faults WHERE id = $1", id)
        .fetch_optional(db)
        .await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSandboxFault {
    /// An order number or a payment number.
    target: String,
    call: Call,
    effect: Effect,
    /// How many calls it strikes: one, if not given.
    times: Option<u16>,
}

#[derive(Serialize, ToSchema)]
pub struct SandboxFault {
    id: Uuid,
    /// How many calls it has struck.
    hits: i32,
}

/// Makes the provider's next calls for one order or payment go wrong.
#[utoipa::path(post, path = "/sandbox/faults", tag = "sandbox", request_body = NewSandboxFault,
    responses((status = 201, description = "The fault is set", body = SandboxFault)))]
pub async fn set_sandbox_fault(
    State(sandbox): State<Sandbox>,
    Json(fault): Json<NewSandboxFault>,
) -> Result<(StatusCode, Json<SandboxFault>), Problem> {
    let only_call = match fault.effect {
        Effect::PayFirst => Some(Call::Close),
        Effect::ShortBalance | Effect::RefundFails | Effect::LoseNotification => Some(Call::Refund),
        _ => None,
    };
    if only_call.is_some_and(|call| call != fault.call) {
        return Err(Problem::unprocessable(
            "invalid-request",
            "This effect cannot happen to this call.",
        ));
    }
    let id = Uuid::now_v7();
    sqlx::query!(
        "INSERT INTO sandbox_faults (id, target, call, effect, times) VALUES ($1, $2, $3, $4, $5)",
        id,
        fault.target,
        fault.call as Call,
        fault.effect as Effect,
        i32::from(fault.times.unwrap_or(1)),
    )
    .execute(&sandbox.db)
    .await?;
    Ok((StatusCode::CREATED, Json(SandboxFault { id, hits: 0 })))
}

/// Tells how often a fault has struck.
#[utoipa::path(get, path = "/sandbox/faults/{id}", tag = "sandbox", params(("id" = Uuid, Path)),
    responses((status = 200, description = "The fault", body = SandboxFault)))]
pub async fn get_sandbox_fault(
    State(sandbox): State<Sandbox>,
    Path(id): Path<Uuid>,
) -> Result<Json<SandboxFault>, Problem> {
    find(&sandbox.db, id).await?.map(Json).ok_or_else(|| Problem::not_found("fault"))
}

/// Ends a fault, and lets go the replies that it holds.
#[utoipa::path(delete, path = "/sandbox/faults/{id}", tag = "sandbox", params(("id" = Uuid, Path)),
    responses((status = 204, description = "The fault is gone")))]
pub async fn delete_sandbox_fault(
    State(sandbox): State<Sandbox>,
    Path(id): Path<Uuid>,
) -> Result<StatusCode, Problem> {
    sqlx::query!("DELETE FROM sandbox_faults WHERE id = $1", id).execute(&sandbox.db).await?;
    Ok(StatusCode::NO_CONTENT)
}
