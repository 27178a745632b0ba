//! A process's background work, stopped together.

use tokio_util::{sync::CancellationToken, task::TaskTracker};

#[derive(Clone, Default)]
pub struct Jobs {
    tasks: TaskTracker,
    stopping: CancellationToken,
}

impl Jobs {
    /// Runs `work` until it ends or the process stops. Like a crash, a stop may cut it anywhere.
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.stopping.clone().run_until_cancelled_owned(work));
    }

    pub async fn stop(&self) {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }
}
