//! A call across a network ends in one of three ways: done, refused or unknown.
//!
//! Treating "no answer" as "failed" is how money gets doubled, so the types keep the two apart.
//!
//! **Guarantee.** A refusal is never retried, and nothing is retried below a caller that retries.
//!
//! **Limits.** It cannot tell whether a call is idempotent. Budgets and breakers count within one
//! process, and [`terms`] reach another process only if you send them along.

pub mod backoff;
mod breaker;
mod budget;
pub mod terms;

use std::{fmt::Display, time::Duration};

use backon::Retryable;
pub use breaker::{Breaker, BreakerOpen};
pub use budget::RetryBudget;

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
    let retries = if terms::caller_retries() { 0 } else { tries.saturating_sub(1) };
    let waits = backoff::jittered(Duration::from_millis(50), Duration::from_secs(1));
    call.retry(waits.take(retries)).when(CallError::is_unknown).await
}

/// For work that its caller can do without: a failure is logged, and goes no further.
pub async fn failsafe<T, E: Display>(what: &str, work: impl Future<Output = Result<T, E>>) {
    if let Err(error) = work.await {
        tracing::warn!("went on without {what}: {error}");
    }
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
