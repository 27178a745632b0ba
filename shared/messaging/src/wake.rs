use std::time::Duration;

use tokio::sync::Notify;

/// Finds what another process wrote, or what a crash left between commit and wake.
const POLL: Duration = Duration::from_millis(500);
pub const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// Waits as long as the last step's result calls for: `Ok(true)` means that there may be more.
pub async fn rest(worker: &str, step: anyhow::Result<bool>, woken: &Notify) {
    match step {
        Ok(true) => {}
        Ok(false) => drop(tokio::time::timeout(POLL, woken.notified()).await),
        Err(error) => {
            tracing::warn!(worker, "will try again: {error:#}");
            tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
        }
    }
}
