//! A call across a network ends in one of three ways: done, refused or unknown.
//!
//! Treating "no answer" as "failed" is how money gets doubled, so the types keep the two apart.

use std::{fmt::Display, time::Duration};

use backon::{ExponentialBuilder, Retryable};

/// `Ok` is done.
pub type Outcome<T, Refusal> = Result<T, CallError<Refusal>>;

#[derive(Debug, thiserror::Error)]
pub enum CallError<Refusal> {
    /// The other side said no, and changed nothing.
    #[error("refused: {0}")]
    Refused(Refusal),
    /// The work may or may not have happened: repeat it if it is idempotent, or ask.
    #[error("outcome unknown: {0}")]
    Unknown(String),
}

impl<Refusal> CallError<Refusal> {
    pub fn unknown(cause: impl Display) -> Self {
        Self::Unknown(format!("{cause:#}"))
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown(_))
    }
}

/// Repeats an idempotent call while its outcome is unknown, `tries` times in all.
pub async fn retry_unknown<T, Refusal, Call>(
    tries: usize,
    call: impl FnMut() -> Call,
) -> Outcome<T, Refusal>
where
    Call: Future<Output = Outcome<T, Refusal>>,
{
    let backoff = ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(50))
        .with_jitter()
        .with_max_times(tries.saturating_sub(1));
    call.retry(backoff).when(CallError::is_unknown).await
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn calls_made(answer: fn() -> Outcome<(), &'static str>) -> usize {
        let mut calls = 0;
        let _ = retry_unknown(3, || {
            calls += 1;
            async move { answer() }
        })
        .await;
        calls
    }

    #[tokio::test]
    async fn only_an_unknown_outcome_is_tried_again() {
        assert_eq!(calls_made(|| Ok(())).await, 1);
        assert_eq!(calls_made(|| Err(CallError::Refused("no"))).await, 1);
        assert_eq!(calls_made(|| Err(CallError::unknown("timeout"))).await, 3);
    }
}
