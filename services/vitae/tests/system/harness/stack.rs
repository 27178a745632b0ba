use std::fs;
use std::path::PathBuf;
use std::process::ExitStatus;

use futures_util::FutureExt;
use nix::sys::signal::Signal;
use redis::aio::MultiplexedConnection;
use serde_json::Value;
use servers::Server;
use sqlx::PgPool;
use testkit::{Moto, Scratch};
use tokio::sync::{OnceCell, SemaphorePermit};

use super::{Client, eventually, processes};

/// A running `vitae up`, with its data in a folder that goes when it does.
pub struct Stack {
    pub(super) up: Server,
    pub(super) log: PathBuf,
    pub(super) _kms: Option<Moto>,
    /// The settings that it was given, such as where the master key is.
    pub(super) variables: Vec<(String, std::ffi::OsString)>,
    pub(super) scratch: Scratch,
    pub(super) turn: Option<SemaphorePermit<'static>>,
}

/// Looking at it.
impl Stack {
    /// The stack for tests that need only accounts of their own. Break nothing in it.
    pub async fn shared() -> &'static Self {
        static SHARED: OnceCell<Stack> = OnceCell::const_new();
        let start = async || {
            let mut stack = Self::private().launch("shared").await;
            stack.wait_until_ready().await;
            stack
        };
        let stack = SHARED.get_or_init(start).await;
        println!("the stack's log is {}", stack.log.display());
        stack
    }

    /// A client for paths from the root, such as `/healthz` and `/sandbox/sms`.
    pub fn site(&self) -> Client {
        Client::new(self.url())
    }

    /// A client for paths under `/api/v1`, not signed in.
    pub fn api(&self) -> Client {
        self.site().under("/api/v1")
    }

    pub fn url(&self) -> String {
        self.run_json()["url"].as_str().unwrap().to_owned()
    }

    pub fn data_dir(&self) -> PathBuf {
        self.scratch.path().join("data")
    }

    pub fn run_json(&self) -> Value {
        self.read_json("run.json").expect("the stack is running")
    }

    /// The sandbox's keys, with which a test can play the merchant or the provider.
    pub fn wechat(&self) -> Value {
        self.read_json("sandbox/wechat.json").expect("the sandbox wrote its keys")
    }

    /// All that `vitae up` and its services have printed.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned()
    }

    pub async fn wait_for_log(&self, text: &str) {
        eventually(&format!("the log to say {text}"), async || {
            self.log().contains(text).then_some(())
        })
        .await;
    }

    pub async fn db(&self, service: &str) -> PgPool {
        let run = self.run_json();
        let url = run["databases"][service].as_str().expect("the service has a database");
        PgPool::connect(url).await.unwrap()
    }

    pub async fn redis(&self) -> MultiplexedConnection {
        let client = redis::Client::open(self.run_json()["redis_url"].as_str().unwrap()).unwrap();
        let patient = redis::AsyncConnectionConfig::new()
            .set_connection_timeout(None)
            .set_response_timeout(None);
        client.get_multiplexed_async_connection_with_config(&patient).await.unwrap()
    }

    /// The pid of `vitae`, `postgres` or `redis`; in a cluster, also of `kafka` or a service.
    pub fn pid(&self, name: &str) -> u32 {
        pid_in(&self.run_json(), name).unwrap_or_else(|| panic!("this shape has no process {name}"))
    }

    fn read_json(&self, file: &str) -> Option<Value> {
        let bytes = fs::read(self.data_dir().join(file)).ok()?;
        Some(serde_json::from_slice(&bytes).unwrap())
    }
}

/// Breaking it.
impl Stack {
    pub fn pause(&self, name: &str) {
        processes::pause(self.pid(name));
    }

    pub fn resume(&self, name: &str) {
        processes::resume(self.pid(name));
    }

    /// Kills a child, and waits until `vitae up` has started another, which may not be ready yet.
    pub async fn kill(&self, name: &str) {
        let old = self.pid(name);
        processes::signal(&[old], Signal::SIGKILL);
        eventually("a new process", async || (self.pid(name) != old).then_some(())).await;
    }

    /// Signals `vitae up` alone, and waits until it has ended.
    pub async fn end(&mut self, signal: Signal) -> ExitStatus {
        processes::signal(&[self.up.pid()], signal);
        eventually("vitae up to end", async || self.up.exited().await.ok()).await
    }

    /// Starts `vitae up` again on the same data and port, stopping it first if it still runs.
    pub async fn restart(&mut self) {
        self.up.relaunch().await.unwrap();
        self.wait_until_ready().await;
    }

    pub async fn wait_until_ready(&mut self) {
        println!("the stack's log is {}", self.log.display());
        eventually("vitae up to be ready", async || {
            if let Some(status) = self.up.exited().now_or_never() {
                panic!("vitae up ended ({status:?}):\n{}", self.log());
            }
            (pid_in(&self.read_json("run.json")?, "vitae")? == self.up.pid()).then_some(())
        })
        .await;
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let _ = fs::remove_file(&self.log);
        }
    }
}

fn pid_in(run: &Value, name: &str) -> Option<u32> {
    let process = run["processes"].as_array()?.iter().find(|process| process["name"] == name)?;
    process["pid"].as_u64()?.try_into().ok()
}
