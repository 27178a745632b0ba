use sqlx::{AssertSqlSafe, PgPool};

use super::{Stack, eventually};

/// Runs SQL of a test's choosing whenever a service is about to write a matching row. It works alike
/// in both shapes, and needs no hook in the product.
pub struct Tripwire {
    db: PgPool,
    name: String,
}

impl Stack {
    /// `place` is `service.table`. In `action`, `hit` counts from 1, rolled-back writes included.
    pub async fn tripwire(&self, place: &str, condition: &str, action: &str) -> Tripwire {
        let (service, table) = place.split_once('.').unwrap();
        let (db, name) =
            (self.db(service).await, format!("tripwire_{}", uuid::Uuid::new_v4().simple()));
        let install = format!(
            "CREATE SEQUENCE {name};
             CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$
             DECLARE hit bigint := nextval('{name}'); BEGIN {action}; RETURN NEW; END $$;
             CREATE TRIGGER {name} BEFORE INSERT OR UPDATE ON {table} FOR EACH ROW WHEN ({condition})
             EXECUTE FUNCTION {name}()"
        );
        sqlx::raw_sql(AssertSqlSafe(install)).execute(&db).await.unwrap();
        Tripwire { db, name }
    }

    /// The one number that a query of a service's database gives.
    pub async fn count(&self, service: &str, query: &str) -> i64 {
        sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(&self.db(service).await).await.unwrap()
    }

    pub async fn count_reaches(&self, service: &str, query: &str, wanted: i64) {
        let db = self.db(service).await;
        let reached = async || {
            let count: i64 = sqlx::query_scalar(AssertSqlSafe(query)).fetch_one(&db).await.unwrap();
            (count == wanted).then_some(())
        };
        eventually(&format!("{query} to give {wanted}"), reached).await;
    }
}

impl Tripwire {
    pub const FAIL: &str = "RAISE 'tripped'";

    pub async fn tripped(&self) {
        let ask = async || {
            let called =
                sqlx::query_scalar(AssertSqlSafe(format!("SELECT is_called FROM {}", self.name)));
            called.fetch_one(&self.db).await.map(|called: bool| called.then_some(())).unwrap()
        };
        eventually("the tripwire to be hit", ask).await;
    }

    pub async fn hits(&self) -> i64 {
        let count = format!("SELECT last_value * is_called::int FROM {}", self.name);
        sqlx::query_scalar(AssertSqlSafe(count)).fetch_one(&self.db).await.unwrap()
    }

    pub async fn remove(self) {
        let disarm = format!(
            "CREATE OR REPLACE FUNCTION {}() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'",
            self.name
        );
        sqlx::raw_sql(AssertSqlSafe(disarm)).execute(&self.db).await.unwrap();
    }
}
