//! Answers "there is no such key" without asking the source: a Bloom filter, then cached misses.
//!
//! A filter must never hide a key that another process has just made. So its "no" counts only if it
//! began to catch up less than [`Known::LAG`] ago, and whoever makes a key waits that long before
//! telling anyone of it. That needs neither Redis nor clocks that agree.

use std::time::Duration;

use fastbloom::AtomicBloomFilter;
use tokio::{sync::Mutex, time::Instant};

/// Past this many, more unknown keys get through to the source. None that exists is ever hidden.
const EXPECTED_KEYS: usize = 1_000_000;
const FALSE_POSITIVES: f64 = 0.001;
const MAX_MISSES: u64 = 100_000;
const MISS_LIFETIME: Duration = Duration::from_secs(300);

#[derive(Default)]
struct Progress {
    began_at: Option<Instant>,
    last_number: i64,
}

/// For keys that are random, so that one which is missing stays missing.
pub struct Known {
    filter: AtomicBloomFilter,
    progress: Mutex<Progress>,
    misses: moka::future::Cache<Vec<u8>, ()>,
}

impl Default for Known {
    fn default() -> Self {
        Self {
            filter: AtomicBloomFilter::with_false_pos(FALSE_POSITIVES)
                .expected_items(EXPECTED_KEYS),
            progress: Mutex::default(),
            misses: moka::future::Cache::builder()
                .max_capacity(MAX_MISSES)
                .time_to_live(MISS_LIFETIME)
                .build(),
        }
    }
}

impl Known {
    pub const LAG: Duration = Duration::from_millis(500);
    /// `made_after` gives up to this many keys at a time.
    pub const PAGE: usize = 10_000;

    /// Runs `load` unless the key is known to be missing.
    pub async fn find<T, E, Page>(
        &self,
        key: &[u8],
        made_after: impl Fn(i64) -> Page,
        load: impl Future<Output = Result<Option<T>, E>>,
    ) -> Result<Option<T>, E>
    where
        Page: Future<Output = Result<Vec<(i64, Vec<u8>)>, E>>,
    {
        if self.misses.contains_key(key) {
            return Ok(None);
        }
        // A filter that is slow to catch up is passed by.
        if !self.filter.contains(key)
            && let Ok(Ok(())) = tokio::time::timeout(4 * Self::LAG, async {
                self.catch_up(made_after).await.map_err(drop)
            })
            .await
            && !self.filter.contains(key)
        {
            return Ok(None);
        }
        let found = load.await?;
        if found.is_none() {
            self.misses.insert(key.to_vec(), ()).await;
        }
        Ok(found)
    }

    /// `made_after` lists the keys past a number, in order. Numbers must rise in the order of commits.
    pub async fn catch_up<E, Page>(&self, made_after: impl Fn(i64) -> Page) -> Result<(), E>
    where
        Page: Future<Output = Result<Vec<(i64, Vec<u8>)>, E>>,
    {
        let asked_at = Instant::now();
        let mut progress = self.progress.lock().await;
        while progress.began_at.is_none_or(|began_at| began_at + Self::LAG <= asked_at) {
            let began_at = Instant::now();
            let page = made_after(progress.last_number).await?;
            for (number, key) in &page {
                self.filter.insert(&key[..]);
                progress.last_number = *number;
            }
            progress.began_at = (page.len() < Self::PAGE).then_some(began_at);
        }
        Ok(())
    }
}
