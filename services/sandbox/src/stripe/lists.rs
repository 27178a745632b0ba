//! Lists, newest first, filtered by `created` and paged by `limit` and `starting_after`.

use axum::{
    Extension, Json,
    extract::{Query, State},
    response::IntoResponse,
};
use serde_json::{Value, json};

use super::{Parameters, Refusal, fault, find, integer, objects};
use crate::{
    Sandbox,
    books::{self, Payment},
    faults::{Call, Fault},
    refunds::Refund,
};

struct Page {
    first_second: i64,
    last_second: i64,
    limit: i64,
    after: Option<String>,
}

impl Page {
    fn parse(query: &Parameters) -> Result<Self, Refusal> {
        let limit = integer(query, "limit")?.unwrap_or(10);
        if !(1..=100).contains(&limit) {
            return Err(Refusal::parameter("limit", "must be 1 to 100"));
        }
        let above = integer(query, "created[gt]")?.map(|second| second.saturating_add(1));
        let below = integer(query, "created[lt]")?.map(|second| second.saturating_sub(1));
        Ok(Self {
            first_second: integer(query, "created[gte]")?.or(above).unwrap_or(0),
            last_second: integer(query, "created[lte]")?.or(below).unwrap_or(i64::MAX),
            limit,
            after: query.get("starting_after").cloned(),
        })
    }

    /// Takes up to one object more than the limit, which shows that there are more.
    fn list(&self, url: &str, mut data: Vec<Value>) -> Json<Value> {
        let limit = self.limit.unsigned_abs() as usize;
        let has_more = data.len() > limit;
        data.truncate(limit);
        Json(json!({"object": "list", "url": url, "has_more": has_more, "data": data}))
    }
}

pub(super) async fn sessions(
    State(sandbox): State<Sandbox>,
    Query(query): Query<Parameters>,
) -> Result<Json<Value>, Refusal> {
    let page = Page::parse(&query)?;
    let payments = sqlx::query_as!(
        Payment,
        "SELECT * FROM sandbox_payments
         WHERE channel = 'STRIPE' AND floor(extract(epoch FROM created_at))::bigint BETWEEN $1 AND $2
           AND ($3::text IS NULL OR (created_at, id) < (SELECT created_at, id FROM sandbox_payments WHERE id = $3))
         ORDER BY created_at DESC, id DESC LIMIT $4",
        page.first_second,
        page.last_second,
        page.after,
        page.limit + 1,
    )
    .fetch_all(&sandbox.db)
    .await?;
    let sessions = payments.iter().map(|payment| objects::session(&sandbox, payment));
    Ok(page.list("/v1/checkout/sessions", sessions.collect()))
}

pub(super) async fn charges(
    State(sandbox): State<Sandbox>,
    Query(query): Query<Parameters>,
) -> Result<Json<Value>, Refusal> {
    let page = Page::parse(&query)?;
    let payments = sqlx::query_as!(
        Payment,
        "SELECT * FROM sandbox_payments
         WHERE channel = 'STRIPE' AND floor(extract(epoch FROM paid_at))::bigint BETWEEN $1 AND $2
           AND ($3::text IS NULL OR (paid_at, id) < (SELECT paid_at, id FROM sandbox_payments WHERE transaction_id = $3))
         ORDER BY paid_at DESC, id DESC LIMIT $4",
        page.first_second,
        page.last_second,
        page.after.as_ref().map(|charge| charge.replacen("ch_", "pi_", 1)),
        page.limit + 1,
    )
    .fetch_all(&sandbox.db)
    .await?;
    Ok(page.list("/v1/charges", payments.iter().map(objects::charge).collect()))
}

pub(super) async fn refunds(
    State(sandbox): State<Sandbox>,
    Query(query): Query<Parameters>,
) -> Result<impl IntoResponse, Refusal> {
    let fault = match query.get("payment_intent") {
        Some(intent) => fault(&sandbox, Call::RefundQuery, &find(&sandbox, intent).await?).await?,
        None => Fault::default(),
    };
    Ok((Extension(fault), money_back(&sandbox, &query, false).await?))
}

pub(super) async fn disputes(
    State(sandbox): State<Sandbox>,
    Query(query): Query<Parameters>,
) -> Result<Json<Value>, Refusal> {
    money_back(&sandbox, &query, true).await
}

async fn money_back(
    sandbox: &Sandbox,
    query: &Parameters,
    dispute: bool,
) -> Result<Json<Value>, Refusal> {
    let page = Page::parse(query)?;
    let refunds = sqlx::query_as!(
        Refund,
        "SELECT r.* FROM sandbox_refunds r JOIN sandbox_payments p ON p.id = r.payment_id
         WHERE p.channel = 'STRIPE' AND r.dispute = $5 AND ($6::text IS NULL OR p.transaction_id = $6)
           AND floor(extract(epoch FROM r.created_at))::bigint BETWEEN $1 AND $2
           AND ($3::text IS NULL OR (r.created_at, r.id) < (SELECT created_at, id FROM sandbox_refunds WHERE id = $3))
         ORDER BY r.created_at DESC, r.id DESC LIMIT $4",
        page.first_second,
        page.last_second,
        page.after,
        page.limit + 1,
        dispute,
        query.get("payment_intent"),
    )
    .fetch_all(&sandbox.db)
    .await?;
    let mut data = Vec::new();
    for refund in &refunds {
        data.push(objects::refund(&books::get(&sandbox.db, &refund.payment_id).await?, refund));
    }
    Ok(page.list(if dispute { "/v1/disputes" } else { "/v1/refunds" }, data))
}
