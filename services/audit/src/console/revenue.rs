//! Revenue is counted where money enters and leaves: at the providers. Spending a top-up moves none.

use std::collections::BTreeMap;

use axum::extract::State;
use chrono::NaiveDate;
use contracts::{Currency, Operator};
use serde::Serialize;
use utoipa::ToSchema;
use web::{Json, Problem, Query};

use super::period::PeriodQuery;
use crate::App;

#[derive(Serialize, ToSchema)]
pub struct Revenue {
    /// Of the whole period, one for each currency in which money moved.
    totals: Vec<Takings>,
    /// Every day of the period, oldest first.
    days: Vec<RevenueDay>,
}

#[derive(Serialize, ToSchema)]
pub struct RevenueDay {
    date: NaiveDate,
    orders_placed: i64,
    orders_paid: i64,
    takings: Vec<Takings>,
}

/// In the currency's minor unit.
#[derive(Clone, Copy, Serialize, ToSchema)]
pub struct Takings {
    currency: Currency,
    gross: i64,
    /// Refunds and disputes.
    refunded: i64,
    net: i64,
}

impl Takings {
    fn new(currency: Currency, gross: i64, refunded: i64) -> Self {
        Self { currency, gross, refunded, net: gross - refunded }
    }
}

/// Get revenue and orders by day
#[utoipa::path(get, path = "/api/v1/admin/revenue", tag = "console", security(("bearer" = ["operator"])), params(PeriodQuery),
    responses(
        (status = OK, description = "The period's figures", body = Revenue),
        (status = BAD_REQUEST, description = "`invalid-period`")))]
pub async fn get_revenue(
    State(app): State<App>,
    _: Operator,
    Query(period): Query<PeriodQuery>,
) -> Result<Json<Revenue>, Problem> {
    let period = period.resolve()?;
    let money = sqlx::query!(
        r#"SELECT (at AT TIME ZONE 'UTC' + make_interval(mins => $3))::date AS "date!", currency AS "currency!: Currency",
                  sum(gross)::bigint AS "gross!", sum(refunded)::bigint AS "refunded!"
           FROM (SELECT settled_at AS at, currency, amount AS gross, 0 AS refunded FROM settlements
                 UNION ALL
                 SELECT recorded_at, currency, 0, r.amount FROM payment_reversals r JOIN payments USING (payment_no)
                 WHERE r.status = 'succeeded') moved
           WHERE at >= $1 AND at < $2 GROUP BY 1, 2 ORDER BY 2"#,
        period.start,
        period.end,
        period.offset_minutes,
    );
    let orders = sqlx::query!(
        r#"SELECT (at AT TIME ZONE 'UTC' + make_interval(mins => $3))::date AS "date!",
                  count(*) FILTER (WHERE NOT is_payment) AS "placed!", count(*) FILTER (WHERE is_payment) AS "paid!"
           FROM orders, LATERAL (VALUES (created_at, false), (paid_at, true)) step (at, is_payment)
           WHERE updated_at >= $1::timestamptz - interval '1 hour' AND at >= $1 AND at < $2 GROUP BY 1"#,
        period.start,
        period.end,
        period.offset_minutes,
    );
    let (money, orders) =
        (money.fetch_all(&app.books.payment).await?, orders.fetch_all(&app.books.order).await?);

    let mut totals = BTreeMap::<Currency, (i64, i64)>::new();
    for row in &money {
        let (gross, refunded) = totals.entry(row.currency).or_default();
        (*gross, *refunded) = (*gross + row.gross, *refunded + row.refunded);
    }
    let days = period.first.iter_days().take_while(|&date| date <= period.last).map(|date| {
        let (orders_placed, orders_paid) =
            orders.iter().find(|it| it.date == date).map_or((0, 0), |it| (it.placed, it.paid));
        let takings = money
            .iter()
            .filter(|it| it.date == date)
            .map(|it| Takings::new(it.currency, it.gross, it.refunded));
        RevenueDay { date, orders_placed, orders_paid, takings: takings.collect() }
    });
    let totals = totals
        .into_iter()
        .map(|(currency, (gross, refunded))| Takings::new(currency, gross, refunded));
    Ok(Json(Revenue { totals: totals.collect(), days: days.collect() }))
}
