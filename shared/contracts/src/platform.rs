//! What a service is given to run on. It is the same in one process and in a cluster.

use std::time::Duration;

use locks::{LockError, Locks};
use messaging::{inbox::Inbox, outbox::Outbox};
use resilience::Outcome;
use serde::{Deserialize, Serialize};
use sqlx::{PgPool, Postgres, Transaction};
use url::Url;
use uuid::Uuid;
use web::{Jobs, Problem};

use crate::{Peers, Service, Subscriber, events::Subscription};

#[derive(Clone)]
pub struct Platform {
    pub service: Service,
    pub db: PgPool,
    pub redis: cache::Redis,
    pub caches: cache::Caches,
    pub locks: Locks,
    pub peers: Peers,
    pub outbox: Outbox,
    pub inbox: Inbox,
    pub jobs: Jobs,
    /// Where browsers and providers reach the gateway.
    pub public_url: Url,
    /// False with no payment provider: everything is then free.
    pub sells: bool,
    pub rate_limits: bool,
}

impl Platform {
    /// A transaction whose changes the recovery log files under the current request.
    pub async fn begin(&self) -> sqlx::Result<Transaction<'static, Postgres>> {
        transactions::recovery::begin(&self.db, web::request_id::current()).await
    }

    /// Starts handling the events that [`Service::subscriptions`] lists.
    pub fn subscribe(&self, subscriber: impl Subscriber) {
        let (service, outbox) = (self.service, self.outbox.clone());
        let subscription = Subscription { service, subscriber, outbox };
        self.jobs.spawn(self.inbox.clone().run(subscription, service.event_linger()));
    }

    /// Runs `step` now and then `period` after each run, on one instance at a time. With the locks
    /// down every instance runs it, so it must also be safe beside a copy of itself.
    pub fn every<S, Step>(
        &self,
        name: &'static str,
        period: Duration,
        state: S,
        step: fn(S) -> Step,
    ) where
        S: Clone + Send + 'static,
        Step: Future<Output = anyhow::Result<()>> + Send + 'static,
    {
        let (locks, lock_name) = (self.locks.clone(), format!("job:{}:{name}", self.service));
        // One owner for all runs, so that a release which was lost does not keep this instance out.
        let owner = Uuid::new_v4();
        self.jobs.spawn(async move {
            loop {
                let turn = locks.acquire(&lock_name, owner, Duration::ZERO).await;
                if !matches!(turn, Err(LockError::Busy))
                    && let Err(error) = step(state.clone()).await
                {
                    tracing::warn!(job = name, "will run again: {error:#}");
                }
                drop(turn);
                tokio::time::sleep(period).await;
            }
        });
    }
}

/// The route of an internal call whose work is one transaction, which a refusal rolls back.
/// `$work` is an `async fn(&mut PgConnection, Call) -> Result<Reply, Problem>`, with `$extra` as a third argument.
#[macro_export]
macro_rules! transact {
    ($work:expr $(, $extra:expr)?) => {
        axum::routing::post(
            async move |axum::extract::State(platform): axum::extract::State<$crate::Platform>,
                   web::Json(call)| {
                let mut tx = platform.begin().await?;
                let reply = $work(&mut tx, call $(, $extra)?).await?;
                tx.commit().await?;
                sabotage::crash_point!("call-committed");
                Ok::<_, web::Problem>(web::Json(reply))
            },
        )
    };
}

/// Tries a dead or waiting event again. Every service with an inbox serves it.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReplayEvent {
    pub id: Uuid,
}

impl ReplayEvent {
    pub const PATH: &str = "/internal/events/replay";

    /// False if that inbox has no such unfinished event.
    pub async fn send(&self, peers: &Peers, to: Service) -> Outcome<bool, Problem> {
        peers.post(to, Self::PATH, self).await
    }
}
