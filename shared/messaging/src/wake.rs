use std::time::Duration;

use tokio::sync::Notify;

/// The most messages that a relay or an inbox takes in one round.
pub const BATCH: u16 = 100;
/// Finds what another process wrote, or what a crash left between commit and wake.
const POLL: Duration = Duration::from_millis(500);
pub const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// Waits as long as the last round calls for, given how many messages it took. An idle worker starts
/// at once when woken. A busy one lets messages gather for `linger`, so that they share a commit.
pub async fn rest(worker: &str, taken: anyhow::Result<usize>, linger: Duration, woken: &Notify) {
    match taken {
        Ok(0) => drop(tokio::time::timeout(POLL, woken.notified()).await),
        Ok(taken) if taken < BATCH.into() => tokio::time::sleep(linger).await,
        Ok(_) => {}
        Err(error) => {
            tracing::warn!(worker, "will try again: {error:#}");
            tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
        }
    }
}
