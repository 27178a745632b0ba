//! The receiving side: dedup, order within a key, the retry ladder and dead letters.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use sqlx::{PgConnection, PgPool};
use tokio::sync::Notify;
use uuid::Uuid;

use crate::{
    Message, is_outage,
    wake::{self, BATCH},
};

/// The waits, in multiples of the first: from 10 s they run to 2 hours, 4 h 46 min in all.
const LADDER: [u32; 16] = [1, 3, 6, 12, 18, 24, 30, 36, 42, 48, 54, 60, 120, 180, 360, 720];

pub trait Handler: Send + Sync {
    /// Applies the message within `tx`, which messages of other keys share. It makes no network call.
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
    lag_ms: Arc<AtomicU64>,
}

impl Inbox {
    /// An inbox that takes messages of these `kinds` and lets the rest pass.
    pub fn new(db: PgPool, kinds: &'static [&'static str], first_retry: Duration) -> Self {
        Self { db, kinds, first_retry, woken: Arc::default(), lag_ms: Arc::default() }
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

    /// While it is busy, a message may wait `linger` for others to share its transaction.
    pub async fn run(self, handler: impl Handler, linger: Duration) {
        loop {
            wake::rest("inbox", self.handle_batch(&handler).await, linger, &self.woken).await;
        }
    }

    /// Handles the first due message of each key, in one transaction, and tells how many it took. If one
    /// fails, the others are taken again. An outage is an error and costs no step of the ladder.
    pub async fn handle_batch(&self, handler: &impl Handler) -> anyhow::Result<usize> {
        let mut tx = self.db.begin().await?;
        // Two batches could lock the same rows in opposite orders, so beside one that is under way, another
        // instance takes one message at a time.
        let mut taken = sqlx::query!(
            r#"UPDATE inbox SET state = 'done'
               WHERE seq = ANY (ARRAY(
                   SELECT seq FROM inbox head
                   WHERE state = 'pending' AND due_at <= now()
                     AND seq = (SELECT min(seq) FROM inbox WHERE key = head.key AND state <> 'done')
                   ORDER BY seq LIMIT CASE WHEN pg_try_advisory_xact_lock('inbox'::regclass::oid::bigint) THEN $1 ELSE 1 END
                   FOR UPDATE SKIP LOCKED))
               RETURNING seq, id, key, kind, payload, trace, failures,
                         (1000 * extract(epoch FROM now() - due_at))::bigint AS "waited_ms!""#,
            i32::from(BATCH),
        )
        .fetch_all(&mut *tx)
        .await?;
        taken.sort_by_key(|row| row.seq);
        let count = taken.len();
        let last_of_full = taken.last().filter(|_| count == usize::from(BATCH));
        self.lag_ms.store(last_of_full.map_or(0, |row| row.waited_ms.unsigned_abs()), Relaxed);

        for row in taken {
            let (id, key, kind, payload, trace) =
                (row.id, row.key, row.kind, row.payload, row.trace);
            let Err(error) =
                handler.handle(&mut tx, Message { id, key, kind, payload, trace }).await
            else {
                continue;
            };
            if error.chain().filter_map(|cause| cause.downcast_ref()).any(is_outage) {
                return Err(error);
            }
            tx.rollback().await?;
            self.climb_ladder(id, row.failures, &error).await?;
            return Ok(count);
        }
        tx.commit().await?;
        if count > 0 {
            sabotage::crash_point!("event-handled");
            handler.committed();
        }
        Ok(count)
    }

    /// How long messages now wait because more come than one round can take. Zero while it keeps up.
    pub fn lag(&self) -> Duration {
        Duration::from_millis(self.lag_ms.load(Relaxed))
    }

    /// Does nothing if another instance has tried the message meanwhile.
    async fn climb_ladder(
        &self,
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
             WHERE id = $1 AND state = 'pending' AND failures = $5",
            id,
            format!("{error:#}"),
            if wait.is_some() { "pending" } else { "dead" },
            wait.unwrap_or_default().as_secs_f64(),
            failures,
        )
        .execute(&self.db)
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
