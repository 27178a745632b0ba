//! A value from this process's memory, else from Redis, else from its source.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::Duration,
};

use futures_util::future::OptionFuture;
use tokio::time::Instant;

use crate::{
    Cached, InMemory,
    shared::{Found, Lease},
    store::Store,
};

const MAX_BYTES: u64 = 64 << 20;
const ENTRY_OVERHEAD_BYTES: usize = 1024;
/// Longer than a Redis replica lags, or than a restarted Redis has forgotten.
const SECOND_DELETE: Duration = Duration::from_secs(2);

struct Entry<T> {
    value: T,
    bytes: usize,
    is_in_redis: bool,
    asked_at: Instant,
    is_refreshing: AtomicBool,
}

#[derive(Clone)]
pub struct Tiered<T> {
    store: Arc<Store>,
    memory: moka::future::Cache<(String, u64), Arc<Entry<T>>>,
}

impl<T: Cached> Tiered<T> {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        let memory = moka::future::Cache::builder()
            .max_capacity(MAX_BYTES)
            .weigher(|_, entry: &Arc<Entry<T>>| {
                u32::try_from(ENTRY_OVERHEAD_BYTES + entry.bytes).unwrap_or(u32::MAX)
            })
            .time_to_live(store.policy.fresh + store.policy.stale)
            .build();
        Self { store, memory }
    }

    /// Of all who miss a key at once, in any process, one runs its `load`.
    pub async fn get<E: Send + Sync + 'static>(
        &self,
        key: &str,
        load: impl Future<Output = Result<T, E>> + Send + 'static,
    ) -> Result<T, Arc<E>> {
        let Store { policy, usage, .. } = &*self.store;
        let place = (key.to_owned(), self.store.generation(key).load(SeqCst));
        usage.note_read(key);
        if let Some(entry) = self.memory.get(&place).await {
            if entry.asked_at.elapsed() > policy.fresh && !entry.is_refreshing.swap(true, SeqCst) {
                tokio::spawn(self.clone().refresh(place, load));
            }
            self.count_read("memory");
            return Ok(entry.value.clone());
        }
        let entry = self.memory.try_get_with_by_ref(&place, self.read_through(key, load)).await?;
        if !self.is_worth_memory(key, &entry) {
            self.memory.invalidate(&place).await;
        }
        Ok(entry.value.clone())
    }

    /// Delete, `write` to the source, delete, and delete again a little later.
    pub async fn change<Written>(
        &self,
        key: &str,
        write: impl Future<Output = Written>,
    ) -> Written {
        // If this process dies after the write, only a value loaded since this can be out of date.
        self.store.invalidate(key).await;
        let written = write.await;
        self.store.invalidate(key).await;
        let (store, key) = (self.store.clone(), key.to_owned());
        tokio::spawn(async move {
            tokio::time::sleep(SECOND_DELETE).await;
            store.invalidate(&key).await;
        });
        written
    }

    async fn refresh<E>(self, place: (String, u64), load: impl Future<Output = Result<T, E>>) {
        // After a failure the stale value runs out, and the next reader learns the cause.
        let Some(entry) = self.read_through(&place.0, load).await.ok() else { return };
        if self.is_worth_memory(&place.0, &entry) {
            self.memory.insert(place, entry).await;
        }
    }

    fn is_worth_memory(&self, key: &str, entry: &Entry<T>) -> bool {
        self.store.policy.in_memory == InMemory::Always
            || !entry.is_in_redis
            || self.store.usage.is_hot(key)
    }

    async fn read_through<E>(
        &self,
        key: &str,
        load: impl Future<Output = Result<T, E>>,
    ) -> Result<Arc<Entry<T>>, E> {
        let (asked_at, policy) = (Instant::now(), self.store.policy);
        let entry = |value, bytes, is_in_redis| {
            Arc::new(Entry { value, bytes, is_in_redis, asked_at, is_refreshing: false.into() })
        };
        let lease = match self.store.slot(key).read().await {
            Ok(Found::Value(bytes)) if let Ok(value) = T::decode(&bytes) => {
                self.count_read("redis");
                self.store.usage.note_load(key, bytes.len(), false);
                return Ok(entry(value, bytes.len(), true));
            }
            Ok(Found::Lease(lease)) => Some(lease),
            _ => None,
        };
        self.count_read("source");
        let value = match load.await {
            Ok(value) => value,
            Err(error) => {
                OptionFuture::from(lease.map(Lease::give_up)).await;
                return Err(error);
            }
        };
        let bytes = value.encode().unwrap_or_default();
        let lifetime = policy.in_redis + policy.jitter.mul_f64(rand::random());
        let is_in_redis = match lease {
            Some(lease) => lease.store(&bytes, lifetime).await.unwrap_or(false),
            None => false,
        };
        self.store.usage.note_load(key, bytes.len(), true);
        Ok(entry(value, bytes.len(), is_in_redis))
    }

    fn count_read(&self, from: &'static str) {
        metrics::counter!("vitae_cache_reads_total", "cache" => self.store.name, "from" => from)
            .increment(1);
    }
}
