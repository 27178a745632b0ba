//! `DIR/run.json`, which tells tools where the running product is. It holds passwords.

use std::collections::BTreeMap;
use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use servers::{Directory, Server};
use url::Url;

use crate::settings::Settings;

const NAME: &str = "run.json";

/// The file exists from when the product is ready until this is dropped.
pub struct RunFile {
    path: PathBuf,
    content: Mutex<Content>,
}

#[derive(Serialize, Deserialize)]
struct Content {
    url: String,
    postgres_url: Option<Url>,
    redis_url: Option<Url>,
    kafka_brokers: Option<String>,
    kafka_username: Option<String>,
    kafka_password: Option<String>,
    databases: BTreeMap<String, Url>,
    processes: Vec<Process>,
}

#[derive(Serialize, Deserialize)]
struct Process {
    name: String,
    pid: u32,
    /// Where it serves /metrics and its own /readyz.
    #[serde(skip_serializing_if = "Option::is_none")]
    metrics_address: Option<SocketAddr>,
}

/// For a command: unless the settings name a PostgreSQL server, the servers are those of the
/// `vitae up` that is running in the data directory.
pub fn find_servers(settings: &mut Settings) -> Result<()> {
    if settings.postgres_url.is_some() {
        return Ok(());
    }
    let path = settings.data_dir.join(NAME);
    let text = fs::read(&path).with_context(|| {
        format!("cannot read {}: start `vitae up` there, or set --postgres-url", path.display())
    })?;
    let run: Content = serde_json::from_slice(&text)?;
    settings.postgres_url = run.postgres_url;
    settings.redis_url = settings.redis_url.take().or(run.redis_url);
    settings.public_url.get_or_insert(run.url.parse()?);
    if settings.kafka_brokers.is_none() {
        settings.kafka_brokers = run.kafka_brokers;
        (settings.access.kafka_username, settings.access.kafka_password) =
            (run.kafka_username, run.kafka_password);
    }
    Ok(())
}

impl RunFile {
    /// Removes the file that a killed run left.
    pub fn remove(directory: &Directory) {
        let _ = fs::remove_file(directory.path().join(NAME));
    }

    pub fn create<'a>(
        directory: &Directory,
        url: String,
        settings: &Settings,
        children: impl Iterator<Item = &'a Server>,
        metrics: &BTreeMap<String, SocketAddr>,
    ) -> Result<Self> {
        let mut databases = BTreeMap::new();
        for service in settings.services().into_iter().filter(|service| service.has_database()) {
            databases.insert(service.to_string(), settings.database_url(service)?);
        }
        let all = [("vitae", std::process::id())]
            .into_iter()
            .chain(children.map(|child| (child.name(), child.pid())));
        let processes = all
            .map(|(name, pid)| Process {
                name: name.into(),
                pid,
                metrics_address: metrics.get(name).copied(),
            })
            .collect();
        let content = Content {
            url,
            postgres_url: settings.postgres_url.clone(),
            redis_url: settings.redis_url.clone(),
            kafka_brokers: settings.kafka_brokers.clone(),
            kafka_username: settings.access.kafka_username.clone(),
            kafka_password: settings.access.kafka_password.clone(),
            databases,
            processes,
        };
        let path = directory.path().join(NAME);
        servers::files::replace_private(&path, &serde_json::to_string_pretty(&content)?)?;
        Ok(Self { path, content: Mutex::new(content) })
    }

    pub fn url(&self) -> String {
        self.content.lock().unwrap_or_else(PoisonError::into_inner).url.clone()
    }

    /// Records the new pid of a child that was started again.
    pub fn update(&self, child: &Server) -> Result<()> {
        let mut content = self.content.lock().unwrap_or_else(PoisonError::into_inner);
        for process in content.processes.iter_mut().filter(|process| process.name == child.name()) {
            process.pid = child.pid();
        }
        servers::files::replace_private(&self.path, &serde_json::to_string_pretty(&*content)?)
    }
}

impl Drop for RunFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
