//! Snapshots of several databases of one server, all of the same instant.
//!
//! A snapshot cannot cross databases. But a server numbers all its transactions together, so equal
//! snapshots have no commit between them. To get such a lull, writers are held up with table locks
//! for a quarter of a second at most; with every lock held, the snapshots agree whatever other
//! programs commit.

use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};
use tokio::time::{sleep, timeout};
use url::Url;

const TRIES: usize = 120;
/// For the transactions under way to end, or to come to wait for a lock.
const LULL_AFTER: Duration = Duration::from_millis(120);
const PAUSE: Duration = Duration::from_millis(500);

pub struct Snapshot {
    /// For `pg_dump --snapshot`.
    pub name: String,
    /// The snapshot lasts as long as this connection's transaction.
    pub holder: PgConnection,
}

pub async fn of_all(urls: &[Url]) -> anyhow::Result<Vec<Snapshot>> {
    let connect = || try_join_all(urls.iter().map(|url| PgConnection::connect(url.as_str())));
    let (mut holders, mut brakes) = (connect().await?, connect().await?);
    for _ in 0..TRIES {
        let (is_all_locked, taken) = {
            let mut braking = std::pin::pin!(join_all(brakes.iter_mut().map(lock_tables)));
            let locked = timeout(LULL_AFTER, &mut braking).await;
            let taken = try_join_all(holders.iter_mut().map(take)).await?;
            match locked {
                Ok(locked) => (locked.iter().all(Result::is_ok), taken),
                Err(_) => {
                    braking.await;
                    (false, taken)
                }
            }
        };
        try_join_all(brakes.iter_mut().map(|brake| brake.execute("ROLLBACK"))).await?;
        if is_all_locked || taken.iter().all(|(_, sight)| *sight == taken[0].1) {
            return Ok(taken
                .into_iter()
                .zip(holders)
                .map(|((name, _), holder)| Snapshot { name, holder })
                .collect());
        }
        try_join_all(holders.iter_mut().map(|holder| holder.execute("ROLLBACK"))).await?;
        sleep(PAUSE).await;
    }
    anyhow::bail!(
        "the databases were not still at the same time in {TRIES} tries; try at a quieter hour"
    )
}

/// It gives up long before PostgreSQL looks for a deadlock, so no request is ever the victim of one.
async fn lock_tables(db: &mut PgConnection) -> sqlx::Result<()> {
    let list = "SELECT string_agg(format('%I.%I', schemaname, tablename), ', ') FROM pg_tables WHERE schemaname = current_schema";
    let tables: String = sqlx::query_scalar(list).fetch_one(&mut *db).await?;
    let lock = format!("BEGIN; SET LOCAL statement_timeout = 250; LOCK {tables} IN SHARE MODE");
    db.execute(sqlx::raw_sql(AssertSqlSafe(lock))).await.map(drop)
}

/// The snapshot's name, and which transactions it sees.
async fn take(db: &mut PgConnection) -> sqlx::Result<(String, String)> {
    db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL idle_in_transaction_session_timeout = 0").await?;
    sqlx::query_as("SELECT pg_export_snapshot(), pg_current_snapshot()::text").fetch_one(db).await
}

#[cfg(test)]
mod tests {
    use sqlx::PgPool;

    use super::*;

    /// The writer adds to each database in turn, so at any instant the counts fall by at most one along the list.
    #[tokio::test]
    async fn snapshots_taken_beside_a_busy_writer_are_of_one_instant() {
        let (mut urls, mut pools) = (Vec::new(), Vec::new());
        for _ in 0..4 {
            let url = testkit::database_url().await;
            let db = PgPool::connect(url.as_str()).await.unwrap();
            db.execute("CREATE TABLE marks ()").await.unwrap();
            urls.push(url);
            pools.push(db);
        }
        let write = async {
            for db in pools.iter().cycle() {
                db.execute("INSERT INTO marks DEFAULT VALUES").await.unwrap();
            }
        };
        let read = async {
            for _ in 0..20 {
                let mut counts: Vec<i64> = Vec::new();
                for mut snapshot in of_all(&urls).await.unwrap() {
                    let count = sqlx::query_scalar("SELECT count(*) FROM marks");
                    counts.push(count.fetch_one(&mut snapshot.holder).await.unwrap());
                }
                assert!(
                    counts.is_sorted_by(|a, b| a >= b) && counts[0] <= counts[3] + 1,
                    "{counts:?}"
                );
            }
        };
        tokio::select! { () = write => {}, () = read => {} }
    }
}
