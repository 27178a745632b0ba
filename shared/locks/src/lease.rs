//! A lock as a record that expires: polled for, and renewed by a watchdog while it is held.

use std::time::Duration;

use backon::Retryable;
use resilience::backoff;
use sqlx::PgPool;
use tokio::{task::JoinHandle, time::Instant};

use crate::{Entry, LockError, postgres, redlock};

const RETRY_PAUSE: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub enum Store {
    Redis(redlock::Servers),
    Postgres(PgPool),
}

pub struct Lease {
    store: Store,
    entry: Entry,
    watchdog: JoinHandle<()>,
}

impl Store {
    pub async fn enter(
        &self,
        entry: Entry,
        lease: Duration,
        deadline: Instant,
    ) -> Result<Lease, LockError> {
        (|| self.take(&entry, lease))
            .retry(backoff::fixed(RETRY_PAUSE))
            .when(|error| matches!(error, LockError::Busy) && Instant::now() < deadline)
            .await?;
        let watchdog = tokio::spawn(self.clone().keep_renewed(entry.clone(), lease));
        Ok(Lease { store: self.clone(), entry, watchdog })
    }

    async fn take(&self, entry: &Entry, lease: Duration) -> Result<(), LockError> {
        match self {
            Self::Redis(servers) => servers.take(entry, lease).await,
            Self::Postgres(db) => postgres::take(db, entry, lease).await,
        }
    }

    async fn keep_renewed(self, entry: Entry, lease: Duration) {
        loop {
            tokio::time::sleep(lease / 3).await;
            let renewed = match &self {
                Self::Redis(servers) => servers.renew(&entry, lease).await,
                Self::Postgres(db) => postgres::renew(db, &entry, lease).await,
            };
            if let Err(LockError::Busy) = renewed {
                return tracing::warn!(lock = entry.name, "lost while held");
            }
        }
    }

    /// If this fails, the lease runs out by itself.
    async fn release(self, entry: Entry) {
        match &self {
            Self::Redis(servers) => servers.release(&entry).await,
            Self::Postgres(db) => drop(postgres::release(db, &entry).await),
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.watchdog.abort();
        tokio::spawn(self.store.clone().release(self.entry.clone()));
    }
}
