//! The two ways to offer load.

use std::time::{Duration, Instant};

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream, stream::FuturesUnordered};

/// Each worker starts its next operation when its last has ended. Gives how many were done in all.
pub async fn in_turn<Worker>(
    time: Duration,
    workers: &[Worker],
    operation: impl AsyncFn(&Worker) -> Result<()>,
) -> Result<f64> {
    let began = Instant::now();
    let counts = workers.iter().map(async |worker| {
        let mut done = 0.0;
        while began.elapsed() < time {
            operation(worker).await?;
            done += 1.0;
        }
        Ok(done)
    });
    counts.collect::<FuturesUnordered<_>>().try_fold(0.0, async |sum, done| Ok(sum + done)).await
}

/// Operations start on time, however many are still under way. The workers take them in rotation.
pub async fn at_rate<Worker, T>(
    per_second: f64,
    time: Duration,
    workers: &[Worker],
    operation: impl AsyncFn(&Worker) -> Result<T>,
) -> Result<Vec<T>> {
    let (began, count) = (Instant::now(), (per_second * time.as_secs_f64()) as usize);
    let arrivals =
        stream::iter(workers.iter().cycle().take(count).zip(0..)).then(async |(worker, number)| {
            let due = began + Duration::from_secs_f64(f64::from(number) / per_second);
            tokio::time::sleep_until(due.into()).await;
            worker
        });
    arrivals.map(|worker| operation(worker)).buffer_unordered(count.max(1)).try_collect().await
}
