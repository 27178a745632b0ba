//! A few warm renderer processes, and a bounded queue in front of them.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::worker::{Program, Worker};
use super::{Job, RenderError, Rendered};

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
    turns: Arc<Semaphore>,
    idle: Mutex<Vec<Worker>>,
}

/// A place in the queue. An export takes it before it reserves quota, so a refusal costs nothing.
pub struct Ticket {
    pool: Arc<Pool>,
    _place: OwnedSemaphorePermit,
}

impl Pool {
    pub fn new(program: Program, limits: Limits) -> Arc<Self> {
        Arc::new(Self {
            program,
            limits,
            exports: Arc::new(Semaphore::new(limits.queue)),
            previews: Arc::new(Semaphore::new(limits.queue.div_ceil(4))),
            turns: Arc::new(Semaphore::new(limits.processes)),
            idle: Mutex::default(),
        })
    }

    pub fn admit_export(self: &Arc<Self>) -> Result<Ticket, RenderError> {
        self.admit(&self.exports)
    }

    pub fn admit_preview(self: &Arc<Self>) -> Result<Ticket, RenderError> {
        self.admit(&self.previews)
    }

    fn admit(self: &Arc<Self>, places: &Arc<Semaphore>) -> Result<Ticket, RenderError> {
        let place = places.clone().try_acquire_owned().map_err(|_| RenderError::Busy)?;
        Ok(Ticket { pool: self.clone(), _place: place })
    }

    async fn run(&self, job: &Job) -> Result<Rendered, RenderError> {
        let warm = self.idle.lock().await.pop();
        if let Some(worker) = warm {
            // It may have died while idle, or of what earlier jobs left in its cache. Only a
            // fresh process shows that the job itself is at fault.
            if let Ok(outcome) = self.run_on(worker, job).await {
                return outcome;
            }
        }
        let fresh = Worker::start(&self.program).map_err(|e| RenderError::Failed(e.to_string()))?;
        self.run_on(fresh, job).await?
    }

    /// The outer error is the death of the process.
    async fn run_on(
        &self,
        mut worker: Worker,
        job: &Job,
    ) -> Result<Result<Rendered, RenderError>, RenderError> {
        match worker.run(job).await {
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
        let Limits { wait, time, .. } = self.pool.limits;
        let Ok(Ok(turn)) = timeout(wait, self.pool.turns.clone().acquire_owned()).await else {
            return Err(RenderError::Busy);
        };
        // A caller that leaves while it waits gives up its place. From here on the job runs to its
        // end, or each abandoned preview would cost a warm process.
        let running = tokio::spawn(async move {
            let (ticket, _turn) = (self, turn);
            timeout(time, ticket.pool.run(&job)).await.unwrap_or(Err(RenderError::TooSlow))
        });
        running.await.map_err(|error| RenderError::Failed(error.to_string()))?
    }
}
