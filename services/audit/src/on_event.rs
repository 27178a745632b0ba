//! Each event has its order checked, with the buyer's accounts and the offer that it drew on.

use std::time::Duration;

use contracts::{Event, OrderNo, Subscriber};
use sqlx::{PgConnection, PgExecutor};

use crate::{App, checks, examine::Examination, fault::Entity};

const BATCH: i64 = 200;

pub struct ScheduleChecks {
    /// Lets the event's consequences play out, so that one check covers them all.
    pub delay: Duration,
}

impl Subscriber for ScheduleChecks {
    async fn on_event(&self, tx: &mut PgConnection, event: Event) -> anyhow::Result<()> {
        Ok(schedule(tx, event.order_no(), self.delay).await?)
    }
}

pub async fn schedule(
    db: impl PgExecutor<'_>,
    order_no: &OrderNo,
    delay: Duration,
) -> sqlx::Result<()> {
    sqlx::query!(
        "INSERT INTO audit_checks VALUES ($1, clock_timestamp() + make_interval(secs => $2))
         ON CONFLICT (order_no) DO UPDATE SET due_at = excluded.due_at",
        order_no.as_str(),
        delay.as_secs_f64(),
    )
    .execute(db)
    .await?;
    Ok(())
}

pub async fn check_due(app: App) -> anyhow::Result<()> {
    while check_batch(&app).await? {}
    Ok(())
}

async fn check_batch(app: &App) -> anyhow::Result<bool> {
    // Taking an order already schedules its next check, which stands if it is unsettled or this one fails.
    let taken = sqlx::query!(
        "UPDATE audit_checks SET due_at = now() + make_interval(secs => $1) + interval '1 s'
         WHERE order_no = ANY (ARRAY(
             SELECT order_no FROM audit_checks WHERE due_at <= now() ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED))
         RETURNING order_no, due_at",
        app.settings.audit_delay.as_secs_f64(),
        BATCH,
    );
    let taken = taken.fetch_all(&app.db).await?;
    let Some(next_due_at) = taken.first().map(|check| check.due_at) else { return Ok(false) };
    let mut orders: Vec<_> = taken.into_iter().map(|check| check.order_no).collect();

    let related = sqlx::query!(
        r#"SELECT coalesce(array_agg(DISTINCT user_id::text), '{}') AS "buyers!",
                  coalesce(array_agg(DISTINCT sku) FILTER (WHERE sku IN (SELECT sku FROM offers)), '{}') AS "offers!"
           FROM orders WHERE (bucket, order_no) IN (SELECT * FROM unnest($1::smallint[], $2::text[]))"#,
        &checks::buckets(&orders),
        &orders,
    );
    let related = related.fetch_one(&app.books.order).await?;
    let mut audit = Examination::new(app, None, app.settings.audit_repairs);
    let unsettled = audit.examine(Entity::Order, &orders).await?;
    audit.examine(Entity::User, &related.buyers).await?;
    audit.examine(Entity::Offer, &related.offers).await?;

    orders.retain(|order_no| !unsettled.contains(order_no));
    // An event that came meanwhile has changed the time, and keeps its check.
    sqlx::query!(
        "DELETE FROM audit_checks WHERE order_no = ANY ($1) AND due_at = $2",
        &orders,
        next_due_at
    )
    .execute(&app.db)
    .await?;
    Ok(true)
}
