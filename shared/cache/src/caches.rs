//! A process's caches, and the subscription through which others' changes reach them.

use std::{convert::Infallible, io, sync::Arc, time::Duration};

use futures_util::StreamExt;
use parking_lot::RwLock;
use redis::{RedisResult, Value};

use crate::{
    Cached, NotableKey, Policy, Redis, Tiered,
    connection::within,
    store::{CHANNEL, Store},
};

/// A subscription whose server has frozen looks just like a quiet one, so it is pinged.
const HEARTBEAT: Duration = Duration::from_secs(2);
const RESUBSCRIBE_AFTER: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Caches {
    redis: Redis,
    pub(crate) stores: Arc<RwLock<Vec<Arc<Store>>>>,
}

impl Caches {
    /// Run [`Self::listen`] beside it.
    pub fn new(redis: Redis) -> Self {
        Self { redis, stores: Arc::default() }
    }

    pub fn tiered<T: Cached>(&self, name: &'static str, policy: Policy) -> Tiered<T> {
        let store = Arc::new(Store::new(name, self.redis.clone(), policy));
        self.stores.write().push(store.clone());
        Tiered::new(store)
    }

    pub fn notable_keys(&self) -> Vec<NotableKey> {
        self.stores.read().iter().flat_map(|store| store.usage.notable(store.name)).collect()
    }

    /// Empties this process's memory, and deletes from Redis what it has lately seen there.
    pub async fn purge(&self) -> RedisResult<()> {
        let stores = self.stores.read().clone();
        let deleting = async {
            for store in &stores {
                for key in store.usage.keys() {
                    store.slot(&key).delete().await?;
                }
            }
            Ok(())
        };
        let deleted = deleting.await;
        stores.iter().for_each(|store| store.forget_all());
        deleted
    }

    pub async fn listen(self) {
        loop {
            let Err(error) = self.follow_changes().await;
            tracing::debug!(%error, "will subscribe to invalidations again");
            tokio::time::sleep(RESUBSCRIBE_AFTER).await;
        }
    }

    async fn follow_changes(&self) -> RedisResult<Infallible> {
        let (mut requests, mut messages) = self.redis.listen().await?.split();
        within(HEARTBEAT, requests.subscribe(CHANNEL)).await?;
        // What was published until now is lost.
        self.stores.read().iter().for_each(|store| store.forget_all());
        loop {
            let Ok(message) = tokio::time::timeout(HEARTBEAT, messages.next()).await else {
                within(HEARTBEAT, requests.ping::<Value>()).await?;
                continue;
            };
            let text: String =
                message.ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))?.get_payload()?;
            if let Some((name, key)) = text.split_once(' ') {
                self.stores
                    .read()
                    .iter()
                    .filter(|store| store.name == name)
                    .for_each(|store| store.forget(key));
            }
        }
    }
}
