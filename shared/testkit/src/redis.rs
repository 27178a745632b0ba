use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use redis::aio::MultiplexedConnection;
use servers::{Directory, Server};
use tokio::sync::Mutex;
use url::Url;

use crate::Scratch;

/// A Redis server for one test alone. It ends when this is dropped.
pub struct TestRedis {
    url: Url,
    server: Mutex<Server>,
    _folder: (Directory, Scratch),
}

pub async fn redis() -> TestRedis {
    let scratch = Scratch::new();
    let directory = scratch.directory().await;
    let (server, url) = servers::redis::start(&directory).await.expect("Redis starts");
    TestRedis { url, server: Mutex::new(server), _folder: (directory, scratch) }
}

impl TestRedis {
    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    pub async fn connection(&self) -> MultiplexedConnection {
        let client = redis::Client::open(self.url()).expect("a valid URL");
        let patient = redis::AsyncConnectionConfig::new()
            .set_connection_timeout(None)
            .set_response_timeout(None);
        client.get_multiplexed_async_connection_with_config(&patient).await.expect("Redis is up")
    }

    /// Forgets every key.
    pub async fn flush(&self) {
        let mut connection = self.connection().await;
        redis::cmd("FLUSHALL").exec_async(&mut connection).await.expect("Redis flushes");
    }

    /// Freezes the server until it is stopped.
    pub async fn pause(&self) {
        crate::processes::pause(self.server.lock().await.pid());
    }

    /// Kills the server, as a crash would.
    pub async fn stop(&self) {
        let mut server = self.server.lock().await;
        kill(Pid::from_raw(server.pid().cast_signed()), Signal::SIGKILL)
            .expect("Redis was running");
        server.exited().await.expect("Redis ends");
    }

    /// Starts it again at the same URL, with the keys that it had.
    pub async fn restart(&self) {
        let mut server = self.server.lock().await;
        server.relaunch().await.expect("Redis starts again");
        server.ready().await.expect("Redis is ready again");
    }
}
