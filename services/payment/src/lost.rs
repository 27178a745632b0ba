//! Payments that were opened after a backup was taken, and so were lost when it was restored.
//!
//! Such a payment gets a closed attempt, with no order or user. From there it is like any payment
//! that comes too late: the provider is asked, the settlement is recorded, and the money goes back.

use axum::extract::State;
use chrono::{DateTime, TimeDelta, Utc};
use contracts::{
    OrderNo, PaymentMethod,
    payment::{AdoptPayment, Provider},
};
use sqlx::PgPool;
use web::{Json, Problem};

use crate::App;

/// For a number that was taken just before the backup, and for clocks that differ.
const MARGIN: TimeDelta = TimeDelta::minutes(5);

pub async fn after_restore(db: &PgPool, backed_up_at: DateTime<Utc>) -> sqlx::Result<()> {
    let [first, last] = [backed_up_at - MARGIN, Utc::now() + MARGIN].map(ids::first_id_at);
    sqlx::query!(
        "INSERT INTO lost_payments VALUES (int8range($1, greatest($1, $2::bigint)))",
        first,
        last
    )
    .execute(db)
    .await
    .map(drop)
}

/// Does nothing for a number that is known, or that no restore has lost.
pub async fn adopt(
    db: &PgPool,
    AdoptPayment { provider, payment_no, amount }: &AdoptPayment,
) -> sqlx::Result<()> {
    let Ok(number) = payment_no.as_str().parse::<i64>() else { return Ok(()) };
    let method =
        if *provider == Provider::Stripe { PaymentMethod::Stripe } else { PaymentMethod::Wechat };
    sqlx::query!(
        "WITH adopted AS (
             INSERT INTO payments (payment_no, order_no, user_id, method, status, amount, currency,
                                   description, return_url, created_at, expires_at, check_at)
             SELECT $1, $2, 0, $3, 'closed', $4, $5, '', '', $6, least($6::timestamptz + interval '1 day', now()), now()
             FROM lost_payments WHERE numbers @> $7::bigint ON CONFLICT DO NOTHING RETURNING payment_no, status)
         INSERT INTO payment_steps (payment_no, status, cause) SELECT payment_no, status, 'lost in a restore' FROM adopted",
        payment_no.as_str(),
        OrderNo::lost_with(payment_no) as _,
        method as _,
        amount.amount,
        amount.currency.code(),
        ids::time_of(number),
        number,
    )
    .execute(db)
    .await
    .map(drop)
}

pub async fn adopt_payment(
    State(app): State<App>,
    Json(call): Json<AdoptPayment>,
) -> Result<Json<()>, Problem> {
    Ok(Json(adopt(&app.db, &call).await?))
}
