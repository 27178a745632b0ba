//! The recovery log: for each request, every watched row as it was before and after.
//!
//! A migration opts tables in with `CALL recovery_watch('orders', …)`. One request can then be
//! undone or redone, provided that no later one has changed the same rows.

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::Value;
use sqlx::{AssertSqlSafe, PgConnection, PgPool, Postgres, Transaction};
use uuid::Uuid;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the recovery log has no request {0}")]
    UnknownRequest(Uuid),
    #[error("a row of {0} is not as that request left or found it, so nothing was changed")]
    RowDiffers(String),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

#[derive(Debug, Serialize)]
pub struct Entry {
    pub step: String,
    pub object: Option<String>,
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub at: DateTime<Utc>,
}

/// Opens a transaction whose changes are logged under `request_id`.
pub async fn begin(db: &PgPool, request_id: Uuid) -> sqlx::Result<Transaction<'static, Postgres>> {
    // One round trip. `SET` takes no parameters, and a UUID prints as hex digits and hyphens.
    db.begin_with(AssertSqlSafe(format!("BEGIN; SET LOCAL recovery.request_id = '{request_id}'")))
        .await
}

/// Files the further changes of an open transaction under this request. Several can share one.
pub async fn name_request(tx: &mut PgConnection, request_id: Uuid) -> sqlx::Result<()> {
    sqlx::query!("SELECT set_config('recovery.request_id', $1, true) AS request, set_config('recovery.started', '', true)", request_id.to_string())
        .fetch_one(tx)
        .await?;
    Ok(())
}

pub async fn read(db: &PgPool, request_id: Uuid) -> Result<Vec<Entry>, Error> {
    let entries = sqlx::query_as!(
        Entry,
        "SELECT step, object, before, after, at FROM recovery_log WHERE request_id = $1 ORDER BY seq",
        request_id,
    )
    .fetch_all(db)
    .await?;
    if entries.is_empty() { Err(Error::UnknownRequest(request_id)) } else { Ok(entries) }
}

/// Returns the id under which the undoing is itself logged.
pub async fn undo(db: &PgPool, request_id: Uuid) -> Result<Uuid, Error> {
    let reversed = read(db, request_id).await?.into_iter().rev();
    apply(
        db,
        reversed.map(|entry| Entry { before: entry.after, after: entry.before, ..entry }).collect(),
    )
    .await
}

/// Returns the id under which the redoing is itself logged.
pub async fn redo(db: &PgPool, request_id: Uuid) -> Result<Uuid, Error> {
    apply(db, read(db, request_id).await?).await
}

async fn apply(db: &PgPool, entries: Vec<Entry>) -> Result<Uuid, Error> {
    let request_id = Uuid::now_v7();
    let mut tx = begin(db, request_id).await?;
    for entry in entries {
        let Some(object) = entry.object else { continue };
        let replace = sqlx::query_scalar!(
            r#"SELECT recovery_replace($1::text::regclass, $2, $3) AS "replaced!""#,
            object,
            entry.before,
            entry.after,
        );
        if !replace.fetch_one(&mut *tx).await? {
            return Err(Error::RowDiffers(object));
        }
    }
    tx.commit().await?;
    Ok(request_id)
}

/// Forgets whole requests that started more than `age` ago.
pub async fn forget_older_than(db: &PgPool, age: Duration) -> sqlx::Result<()> {
    sqlx::query!(
        "DELETE FROM recovery_log WHERE request_id IN (
             SELECT request_id FROM (SELECT request_id, at FROM recovery_log ORDER BY seq LIMIT 100000) oldest
             WHERE at < now() - make_interval(secs => $1))",
        age.as_secs_f64(),
    )
    .execute(db)
    .await?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn run(db: &PgPool, statements: &'static str) -> Uuid {
        let request_id = Uuid::new_v4();
        let mut tx = begin(db, request_id).await.unwrap();
        sqlx::raw_sql(statements).execute(&mut *tx).await.unwrap();
        tx.commit().await.unwrap();
        request_id
    }

    async fn jars(db: &PgPool) -> Vec<(String, i32)> {
        sqlx::query_as("SELECT name, coins FROM jars ORDER BY name").fetch_all(db).await.unwrap()
    }

    #[tokio::test]
    async fn a_request_is_undone_and_redone_whole_or_not_at_all() {
        let db = testkit::database().await;
        crate::migrator().run(&db).await.unwrap();
        run(
            &db,
            "CREATE TABLE jars (name text PRIMARY KEY, coins int); CALL recovery_watch('jars')",
        )
        .await;
        run(&db, "INSERT INTO jars VALUES ('a', 1), ('b', 2)").await;
        let before = jars(&db).await;
        let changes =
            "UPDATE jars SET coins = 5 WHERE name = 'a'; DELETE FROM jars WHERE name = 'b';
                       INSERT INTO jars VALUES ('c', 3)";
        let request = run(&db, changes).await;
        let after = jars(&db).await;
        let steps: Vec<_> =
            read(&db, request).await.unwrap().into_iter().map(|entry| entry.step).collect();
        assert_eq!(steps, ["start", "change", "change", "change", "end"]);

        undo(&db, request).await.unwrap();
        assert_eq!(jars(&db).await, before);
        redo(&db, request).await.unwrap();
        assert_eq!(jars(&db).await, after);
        assert!(matches!(redo(&db, request).await, Err(Error::RowDiffers(_))));

        run(&db, "UPDATE jars SET coins = 6 WHERE name = 'a'").await;
        assert!(matches!(undo(&db, request).await, Err(Error::RowDiffers(_))));
        assert_eq!(jars(&db).await, [("a".into(), 6), ("c".into(), 3)]);
    }
}
