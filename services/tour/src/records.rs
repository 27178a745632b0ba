//! What the services have written about a run's users and orders.

use contracts::Service;
use sqlx::{PgPool, postgres::PgPoolOptions};
use url::Url;

use crate::report::TourRecord;

/// Of the many columns of a changed row, those that say what happened to it.
const TELLING: [&str; 10] = [
    "status",
    "step",
    "kind",
    "sku",
    "amount",
    "balance",
    "exports",
    "exports_left",
    "remaining",
    "state",
];

#[derive(Clone)]
pub struct Databases {
    pub(crate) user: PgPool,
    pub(crate) wallet: PgPool,
    pub(crate) order: PgPool,
    pub(crate) payment: PgPool,
    pub(crate) entitlement: PgPool,
}

/// Where each recovery log ended when a run began, so that reading it costs no more as it grows.
pub struct Marks(Vec<(Service, PgPool, i64)>);

impl Databases {
    pub fn open(url_of: impl Fn(Service) -> anyhow::Result<Url>) -> anyhow::Result<Self> {
        let open = |service| {
            anyhow::Ok(
                PgPoolOptions::new().max_connections(2).connect_lazy(url_of(service)?.as_str())?,
            )
        };
        Ok(Self {
            user: open(Service::User)?,
            wallet: open(Service::Wallet)?,
            order: open(Service::Order)?,
            payment: open(Service::Payment)?,
            entitlement: open(Service::Entitlement)?,
        })
    }

    pub(crate) async fn marks(&self) -> sqlx::Result<Marks> {
        let mut marks = Vec::new();
        for (service, db) in [
            (Service::Order, &self.order),
            (Service::Wallet, &self.wallet),
            (Service::Entitlement, &self.entitlement),
        ] {
            let last =
                sqlx::query_scalar!(r#"SELECT coalesce(max(seq), 0) AS "seq!" FROM recovery_log"#);
            marks.push((service, db.clone(), last.fetch_one(db).await?));
        }
        Ok(Marks(marks))
    }

    /// `subjects` are user ids, order numbers and SKUs.
    pub(crate) async fn records(
        &self,
        marks: &Marks,
        subjects: &[String],
    ) -> sqlx::Result<Vec<TourRecord>> {
        let mut records = self.users(subjects).await?;
        records.extend(self.payments(subjects).await?);
        for (service, db, mark) in &marks.0 {
            records.extend(changes(*service, db, *mark, subjects).await?);
        }
        records.sort_by_key(|record| record.at);
        Ok(records)
    }

    async fn users(&self, subjects: &[String]) -> sqlx::Result<Vec<TourRecord>> {
        let ids: Vec<i64> = subjects.iter().filter_map(|subject| subject.parse().ok()).collect();
        let users = sqlx::query_as!(
            TourRecord,
            r#"SELECT created_at AS at, 'user' AS "service!", 'users' AS "table!", 'insert' AS "change!", '' AS "detail!"
               FROM users WHERE user_id = ANY ($1)"#,
            &ids,
        );
        users.fetch_all(&self.user).await
    }

    async fn payments(&self, subjects: &[String]) -> sqlx::Result<Vec<TourRecord>> {
        let payments = sqlx::query_as!(
            TourRecord,
            r#"SELECT at AS "at!", 'payment' AS "service!", name AS "table!", 'insert' AS "change!", detail AS "detail!"
               FROM payments p, LATERAL (
                   SELECT at, 'payment_steps' AS name,
                          format('%s %s (%s)', CASE WHEN refund_no IS NULL THEN 'payment' ELSE 'refund' END, s.status, cause) AS detail
                   FROM payment_steps s WHERE payment_no = p.payment_no
                   UNION ALL
                   SELECT recorded_at, 'settlements', transaction_id FROM settlements WHERE payment_no = p.payment_no) written
               WHERE order_no = ANY ($1)"#,
            subjects,
        );
        payments.fetch_all(&self.payment).await
    }
}

async fn changes(
    service: Service,
    db: &PgPool,
    mark: i64,
    subjects: &[String],
) -> sqlx::Result<Vec<TourRecord>> {
    let changes = sqlx::query_as!(
        TourRecord,
        r#"SELECT at, $1::text AS "service!", object AS "table!", detail AS "detail!",
                  CASE WHEN before IS NULL THEN 'insert' WHEN after IS NULL THEN 'delete' ELSE 'update' END AS "change!"
           FROM recovery_log, LATERAL (
               SELECT coalesce(string_agg(name || ' ' || concat_ws(' → ', before ->> name, after ->> name), ', '), '') AS detail
               FROM unnest($4::text[]) name WHERE before ->> name IS DISTINCT FROM after ->> name) told
           WHERE seq > $2 AND step = 'change' AND (detail <> '' OR before IS NULL OR after IS NULL)
             AND EXISTS (SELECT FROM jsonb_each_text(coalesce(after, before)) WHERE value = ANY ($3))
           ORDER BY seq"#,
        service.name(),
        mark,
        subjects,
        &TELLING.map(String::from),
    );
    changes.fetch_all(db).await
}
