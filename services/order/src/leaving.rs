//! The orders of a user whose account is being erased. They are kept, as they name no one.

use axum::extract::State;
use contracts::{
    OrderNo,
    order::{GetOrderStanding, OrderStanding, WindUpOrders},
};
use uuid::Uuid;
use web::{Json, Problem};

use crate::{
    App, batch, closing,
    refunds::{self, Starter},
    state::Step,
};

pub async fn standing(
    State(app): State<App>,
    Json(call): Json<GetOrderStanding>,
) -> Result<Json<OrderStanding>, Problem> {
    let standing = sqlx::query_as!(
        OrderStanding,
        r#"SELECT count(*) FILTER (WHERE status = 'pending') AS "unpaid!",
                  count(*) FILTER (WHERE status = 'refunding') AS "refunding!",
                  coalesce(array_agg(order_no) FILTER (WHERE kind = 'top_up' AND status = 'paid'
                      AND refund_failure IS DISTINCT FROM 'provider_refused'), '{}') AS "top_ups!: Vec<OrderNo>",
                  coalesce(sum(amount) FILTER (WHERE kind = 'top_up' AND status = 'refunded' AND updated_at >= $3), 0)::bigint
                      AS "refunded!"
           FROM orders WHERE bucket = $1 AND user_id = $2"#,
        call.user_id.bucket(),
        call.user_id.0,
        call.since,
    );
    Ok(Json(standing.fetch_one(&app.platform.db).await?))
}

pub async fn wind_up(
    State(app): State<App>,
    Json(call): Json<WindUpOrders>,
) -> Result<Json<()>, Problem> {
    for order_no in &call.refund {
        let mut tx = app.platform.begin().await?;
        refunds::start(&mut tx, Uuid::now_v7(), order_no, Starter::Buyer).await?;
        tx.commit().await?;
    }
    let unpaid = sqlx::query_scalar!(
        "SELECT order_no FROM orders WHERE bucket = $1 AND user_id = $2 AND status = 'pending'",
        call.user_id.bucket(),
        call.user_id.0,
    );
    let unpaid = unpaid.fetch_all(&app.platform.db).await?.into_iter();
    Ok(Json(
        batch::run(
            unpaid.map(|order_no| closing::close(&app, order_no.into(), Step::Cancel)).collect(),
        )
        .await?,
    ))
}
