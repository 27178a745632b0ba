//! One key of the tier that all processes share.
//!
//! A miss leaves a lease in the value's place. Others wait for it, so there is one loader; and the
//! value is stored only over its own lease, so a load that a delete has overtaken stores nothing.
//! Every command touches one key, as a Redis Cluster requires.

use std::{sync::LazyLock, time::Duration};

use futures_util::future::try_join_all;
use redis::{AsyncCommands, RedisResult, Script};
use resilience::backoff;

use crate::{Redis, packing::BIG_BYTES};

/// How long a loader that has died keeps others waiting.
const LEASE: Duration = Duration::from_secs(5);
const LOOK_AGAIN: Duration = Duration::from_millis(20);

const LEASED: u8 = b'L';
const WHOLE: u8 = b'W';
/// Followed by `TOKEN COUNT`. The parts have keys of their own.
const SPLIT: u8 = b'S';

static REPLACE_LEASE: LazyLock<Script> = LazyLock::new(|| {
    Script::new(
        "if redis.call('get', KEYS[1]) ~= ARGV[1] then return 0 end
         if ARGV[2] then redis.call('set', KEYS[1], ARGV[2], 'px', ARGV[3]) else redis.call('del', KEYS[1]) end
         return 1",
    )
});

pub struct Slot {
    redis: Redis,
    key: String,
}

pub enum Found {
    Value(Vec<u8>),
    /// The caller is to load it.
    Lease(Lease),
    /// Others have held the lease for too long.
    Nothing,
}

pub struct Lease {
    slot: Slot,
    token: String,
}

impl Slot {
    pub fn new(redis: &Redis, cache: &str, key: &str) -> Self {
        Self { redis: redis.clone(), key: format!("cache:{cache}:{key}") }
    }

    pub async fn delete(&self) -> RedisResult<()> {
        self.redis.clone().del(&self.key).await
    }

    pub async fn read(self) -> RedisResult<Found> {
        let lease = Lease { slot: self, token: format!("{:016x}", rand::random::<u64>()) };
        let (slot, mut take) = (&lease.slot, redis::cmd("SET"));
        take.arg(&slot.key).arg(lease.mark()).arg(&["NX", "GET", "PX"]).arg(milliseconds(LEASE));
        for pause in backoff::fixed(LOOK_AGAIN).take(LEASE.div_duration_f32(LOOK_AGAIN) as usize) {
            let stored: Option<Vec<u8>> = take.query_async(&mut slot.redis.clone()).await?;
            match stored.as_deref() {
                None => return Ok(Found::Lease(lease)),
                Some([LEASED, ..]) => tokio::time::sleep(pause).await,
                Some([WHOLE, value @ ..]) => return Ok(Found::Value(value.to_vec())),
                Some([SPLIT, parts @ ..]) if let Some(value) = slot.join(parts).await? => {
                    return Ok(Found::Value(value));
                }
                Some(_) => slot.delete().await?,
            }
        }
        Ok(Found::Nothing)
    }

    /// Nothing if Redis has let a part go.
    async fn join(&self, parts: &[u8]) -> RedisResult<Option<Vec<u8>>> {
        let parts = String::from_utf8_lossy(parts);
        let Some((token, Ok(count))) =
            parts.split_once(' ').map(|(token, count)| (token, count.parse()))
        else {
            return Ok(None);
        };
        let read = |index| async move { self.redis.clone().get(self.part_key(token, index)).await };
        let parts: Vec<Option<Vec<u8>>> = try_join_all((0..count).map(read)).await?;
        Ok(parts.into_iter().collect::<Option<Vec<_>>>().map(|parts| parts.concat()))
    }

    fn part_key(&self, token: &str, index: usize) -> String {
        format!("{}:{token}:{index}", self.key)
    }
}

impl Lease {
    /// False if the lease is gone.
    pub async fn store(self, value: &[u8], lifetime: Duration) -> RedisResult<bool> {
        let (slot, token) = (&self.slot, &self.token);
        let head = if value.len() <= BIG_BYTES {
            [&[WHOLE], value].concat()
        } else {
            let mut writes = Vec::new();
            for (index, part) in value.chunks(BIG_BYTES).enumerate() {
                let (key, lifetime) = (slot.part_key(token, index), milliseconds(lifetime + LEASE));
                writes.push(async move {
                    slot.redis.clone().pset_ex::<_, _, ()>(key, part, lifetime).await
                });
            }
            let count = try_join_all(writes).await?.len();
            [&[SPLIT], format!("{token} {count}").as_bytes()].concat()
        };
        let mut replace = REPLACE_LEASE.key(&slot.key);
        replace.arg(self.mark()).arg(head).arg(milliseconds(lifetime));
        replace.invoke_async(&mut slot.redis.clone()).await
    }

    pub async fn give_up(self) -> RedisResult<()> {
        REPLACE_LEASE
            .key(&self.slot.key)
            .arg(self.mark())
            .invoke_async(&mut self.slot.redis.clone())
            .await
    }

    fn mark(&self) -> Vec<u8> {
        [&[LEASED], self.token.as_bytes()].concat()
    }
}

fn milliseconds(time: Duration) -> u64 {
    time.as_millis() as u64
}
