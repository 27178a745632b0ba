//! A connection to Redis that is made on first use and again after any failure.

use std::{io, sync::Arc, time::Duration};

use futures_util::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use parking_lot::Mutex;
use redis::{
    Cmd, Pipeline, RedisFuture, RedisResult, Value,
    aio::{ConnectionLike, PubSub},
};
use resilience::Breaker;

use crate::{Servers, servers::Connection};

/// Every caller has a way on without Redis, which is quicker than waiting for it.
const PATIENCE: Duration = Duration::from_millis(500);
const CONNECT_LIMIT: Duration = Duration::from_secs(2);

type Connecting = Arc<Shared<BoxFuture<'static, RedisResult<Connection>>>>;

#[derive(Clone)]
pub struct Redis {
    servers: Arc<Servers>,
    current: Arc<Mutex<Option<Connecting>>>,
    breaker: Arc<Breaker>,
}

impl Redis {
    pub fn new(servers: Servers) -> RedisResult<Self> {
        servers.validate()?;
        Ok(Self {
            servers: servers.into(),
            current: Arc::default(),
            breaker: Breaker::new("redis").into(),
        })
    }

    pub(crate) async fn listen(&self) -> RedisResult<PubSub> {
        within(CONNECT_LIMIT, self.servers.listen()).await
    }

    async fn run<T, Work>(&self, work: impl FnOnce(Connection) -> Work) -> RedisResult<T>
    where
        Work: Future<Output = RedisResult<T>>,
    {
        self.breaker.admit().map_err(io::Error::other)?;
        let connecting = self.current.lock().get_or_insert_with(|| self.connect()).clone();
        let outcome =
            within(PATIENCE, async { work(Shared::clone(&connecting).await?).await }).await;
        match &outcome {
            Ok(_) => self.breaker.note_answer(),
            Err(error) if error.is_timeout() => self.breaker.note_silence(),
            Err(_) => {}
        }
        // After a timeout too, as the master may be another by now. One still being made is kept.
        if outcome.is_err() && connecting.peek().is_some() {
            self.current.lock().take_if(|current| Arc::ptr_eq(current, &connecting));
        }
        outcome
    }

    fn connect(&self) -> Connecting {
        let servers = self.servers.clone();
        let task = tokio::spawn(async move { within(CONNECT_LIMIT, servers.connect()).await });
        Arc::new(async { task.await.map_err(io::Error::other)? }.boxed().shared())
    }
}

pub(crate) async fn within<T>(
    limit: Duration,
    work: impl Future<Output = RedisResult<T>>,
) -> RedisResult<T> {
    tokio::time::timeout(limit, work).await.map_err(io::Error::from)?
}

impl ConnectionLike for Redis {
    fn req_packed_command<'a>(&'a mut self, command: &'a Cmd) -> RedisFuture<'a, Value> {
        Box::pin(self.run(move |connection| async move {
            match connection {
                Connection::One(mut one) => one.req_packed_command(command).await,
                Connection::Cluster(mut cluster) => cluster.req_packed_command(command).await,
            }
        }))
    }

    fn req_packed_commands<'a>(
        &'a mut self,
        pipeline: &'a Pipeline,
        offset: usize,
        count: usize,
    ) -> RedisFuture<'a, Vec<Value>> {
        Box::pin(self.run(move |connection| async move {
            match connection {
                Connection::One(mut one) => one.req_packed_commands(pipeline, offset, count).await,
                Connection::Cluster(mut cluster) => {
                    cluster.req_packed_commands(pipeline, offset, count).await
                }
            }
        }))
    }

    fn get_db(&self) -> i64 {
        self.servers.urls[0].path().trim_start_matches('/').parse().unwrap_or(0)
    }
}
