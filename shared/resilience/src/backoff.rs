//! The waits between tries. Each is endless: the caller takes as many as it will use.

use std::time::Duration;

use backon::{Backoff, BackoffBuilder, ConstantBuilder, ExponentialBuilder};

/// For a failure that the next try will not share, such as a stale connection's.
pub fn immediate() -> impl Backoff {
    fixed(Duration::ZERO)
}

/// For something that is about to end, such as another's turn with a lock.
pub fn fixed(wait: Duration) -> impl Backoff {
    ConstantBuilder::new().with_delay(wait).without_max_times().build()
}

/// For something that may take a person's time, where doubling would soon look away too long.
pub fn linear(step: Duration, longest: Duration) -> impl Backoff {
    (1..).map(move |count| step.saturating_mul(count).min(longest))
}

/// For an outage of unknown length, with few who wait for its end.
pub fn exponential(first: Duration, longest: Duration) -> impl Backoff {
    doubling(first, longest).build()
}

/// The same with up to as much again at random, so that many who failed together return apart.
pub fn jittered(first: Duration, longest: Duration) -> impl Backoff {
    doubling(first, longest).with_jitter().build()
}

fn doubling(first: Duration, longest: Duration) -> ExponentialBuilder {
    ExponentialBuilder::new().with_min_delay(first).with_max_delay(longest).without_max_times()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(waits: impl Backoff) -> Vec<f32> {
        waits.take(5).map(|wait| wait.as_secs_f32()).collect()
    }

    #[test]
    fn each_has_its_shape() {
        let (two, nine) = (Duration::from_secs(2), Duration::from_secs(9));
        assert_eq!(seconds(immediate()), [0.0; 5]);
        assert_eq!(seconds(fixed(two)), [2.0; 5]);
        assert_eq!(seconds(linear(two, nine)), [2.0, 4.0, 6.0, 8.0, 9.0]);
        let plain = seconds(exponential(two, nine));
        assert_eq!(plain, [2.0, 4.0, 8.0, 9.0, 9.0]);
        let spread = seconds(jittered(two, nine));
        assert_ne!(spread, seconds(jittered(two, nine)));
        assert!(
            spread.iter().zip(plain).all(|(&wait, least)| (least..=2.0 * least).contains(&wait))
        );
    }
}
