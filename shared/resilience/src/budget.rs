use std::time::Duration;

use tower::retry::budget::{Budget, TpsBudget};

const WINDOW: Duration = Duration::from_secs(10);
/// So that a quiet caller can retry at all.
const ALWAYS_A_SECOND: u32 = 10;
const SHARE_OF_CALLS: f32 = 0.2;

/// Keeps retries to a share of first tries, so that they cannot treble the load on a service that
/// is failing from load.
pub struct RetryBudget(TpsBudget);

impl Default for RetryBudget {
    fn default() -> Self {
        Self(TpsBudget::new(WINDOW, ALWAYS_A_SECOND, SHARE_OF_CALLS))
    }
}

impl RetryBudget {
    pub fn note_call(&self) {
        self.0.deposit();
    }

    pub fn allows_retry(&self) -> bool {
        self.0.withdraw()
    }
}
