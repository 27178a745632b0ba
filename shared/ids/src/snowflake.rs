//! The layout: 41 bits of milliseconds since 2026, 10 of worker id, 12 of sequence.

use chrono::{DateTime, TimeDelta, Utc};

const EPOCH_UNIX_MS: i64 = 1_767_225_600_000;
const SEQUENCE_BITS: u32 = 12;
const WORKER_BITS: u32 = 10;
const LAST_SEQUENCE: i64 = (1 << SEQUENCE_BITS) - 1;
/// Starting each millisecond at zero would put a quiet system's ids all in a few buckets.
const FIRST_SEQUENCES: std::ops::Range<i64> = 0..256;

pub fn clock_ms() -> i64 {
    Utc::now().timestamp_millis() - EPOCH_UNIX_MS
}

/// The lowest id that can be made at that time.
pub fn first_id_at(time: DateTime<Utc>) -> i64 {
    (time.timestamp_millis() - EPOCH_UNIX_MS) << (WORKER_BITS + SEQUENCE_BITS)
}

pub fn time_of(id: i64) -> DateTime<Utc> {
    DateTime::UNIX_EPOCH
        + TimeDelta::milliseconds(EPOCH_UNIX_MS + (id >> (WORKER_BITS + SEQUENCE_BITS)))
}

#[derive(Debug)]
pub struct Sequence {
    pub worker_id: i16,
    pub last_ms: i64,
    pub time_bound_ms: i64,
    sequence: i64,
}

impl Sequence {
    /// Hands out times after `used_until_ms`, up to `time_bound_ms`.
    pub fn new(worker_id: i16, used_until_ms: i64, time_bound_ms: i64) -> Self {
        Self { worker_id, last_ms: used_until_ms, time_bound_ms, sequence: LAST_SEQUENCE }
    }

    /// `None` past the bound. A clock that is behind is ignored: the time only moves forward.
    pub fn next(&mut self, now_ms: i64) -> Option<i64> {
        let (ms, sequence) = if now_ms > self.last_ms || self.sequence == LAST_SEQUENCE {
            (now_ms.max(self.last_ms + 1), rand::random_range(FIRST_SEQUENCES))
        } else {
            (self.last_ms, self.sequence + 1)
        };
        if ms > self.time_bound_ms {
            return None;
        }
        (self.last_ms, self.sequence) = (ms, sequence);
        Some(((ms << WORKER_BITS | i64::from(self.worker_id)) << SEQUENCE_BITS) | sequence)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_rise_while_the_clock_stands_still_or_goes_back() {
        let mut sequence = Sequence::new(7, 0, 10_000);
        let clock = [500, 500, 100, 501].into_iter().flat_map(|ms| std::iter::repeat_n(ms, 5_000));
        let ids: Vec<_> = clock.map(|ms| sequence.next(ms).unwrap()).collect();
        assert!(ids.is_sorted_by(|earlier, later| earlier < later));
        assert!(ids.iter().all(|id| id >> 12 & 1023 == 7));
    }

    #[test]
    fn times_stay_between_the_last_owners_bound_and_its_own() {
        let mut sequence = Sequence::new(0, 900, 1_000);
        assert_eq!(sequence.next(5).unwrap() >> 22, 901);
        assert_eq!(sequence.next(1_001), None);
    }
}
