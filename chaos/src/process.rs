//! A process of the cluster, which is started again whenever it ends.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use futures_util::FutureExt;
use nix::sys::signal::Signal;
use servers::Server;
use testkit::processes;
use tokio::{sync::Mutex, time::sleep};

const LOOK_EVERY: Duration = Duration::from_millis(250);
const RESTART_LIMIT: Duration = Duration::from_secs(120);

/// A fault holds the lock while it lasts, so the pid that it signals is always this child's.
#[derive(Clone)]
pub struct Process(Arc<Mutex<Server>>);

impl Process {
    pub fn new(server: Server) -> Self {
        Self(Arc::new(server.into()))
    }

    pub async fn keep_running(self) -> Result<()> {
        loop {
            self.revive().await?;
            sleep(LOOK_EVERY).await;
        }
    }

    /// Returns once it is ready.
    pub async fn revive(&self) -> Result<()> {
        revive(&mut *self.0.lock().await).await
    }

    pub async fn kill(&self, down_for: Duration) -> Result<()> {
        let mut server = self.0.lock().await;
        revive(&mut server).await?;
        // Frozen first, so that it forks no worker that is left alive.
        processes::pause(server.pid());
        processes::signal(&processes::family(server.pid()), Signal::SIGKILL);
        server.exited().await?;
        sleep(down_for).await;
        revive(&mut server).await
    }

    pub async fn pause(&self, time: Duration) -> Result<()> {
        let mut server = self.0.lock().await;
        revive(&mut server).await?;
        processes::pause(server.pid());
        sleep(time).await;
        processes::resume(server.pid());
        Ok(())
    }
}

/// A service that starts while PostgreSQL is down ends again.
async fn revive(server: &mut Server) -> Result<()> {
    if server.exited().now_or_never().is_none() {
        return Ok(());
    }
    let began = tokio::time::Instant::now();
    loop {
        server.relaunch().await?;
        match server.ready().await {
            Err(_) if began.elapsed() < RESTART_LIMIT => sleep(4 * LOOK_EVERY).await,
            outcome => return outcome,
        }
    }
}
