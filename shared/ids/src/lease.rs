//! Snowflake ids under a worker id that is leased from PostgreSQL.
//!
//! Each owner stores a time bound before it uses any time below it, and the next owner starts
//! above that bound. So ids stay unique even if an owner never notices that its lease is gone.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use sqlx::PgPool;
use tokio::sync::Notify;
use uuid::Uuid;

use crate::snowflake::{Sequence, clock_ms};

const LEASE: Duration = Duration::from_secs(60);
const LEASE_MS: i64 = LEASE.as_millis() as i64;

#[derive(Debug, thiserror::Error)]
pub enum SnowflakeError {
    #[error("the worker id's lease could not be renewed")]
    LeaseLost,
    #[error("all 1,024 worker ids are leased")]
    NoFreeWorker,
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

#[derive(Clone)]
pub struct Snowflakes {
    db: PgPool,
    owner: Uuid,
    sequence: Arc<Mutex<Sequence>>,
    ran_out: Arc<Notify>,
}

impl Snowflakes {
    /// Leases a worker id. Run [`Self::keep_leased`] beside it.
    pub async fn lease(db: PgPool) -> Result<Self, SnowflakeError> {
        let owner = Uuid::new_v4();
        let sequence = Arc::new(Mutex::new(take_free_worker(&db, owner).await?));
        Ok(Self { db, owner, sequence, ran_out: Arc::default() })
    }

    pub fn next(&self) -> Result<i64, SnowflakeError> {
        self.sequence.lock().next(clock_ms()).ok_or_else(|| {
            self.ran_out.notify_one();
            SnowflakeError::LeaseLost
        })
    }

    pub async fn keep_leased(self) {
        loop {
            // A clock that jumps forward passes the bound long before the next renewal is due.
            drop(tokio::time::timeout(LEASE / 3, self.ran_out.notified()).await);
            while let Err(error) = self.renew().await {
                tracing::warn!(%error, "worker id not renewed");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }

    /// Extends the lease, or takes another worker id if this one has a new owner.
    pub async fn renew(&self) -> Result<(), SnowflakeError> {
        let (worker_id, last_ms) = {
            let sequence = self.sequence.lock();
            (sequence.worker_id, sequence.last_ms)
        };
        let bound = sqlx::query_scalar!(
            "UPDATE id_workers
             SET leased_until = now() + make_interval(secs => $3), time_bound_ms = greatest(time_bound_ms, $4)
             WHERE worker_id = $1 AND owner = $2 RETURNING time_bound_ms",
            worker_id,
            self.owner,
            LEASE.as_secs_f64(),
            clock_ms().max(last_ms) + LEASE_MS,
        )
        .fetch_optional(&self.db)
        .await?;
        match bound {
            Some(bound) => self.sequence.lock().time_bound_ms = bound,
            None => {
                let replacement = take_free_worker(&self.db, self.owner).await?;
                *self.sequence.lock() = replacement;
            }
        }
        Ok(())
    }
}

async fn take_free_worker(db: &PgPool, owner: Uuid) -> Result<Sequence, SnowflakeError> {
    let taken = sqlx::query!(
        "WITH free AS (
             SELECT worker_id, time_bound_ms FROM id_workers WHERE leased_until < now()
             ORDER BY worker_id LIMIT 1 FOR UPDATE SKIP LOCKED
         )
         UPDATE id_workers w
         SET owner = $1, leased_until = now() + make_interval(secs => $2),
             time_bound_ms = greatest(free.time_bound_ms, $3) + $4
         FROM free WHERE w.worker_id = free.worker_id
         RETURNING w.worker_id, free.time_bound_ms AS used_until_ms, w.time_bound_ms",
        owner,
        LEASE.as_secs_f64(),
        clock_ms(),
        LEASE_MS,
    )
    .fetch_optional(db)
    .await?
    .ok_or(SnowflakeError::NoFreeWorker)?;
    Ok(Sequence::new(taken.worker_id, taken.used_until_ms, taken.time_bound_ms))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn worker(id: i64) -> i64 {
        id >> 12 & 1023
    }

    #[tokio::test]
    async fn a_worker_id_that_changes_hands_repeats_no_id() {
        let db = testkit::database().await;
        crate::migrator().run(&db).await.unwrap();
        let paused = Snowflakes::lease(db.clone()).await.unwrap();
        let beside = Snowflakes::lease(db.clone()).await.unwrap();
        assert_ne!(worker(paused.next().unwrap()), worker(beside.next().unwrap()));

        sqlx::query("UPDATE id_workers SET leased_until = now() WHERE worker_id = 0")
            .execute(&db)
            .await
            .unwrap();
        let successor = Snowflakes::lease(db.clone()).await.unwrap();
        let (new, stale) = (successor.next().unwrap(), paused.next().unwrap());
        assert_eq!(worker(new), worker(stale));
        assert!(new >> 22 > paused.sequence.lock().time_bound_ms);

        paused.renew().await.unwrap();
        assert_eq!(worker(paused.next().unwrap()), 2);
    }

    #[tokio::test]
    async fn a_clock_that_jumps_past_the_bound_renews_the_lease_at_once() {
        let db = testkit::database().await;
        crate::migrator().run(&db).await.unwrap();
        let ids = Snowflakes::lease(db).await.unwrap();
        ids.sequence.lock().time_bound_ms = clock_ms() - 1;
        assert!(ids.next().is_err());
        let issued = testkit::eventually("an id", async || ids.next().ok());
        tokio::select! {
            _ = issued => {}
            _ = tokio::time::timeout(LEASE / 4, ids.clone().keep_leased()) => panic!("it waited for its timer"),
        }
    }
}
