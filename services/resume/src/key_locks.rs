//! Makes a repeat of an idempotency key wait for the first, as no transaction can be held across
//! an export. A repeat on another instance renders again, but gets the first stored answer.

use std::sync::Arc;
use std::time::Duration;

use contracts::UserId;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::timeout;

#[derive(Clone)]
pub struct KeyLocks {
    locks: moka::future::Cache<(UserId, String), Arc<Mutex<()>>>,
    longest_export: Duration,
}

impl KeyLocks {
    pub fn new(longest_export: Duration) -> Self {
        let locks = moka::future::Cache::builder().time_to_idle(2 * longest_export).build();
        Self { locks, longest_export }
    }

    pub async fn lock(
        &self,
        owner: UserId,
        key: &str,
    ) -> Result<OwnedMutexGuard<()>, idempotency::Error> {
        let lock = self.locks.get_with((owner, key.into()), async { Arc::default() }).await;
        timeout(self.longest_export, lock.lock_owned())
            .await
            .or(Err(idempotency::Error::StillRunning))
    }
}
