use std::time::{Duration, Instant};

use servers::Server;

use super::run_file::RunFile;

/// The least time between two starts, so that a program that cannot start does not spin.
const START_GAP: Duration = Duration::from_secs(1);

/// Starts the child again, on the same port, each time it ends. Never returns.
pub async fn keep_running(child: &mut Server, run_file: &RunFile) {
    let mut next_start = Instant::now();
    loop {
        let ending = child
            .exited()
            .await
            .map_or_else(|error| error.to_string(), |status| status.to_string());
        tracing::warn!("{} ended ({ending}); starting it again", child.name());
        tokio::time::sleep_until(next_start.into()).await;
        next_start = Instant::now() + START_GAP;
        if let Err(error) = child.relaunch().await.and_then(|()| run_file.update(child)) {
            tracing::error!("while starting {} again: {error:#}", child.name());
        }
    }
}
