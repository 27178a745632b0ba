//! The receiving side: dedup, order within a key, the retry ladder and dead letters.

use std::{sync::Arc, time::Duration};

use sqlx::{Acquire, PgConnection, PgPool};
use tokio::sync::Notify;
use uuid::Uuid;

use crate::{Message, is_outage, wake};

/// The waits, in multiples of the first: from 10 s they run to 2 hours, 4 h 46 min in all.
const LADDER: [u32; 16] = [1, 3, 6, 12, 18, 24, 30, 36, 42, 48, 54, 60, 120, 180, 360, 720];

pub trait Handler: Send + Sync {
    /// Applies the message within `tx`, and makes no network call.
    fn handle(
        &self,
        tx: &mut PgConnection,
        message: Message,
    ) -> impl Future<Output = anyhow::Result<()>> + Send;

    /// Runs once the handler's changes are visible.
    fn committed(&self) {}
}

pub struct Backlog {
    pub oldest_seconds: f64,
    pub dead: i64,
}

#[derive(Clone)]
pub struct Inbox {
    db: PgPool,
    kinds: &'static [&'static str],
    first_retry: Duration,
    woken: Arc<Notify>,
}

impl Inbox {
    /// An inbox that takes messages of these `kinds` and lets the rest pass.
    pub fn new(db: PgPool, kinds: &'static [&'static str], first_retry: Duration) -> Self {
        Self { db, kinds, first_retry, woken: Arc::default() }
    }

    pub async fn accept(&self, batch: &[Message]) -> sqlx::Result<()> {
        let mut wanted: Vec<_> = batch
            .iter()
            .filter(|message| self.kinds.contains(&message.kind.as_str()))
            .cloned()
            .collect();
        if sabotage::without!("inbox-dedup") {
            wanted.iter_mut().for_each(|message| message.id = Uuid::new_v4());
        }
        if wanted.is_empty() {
            return Ok(());
        }
        sqlx::query!(
            "INSERT INTO inbox (id, key, kind, payload, trace)
             SELECT * FROM jsonb_to_recordset($1) AS (id uuid, key text, kind text, payload jsonb, trace text)
             ON CONFLICT (id) DO NOTHING",
            sqlx::types::Json(wanted) as _,
        )
        .execute(&self.db)
        .await?;
        sabotage::crash_point!("events-received");
        self.woken.notify_one();
        Ok(())
    }

    pub async fn run(self, handler: impl Handler) {
        loop {
            wake::rest("inbox", self.handle_next(&handler).await, &self.woken).await;
        }
    }

    /// Handles one due message; false if there was none. An outage is an error and costs the
    /// message no step of the ladder.
    pub async fn handle_next(&self, handler: &impl Handler) -> anyhow::Result<bool> {
        let mut tx = self.db.begin().await?;
        let Some(row) = sqlx::query!(
            "SELECT id, key, kind, payload, trace, failures FROM inbox head
             WHERE state = 'pending' AND due_at <= now()
               AND NOT EXISTS (SELECT FROM inbox WHERE key = head.key AND seq < head.seq AND state <> 'done')
             ORDER BY seq LIMIT 1 FOR UPDATE SKIP LOCKED"
        )
        .fetch_optional(&mut *tx)
        .await?
        else {
            return Ok(false);
        };
        let message = Message {
            id: row.id,
            key: row.key,
            kind: row.kind,
            payload: row.payload,
            trace: row.trace,
        };
        let mut savepoint = tx.begin().await?;
        match handler.handle(&mut savepoint, message).await {
            Ok(()) => {
                savepoint.commit().await?;
                sqlx::query!("UPDATE inbox SET state = 'done' WHERE id = $1", row.id)
                    .execute(&mut *tx)
                    .await?;
            }
            Err(error) if error.chain().filter_map(|cause| cause.downcast_ref()).any(is_outage) => {
                return Err(error);
            }
            Err(error) => {
                savepoint.rollback().await?;
                self.climb_ladder(&mut tx, row.id, row.failures, &error).await?;
            }
        }
        tx.commit().await?;
        sabotage::crash_point!("event-handled");
        handler.committed();
        Ok(true)
    }

    async fn climb_ladder(
        &self,
        tx: &mut PgConnection,
        id: Uuid,
        failures: i32,
        error: &anyhow::Error,
    ) -> sqlx::Result<()> {
        let wait =
            LADDER.get(failures.unsigned_abs() as usize).map(|&step| self.first_retry * step);
        tracing::error!(event = %id, retry_in = ?wait, "event failed: {error:#}");
        sqlx::query!(
            "UPDATE inbox SET failures = failures + 1, last_error = $2, state = $3,
                              due_at = now() + make_interval(secs => $4)
             WHERE id = $1",
            id,
            format!("{error:#}"),
            if wait.is_some() { "pending" } else { "dead" },
            wait.unwrap_or_default().as_secs_f64(),
        )
        .execute(tx)
        .await?;
        Ok(())
    }

    /// Makes a dead or waiting message due now, at the foot of the ladder; false if there is none.
    pub async fn replay(&self, id: Uuid) -> sqlx::Result<bool> {
        let replayed = sqlx::query!(
            "UPDATE inbox SET state = 'pending', failures = 0, due_at = now() WHERE id = $1 AND state <> 'done'",
            id
        )
        .execute(&self.db)
        .await?;
        self.woken.notify_one();
        Ok(replayed.rows_affected() == 1)
    }

    pub async fn backlog(&self) -> sqlx::Result<Backlog> {
        sqlx::query_as!(
            Backlog,
            r#"SELECT coalesce(extract(epoch FROM now() - min(created_at) FILTER (WHERE state = 'pending')), 0)::float8
                          AS "oldest_seconds!",
                      count(*) FILTER (WHERE state = 'dead') AS "dead!"
               FROM inbox WHERE state <> 'done'"#
        )
        .fetch_one(&self.db)
        .await
    }

    pub async fn forget_done_older_than(&self, age: Duration) -> sqlx::Result<()> {
        sqlx::query!(
            "DELETE FROM inbox WHERE state = 'done' AND created_at < now() - make_interval(secs => $1)",
            age.as_secs_f64(),
        )
        .execute(&self.db)
        .await?;
        Ok(())
    }
}
