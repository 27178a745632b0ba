//! A value from this process's memory, else from Redis, else from its source.

use std::{sync::Arc, time::Duration};

use redis::AsyncCommands;
use serde::{Serialize, de::DeserializeOwned};

use crate::Redis;

const MAX_ENTRIES: u64 = 10_000;

#[derive(Clone, Copy)]
pub struct Lifetimes {
    /// Also how long another process may show a value after it is invalidated.
    pub in_memory: Duration,
    pub in_redis: Duration,
    /// Up to this much is added at random, so that keys filled together do not expire together.
    pub jitter: Duration,
}

#[derive(Clone)]
pub struct Tiered<T> {
    name: &'static str,
    memory: moka::future::Cache<String, T>,
    redis: Redis,
    lifetimes: Lifetimes,
}

impl<T: Serialize + DeserializeOwned + Clone + Send + Sync + 'static> Tiered<T> {
    pub fn new(name: &'static str, redis: Redis, lifetimes: Lifetimes) -> Self {
        let memory = moka::future::Cache::builder()
            .max_capacity(MAX_ENTRIES)
            .time_to_live(lifetimes.in_memory)
            .build();
        Self { name, memory, redis, lifetimes }
    }

    /// Concurrent misses of one key share one load.
    pub async fn get<E>(
        &self,
        key: &str,
        load: impl Future<Output = Result<T, E>>,
    ) -> Result<T, Arc<E>>
    where
        E: Send + Sync + 'static,
    {
        self.memory.try_get_with_by_ref(key, self.read_through(key, load)).await
    }

    /// Call after the source has changed.
    pub async fn invalidate(&self, key: &str) {
        if let Err(error) = self.redis.clone().del::<_, ()>(self.redis_key(key)).await {
            tracing::warn!(cache = self.name, %error, "Redis may serve the old value until it expires");
        }
        self.memory.invalidate(key).await;
    }

    async fn read_through<E>(
        &self,
        key: &str,
        load: impl Future<Output = Result<T, E>>,
    ) -> Result<T, E> {
        let (mut redis, key) = (self.redis.clone(), self.redis_key(key));
        let stored: Option<Vec<u8>> = redis.get(&key).await.unwrap_or_default();
        if let Some(value) = stored.and_then(|json| serde_json::from_slice(&json).ok()) {
            return Ok(value);
        }
        let value = load.await?;
        let lifetime = self.lifetimes.in_redis + self.lifetimes.jitter.mul_f64(rand::random());
        if let Ok(json) = serde_json::to_vec(&value)
            && let Err(error) = redis.set_ex::<_, _, ()>(&key, json, lifetime.as_secs()).await
        {
            tracing::debug!(cache = self.name, %error, "not stored in Redis");
        }
        Ok(value)
    }

    fn redis_key(&self, key: &str) -> String {
        format!("cache:{}:{key}", self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn process(url: &str) -> Tiered<u32> {
        let hour = Duration::from_secs(3600);
        Tiered::new(
            "test",
            crate::connect(url, None).unwrap(),
            Lifetimes { in_memory: hour, in_redis: hour, jitter: hour },
        )
    }

    async fn get(cache: &Tiered<u32>, source: u32) -> u32 {
        cache.get("key", async { Ok::<_, ()>(source) }).await.unwrap()
    }

    #[tokio::test]
    async fn each_tier_answers_when_the_one_above_is_empty() {
        let redis = testkit::redis().await;
        let url = redis.url().to_string();
        let first = process(&url);
        assert_eq!(get(&first, 1).await, 1);
        assert_eq!(get(&process(&url), 2).await, 1, "from Redis");
        first.invalidate("key").await;
        assert_eq!(get(&first, 3).await, 3);

        redis.stop().await;
        assert_eq!(get(&first, 4).await, 3, "from memory");
        assert_eq!(get(&process(&url), 5).await, 5, "from the source");
    }
}
