use std::time::Duration;

/// Generous, because it costs time only when the test fails.
const LIMIT: Duration = Duration::from_secs(120);

/// Asks `check` again and again until it has a value. Past two minutes, panics naming `what`.
pub async fn eventually<T>(what: &str, mut check: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = tokio::time::Instant::now() + LIMIT;
    let mut pause = Duration::from_millis(10);
    loop {
        if let Ok(Some(value)) = tokio::time::timeout_at(deadline, check()).await {
            return value;
        }
        assert!(tokio::time::Instant::now() < deadline, "gave up waiting for: {what}");
        tokio::time::sleep(pause).await;
        pause = (2 * pause).min(Duration::from_millis(200));
    }
}
