//! `vitae up --sandbox` on new data, with every commit flushed to disk.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Child, Command},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde::Deserialize;
use sqlx::PgPool;
use tempfile::TempDir;
use url::Url;

use crate::{RUNS, client::Client, program};

const SETTINGS: [(&str, &str); 3] = [
    ("VITAE_RATE_LIMITS", "off"),
    // A repair would hide wrong books.
    ("VITAE_AUDIT_REPAIRS", "off"),
    // So that the check of each order is paid for within a short run.
    ("VITAE_AUDIT_DELAY", "2s"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Single,
    Cluster,
}

impl Shape {
    pub fn name(self) -> &'static str {
        if self == Self::Single { "single" } else { "cluster" }
    }
}

#[derive(Deserialize)]
pub struct RunFile {
    pub url: String,
    pub postgres_url: Url,
    pub databases: BTreeMap<String, Url>,
    pub processes: Vec<Process>,
}

#[derive(Deserialize)]
pub struct Process {
    pub name: String,
    pub pid: u32,
}

pub struct Site {
    pub run: RunFile,
    _running: Running,
    data: TempDir,
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            kill(Pid::from_raw(self.0.id().cast_signed()), Signal::SIGTERM).ok();
            self.0.wait().ok();
        }
    }
}

impl Site {
    /// Its log is kept under `name`.
    pub async fn start(name: &str, shape: Shape) -> Result<Self> {
        println!("\n== {name}: starting Vitae ({})", shape.name());
        let data = tempfile::Builder::new().prefix("data-").tempdir_in(fs::canonicalize(RUNS)?)?;
        let log = Path::new(RUNS).join(format!("{name}-{}.log", shape.name()));
        let mut up = vitae(data.path(), &["up", "--sandbox", "--port", "0"])?;
        up.args((shape == Shape::Cluster).then_some("--cluster"));
        let output = File::create(&log)?;
        let mut running = Running(up.stdout(output.try_clone()?).stderr(output).spawn()?);
        loop {
            if let Ok(text) = fs::read(data.path().join("run.json")) {
                return Ok(Self { run: serde_json::from_slice(&text)?, _running: running, data });
            }
            if running.0.try_wait()?.is_some() {
                bail!("Vitae did not start; see {}", log.display());
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    pub fn client(&self) -> Result<Client> {
        Client::new(&self.run.url)
    }

    pub fn database(&self, service: &str) -> Result<PgPool> {
        let url = self.run.databases.get(service).context("no such database")?;
        Ok(PgPool::connect_lazy(url.as_str())?)
    }

    /// Runs a `vitae` command as the operator.
    pub async fn command(&self, arguments: &[&str]) -> Result<String> {
        program::output(&mut vitae(self.data.path(), arguments)?.into()).await
    }

    /// Fails unless all work has ended and the books agree.
    pub async fn audit(&self) -> Result<()> {
        let said = self.command(&["audit", "--no-repair", "--settle", "120"]).await;
        let said = said.context("the audit is not clean")?;
        anyhow::ensure!(said.trim() == "No findings.", "the audit says: {said}");
        println!("The audit is clean.");
        Ok(())
    }
}

fn vitae(data: &Path, arguments: &[&str]) -> Result<Command> {
    let binary: PathBuf = std::env::current_exe()?.with_file_name("vitae");
    let mut command = Command::new(binary);
    // The developer's own settings could point it at real data.
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("VITAE_")) {
        command.env_remove(name);
    }
    command.args(arguments).envs(SETTINGS).env("VITAE_DATA_DIR", data);
    Ok(command)
}
