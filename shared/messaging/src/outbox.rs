//! The sending side: a table of events, and the relay that empties it.

use std::{sync::Arc, time::Duration};

use sqlx::{PgConnection, PgPool};
use tokio::sync::Notify;

use crate::{
    Message, Transport,
    wake::{self, BATCH},
};

const LINGER: Duration = Duration::from_millis(10);
/// How long a relay that died keeps its rows. Outliving it only causes a repeat.
const CLAIM: Duration = Duration::from_secs(5);

pub async fn push(tx: &mut PgConnection, message: &Message) -> sqlx::Result<()> {
    sqlx::query!(
        "INSERT INTO outbox (id, key, kind, payload, trace) VALUES ($1, $2, $3, $4, $5)",
        message.id,
        message.key,
        message.kind,
        message.payload,
        message.trace,
    )
    .execute(tx)
    .await?;
    Ok(())
}

#[derive(Clone)]
pub struct Outbox {
    db: PgPool,
    woken: Arc<Notify>,
}

impl Outbox {
    pub fn new(db: PgPool) -> Self {
        Self { db, woken: Arc::default() }
    }

    /// Call after committing a [`push`], to spare the event a wait for the next poll.
    pub fn wake(&self) {
        self.woken.notify_one();
    }

    pub async fn relay(self, transport: impl Transport) {
        loop {
            wake::rest("outbox", self.relay_batch(&transport).await, LINGER, &self.woken).await;
        }
    }

    /// Delivers the oldest event of each key, and tells how many there were.
    pub async fn relay_batch(&self, transport: &impl Transport) -> anyhow::Result<usize> {
        // Rows are claimed, not read past a cursor: a lower `seq` can commit later. Only a key's
        // first row can be claimed, so competing relays cannot reorder a key.
        let claimed = sqlx::query!(
            "UPDATE outbox SET claimed_until = now() + make_interval(secs => $1)
             WHERE seq = ANY (ARRAY(
                 SELECT seq FROM outbox head
                 WHERE claimed_until < now()
                   AND seq = (SELECT min(seq) FROM outbox WHERE key = head.key)
                 ORDER BY seq LIMIT $2 FOR UPDATE SKIP LOCKED))
             RETURNING seq, id, key, kind, payload, trace",
            CLAIM.as_secs_f64(),
            i64::from(BATCH),
        )
        .fetch_all(&self.db)
        .await?;
        if claimed.is_empty() {
            return Ok(0);
        }
        let (rows, batch): (Vec<_>, Vec<_>) = claimed
            .into_iter()
            .map(|row| {
                (
                    row.seq,
                    Message {
                        id: row.id,
                        key: row.key,
                        kind: row.kind,
                        payload: row.payload,
                        trace: row.trace,
                    },
                )
            })
            .unzip();
        let forget =
            || sqlx::query!("DELETE FROM outbox WHERE seq = ANY ($1)", &rows).execute(&self.db);
        if sabotage::without!("outbox") {
            // The events are now in memory alone, as with a plain send after a commit.
            forget().await?;
        }
        sabotage::crash_point!("events-claimed");
        transport.deliver(&batch).await?;
        sabotage::crash_point!("events-sent");
        forget().await?;
        Ok(batch.len())
    }

    /// How long the oldest unsent event has waited.
    pub async fn oldest_seconds(&self) -> sqlx::Result<f64> {
        let age = sqlx::query_scalar!(
            "SELECT extract(epoch FROM now() - min(created_at))::float8 FROM outbox"
        );
        Ok(age.fetch_one(&self.db).await?.unwrap_or_default())
    }
}
