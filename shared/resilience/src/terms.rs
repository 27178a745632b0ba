//! What a caller passes down the chain: when it stops waiting, and whether it will try again itself.

use std::time::Duration;

use tokio::time::Instant;

tokio::task_local! {
    static TERMS: Terms;
}

#[derive(Clone, Copy)]
pub struct Terms {
    pub deadline: Instant,
    /// Three layers that each tried three times would make 27 calls.
    pub caller_retries: bool,
}

impl Terms {
    pub async fn apply<T>(self, work: impl Future<Output = T>) -> T {
        TERMS.scope(self, work).await
    }
}

/// How long a step may take: its own limit, or less if the deadline is nearer.
pub fn time_left(limit: Duration) -> Duration {
    TERMS.try_with(|terms| limit.min(terms.deadline - Instant::now())).unwrap_or(limit)
}

pub fn caller_retries() -> bool {
    TERMS.try_with(|terms| terms.caller_retries).unwrap_or(false)
}
