//! A few warm renderer processes, and a bounded queue in front of them.

use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::worker::{Program, Worker};
use super::{Job, RenderError, Rendered, Task};

#[derive(Clone, Copy)]
pub struct Limits {
    pub processes: usize,
    /// How many exports may be admitted at once. Previews have a quarter as many places of their
    /// own, so that they can never crowd out what people pay for.
    pub queue: usize,
    pub wait: Duration,
    pub time: Duration,
}

pub struct Pool {
    program: Program,
    limits: Limits,
    exports: Arc<Semaphore>,
    previews: Arc<Semaphore>,
    turns: Semaphore,
    /// One fewer than `turns`, so that slow previews leave a process for exports.
    preview_turns: Semaphore,
    idle: Mutex<Vec<Worker>>,
}

/// A place in the queue. An export takes it before it reserves quota, so a refusal costs nothing.
pub struct Ticket {
    pool: Arc<Pool>,
    is_preview: bool,
    _place: OwnedSemaphorePermit,
}

impl Pool {
    pub fn new(program: Program, limits: Limits) -> Arc<Self> {
        Arc::new(Self {
            program,
            limits,
            exports: Arc::new(Semaphore::new(limits.queue)),
            previews: Arc::new(Semaphore::new(limits.queue.div_ceil(4))),
            turns: Semaphore::new(limits.processes),
            preview_turns: Semaphore::new((limits.processes - 1).max(1)),
            idle: Mutex::default(),
        })
    }

    pub fn admit_export(self: &Arc<Self>) -> Result<Ticket, RenderError> {
        self.admit(false)
    }

    pub fn admit_preview(self: &Arc<Self>) -> Result<Ticket, RenderError> {
        self.admit(true)
    }

    fn admit(self: &Arc<Self>, is_preview: bool) -> Result<Ticket, RenderError> {
        let places = if is_preview { &self.previews } else { &self.exports };
        let place = places.clone().try_acquire_owned().map_err(|_| RenderError::Busy)?;
        Ok(Ticket { pool: self.clone(), is_preview, _place: place })
    }

    async fn run<T: DeserializeOwned>(&self, task: &Task) -> Result<T, RenderError> {
        let warm = self.idle.lock().await.pop();
        if let Some(worker) = warm {
            // It may have died while idle, or of what earlier jobs left in its cache. Only a
            // fresh process shows that the job itself is at fault.
            if let Ok(outcome) = self.run_on(worker, task).await {
                return outcome;
            }
        }
        let fresh = Worker::start(&self.program).map_err(|e| RenderError::Failed(e.to_string()))?;
        self.run_on(fresh, task).await?
    }

    /// The outer error is the death of the process.
    async fn run_on<T: DeserializeOwned>(
        &self,
        mut worker: Worker,
        task: &Task,
    ) -> Result<Result<T, RenderError>, RenderError> {
        match worker.run(task).await {
            Ok(outcome) => {
                self.idle.lock().await.push(worker);
                Ok(outcome)
            }
            Err(_) => Err(worker.autopsy().await),
        }
    }
}

impl Ticket {
    pub async fn render(self, job: Job) -> Result<Rendered, RenderError> {
        self.run(&Task::Typeset(job)).await
    }

    /// `T` is what that kind of task gives.
    pub(super) async fn run<T: DeserializeOwned>(&self, task: &Task) -> Result<T, RenderError> {
        let Limits { wait, time, .. } = self.pool.limits;
        let turn = async {
            let share =
                if self.is_preview { Some(self.pool.preview_turns.acquire().await) } else { None };
            (share, self.pool.turns.acquire().await)
        };
        let Ok(_turn) = timeout(resilience::terms::time_left(wait), turn).await else {
            return Err(RenderError::Busy);
        };
        timeout(time, self.pool.run(task)).await.unwrap_or(Err(RenderError::TooSlow))
    }
}
