//! Events that take effect exactly once, in order within a key.
//!
//! An event is written to the [`outbox`] with the change that caused it. A relay delivers it at
//! least once to each subscriber's [`inbox`], which recognises repeats by id and marks it done in
//! the transaction that handles it.
//!
//! **Guarantee.** An event exists exactly if its transaction committed, and so does its effect.
//!
//! **Limits.** The effect must be in the inbox's database. A dead letter holds back its key until
//! it is replayed. A repeat is recognised only until done messages are forgotten.

pub mod inbox;
#[cfg(feature = "kafka")]
pub mod kafka;
mod outage;
pub mod outbox;
#[cfg(test)]
mod tests;
mod wake;

pub use outage::is_outage;
use serde::{Deserialize, Serialize};
use sqlx::migrate::Migrator;
use uuid::Uuid;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Message {
    pub id: Uuid,
    /// Messages with one key are handled in the order in which they were written.
    pub key: String,
    pub kind: String,
    pub payload: serde_json::Value,
    /// Where in a trace it was written, as a `traceparent`.
    pub trace: Option<String>,
}

pub trait Transport: Send + Sync {
    /// `Ok` only when every message is durable. No two messages of a batch share a key.
    fn deliver(&self, batch: &[Message]) -> impl Future<Output = anyhow::Result<()>> + Send;
}

/// Delivery within one process: straight into each subscriber's inbox.
impl Transport for Vec<inbox::Inbox> {
    async fn deliver(&self, batch: &[Message]) -> anyhow::Result<()> {
        let accepted =
            futures_util::future::join_all(self.iter().map(|inbox| inbox.accept(batch))).await;
        Ok(accepted.into_iter().collect::<sqlx::Result<()>>()?)
    }
}

pub fn migrator() -> Migrator {
    let mut migrator = sqlx::migrate!();
    migrator.dangerous_set_table_name("_messaging_migrations");
    migrator
}
