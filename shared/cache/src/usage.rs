//! Which keys are big or hot. Reads are sampled, so that counting costs a hot key almost nothing.

use std::{collections::HashMap, time::Duration};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::packing::BIG_BYTES;

const SAMPLE_ONE_IN: u32 = 8;
const WINDOW: Duration = Duration::from_secs(60);
const HOT_READS_A_MINUTE: u32 = 64;
const MAX_KEYS: usize = 10_000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NotableKey {
    pub cache: String,
    pub key: String,
    /// As stored, after compression.
    pub bytes: usize,
    /// More than one if it is big.
    pub parts: usize,
    pub reads_a_minute: u32,
    pub hot: bool,
    /// How often this process has had to go to the source for it.
    pub loads: u32,
}

struct Seen {
    source_loads: u32,
    bytes: usize,
    loaded_at: Instant,
    window_start: Instant,
    /// In this window and in the one before.
    samples: [u32; 2],
}

/// The keys that this process has lately loaded, from Redis or from their source.
pub struct Usage {
    keys: Mutex<HashMap<String, Seen>>,
    remembered_for: Duration,
}

impl Usage {
    pub fn new(remembered_for: Duration) -> Self {
        Self { keys: Mutex::default(), remembered_for }
    }

    pub fn note_load(&self, key: &str, bytes: usize, from_source: bool) {
        let (mut keys, now) = (self.keys.lock(), Instant::now());
        if keys.len() >= MAX_KEYS {
            // The older half goes, so that this is seldom done.
            let mut times: Vec<_> = keys.values().map(|seen| seen.loaded_at).collect();
            let (_, &mut middle, _) = times.select_nth_unstable(MAX_KEYS / 2);
            keys.retain(|_, seen| seen.loaded_at > middle);
        }
        let new =
            Seen { source_loads: 0, bytes, loaded_at: now, window_start: now, samples: [0; 2] };
        let seen = keys.entry(key.to_owned()).or_insert(new);
        (seen.bytes, seen.loaded_at) = (bytes, now);
        seen.source_loads = seen.source_loads.saturating_add(from_source.into());
    }

    pub fn note_read(&self, key: &str) {
        if rand::random_ratio(1, SAMPLE_ONE_IN)
            && let Some(seen) = self.keys.lock().get_mut(key)
        {
            seen.current_samples()[0] += 1;
        }
    }

    pub fn is_hot(&self, key: &str) -> bool {
        self.keys
            .lock()
            .get_mut(key)
            .is_some_and(|seen| seen.reads_a_minute() >= HOT_READS_A_MINUTE)
    }

    pub fn keys(&self) -> Vec<String> {
        self.keys.lock().keys().cloned().collect()
    }

    pub fn notable(&self, cache: &str) -> Vec<NotableKey> {
        let mut keys = self.keys.lock();
        keys.retain(|_, seen| seen.loaded_at.elapsed() < self.remembered_for);
        let all = keys.iter_mut().map(|(key, seen)| NotableKey {
            cache: cache.to_owned(),
            key: key.clone(),
            bytes: seen.bytes,
            parts: seen.bytes.div_ceil(BIG_BYTES),
            reads_a_minute: seen.reads_a_minute(),
            loads: seen.source_loads,
            hot: seen.reads_a_minute() >= HOT_READS_A_MINUTE,
        });
        all.filter(|key| key.hot || key.parts > 1).collect()
    }
}

impl Seen {
    fn current_samples(&mut self) -> &mut [u32; 2] {
        let age = self.window_start.elapsed();
        if age >= WINDOW {
            let before = if age < 2 * WINDOW { self.samples[0] } else { 0 };
            (self.samples, self.window_start) = ([0, before], Instant::now());
        }
        &mut self.samples
    }

    fn reads_a_minute(&mut self) -> u32 {
        let [now, before] = *self.current_samples();
        now.max(before).saturating_mul(SAMPLE_ONE_IN)
    }
}
