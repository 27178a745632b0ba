//! What a cache is, whatever it holds: its lifetimes, and the ways in which a key is made void.

use std::{
    hash::{BuildHasher, RandomState},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
    time::Duration,
};

use backon::Retryable;
use redis::{AsyncCommands, RedisResult};
use resilience::backoff;
use tokio::time::Instant;

use crate::{Redis, shared::Slot, usage::Usage};

pub const CHANNEL: &str = "cache:invalidations";
const GENERATIONS: usize = 256;
const FIRST_RETRY: Duration = Duration::from_millis(50);
const LONGEST_RETRY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
pub enum InMemory {
    Always,
    /// For many big values. One that Redis did not take is kept too.
    WhenHot,
}

#[derive(Clone, Copy)]
pub struct Policy {
    pub in_memory: InMemory,
    /// How long memory is believed without a look at Redis.
    pub fresh: Duration,
    /// For so much longer it is still answered with, while one reader refreshes it.
    pub stale: Duration,
    pub in_redis: Duration,
    /// Up to this much is added at random, so that keys filled together do not expire together.
    pub jitter: Duration,
}

pub struct Store {
    pub name: &'static str,
    pub policy: Policy,
    pub usage: Usage,
    redis: Redis,
    /// Memory is keyed by key and generation. So once that rises, no reader finds the old value,
    /// nor joins a load that began before. Keys share counters, which costs only a reload.
    generations: [AtomicU64; GENERATIONS],
    hasher: RandomState,
}

impl Store {
    pub fn new(name: &'static str, redis: Redis, policy: Policy) -> Self {
        metrics::counter!("vitae_cache_failed_deletes_total", "cache" => name).increment(0);
        let usage = Usage::new(policy.in_redis + policy.jitter + policy.fresh + policy.stale);
        let generations = std::array::from_fn(|_| AtomicU64::new(0));
        Self { name, policy, usage, redis, generations, hasher: RandomState::new() }
    }

    pub fn slot(&self, key: &str) -> Slot {
        Slot::new(&self.redis, self.name, key)
    }

    pub fn generation(&self, key: &str) -> &AtomicU64 {
        &self.generations[self.hasher.hash_one(key) as usize % GENERATIONS]
    }

    pub fn forget(&self, key: &str) {
        self.generation(key).fetch_add(1, SeqCst);
    }

    pub fn forget_all(&self) {
        for generation in &self.generations {
            generation.fetch_add(1, SeqCst);
        }
    }

    /// If Redis misses it, it is tried again for as long as the old value could last.
    pub async fn invalidate(self: &Arc<Self>, key: &str) {
        let Err(error) = self.delete_everywhere(key).await else { return };
        tracing::warn!(cache = self.name, %error, "a delete will be tried again");
        metrics::counter!("vitae_cache_failed_deletes_total", "cache" => self.name).increment(1);
        let (store, key) = (self.clone(), key.to_owned());
        let expiry = Instant::now() + self.policy.in_redis + self.policy.jitter;
        tokio::spawn(async move {
            (|| store.delete_everywhere(&key))
                .retry(backoff::exponential(FIRST_RETRY, LONGEST_RETRY))
                .when(|_| Instant::now() < expiry)
                .await
        });
    }

    /// Redis first, or memory could be filled from it again.
    async fn delete_everywhere(&self, key: &str) -> RedisResult<()> {
        let deleted = self.slot(key).delete().await;
        self.forget(key);
        deleted?;
        self.redis.clone().publish(CHANNEL, format!("{} {key}", self.name)).await
    }
}
