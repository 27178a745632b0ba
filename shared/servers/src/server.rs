use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

use crate::record::{self, Record};
use crate::{Directory, Recipe};

const POLL: Duration = Duration::from_millis(25);
/// Long enough for crash recovery on a busy machine.
const START_LIMIT: Duration = Duration::from_secs(180);
const STOP_LIMIT: Duration = Duration::from_secs(20);

/// A running program. Dropping it stops it, and blocks until it has ended.
pub struct Server {
    recipe: Recipe,
    record: Record,
    child: Child,
}

impl Server {
    /// Starts the program, and waits until it is ready.
    pub async fn start(directory: &Directory, recipe: Recipe) -> Result<Self> {
        let mut server = Self::launch(directory, recipe).await?;
        server.ready().await?;
        Ok(server)
    }

    /// Starts the program, and does not wait.
    pub async fn launch(directory: &Directory, recipe: Recipe) -> Result<Self> {
        let record = directory.record(&recipe.name);
        let child = spawn(&recipe, &record).await?;
        Ok(Self { recipe, record, child })
    }

    /// Runs a program that is meant to end, such as one that prepares a server's files.
    pub async fn run_once(directory: &Directory, recipe: Recipe) -> Result<()> {
        let mut step = Self::launch(directory, recipe).await?;
        match tokio::time::timeout(START_LIMIT, step.exited()).await {
            Ok(Ok(status)) if status.success() => Ok(()),
            Ok(status) => Err(step.failure(&format!("could not be set up ({})", status?))),
            Err(_) => Err(step.failure("took too long to set up")),
        }
    }

    /// Starts the same command again, ending first what is left of the last one.
    pub async fn relaunch(&mut self) -> Result<()> {
        let child = spawn(&self.recipe, &self.record).await?;
        std::mem::replace(&mut self.child, child).wait()?;
        Ok(())
    }

    pub fn name(&self) -> &str {
        &self.recipe.name
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Waits until the probe passes. If the program ends first, the error quotes its log.
    pub async fn ready(&mut self) -> Result<()> {
        let began = Instant::now();
        loop {
            if let Some(status) = self.child.try_wait()? {
                return Err(self.failure(&format!("ended while starting ({status})")));
            }
            match &self.recipe.probe {
                Some(probe) if !probe.passes(self.child.id()).await => {}
                _ => return Ok(()),
            }
            ensure!(began.elapsed() < START_LIMIT, self.failure("took too long to start"));
            tokio::time::sleep(POLL).await;
        }
    }

    /// Waits until the program ends.
    pub async fn exited(&mut self) -> Result<ExitStatus> {
        loop {
            if let Some(status) = self.child.try_wait()? {
                return Ok(status);
            }
            tokio::time::sleep(4 * POLL).await;
        }
    }

    /// Stops it as dropping does, without blocking the runtime.
    pub async fn stop(self) {
        let _ = tokio::task::spawn_blocking(|| drop(self)).await;
    }

    fn failure(&self, what: &str) -> anyhow::Error {
        let name = self.name();
        let Some(log) = &self.recipe.log else {
            return anyhow!("{name} {what}; its own message is above");
        };
        let bytes = fs::read(log).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<_> = text.lines().collect();
        let tail = lines[lines.len().saturating_sub(15)..].join("\n");
        anyhow!("{name} {what}. The end of {}:\n{tail}", log.display())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Until the child is reaped its pid is ours, so no signal can reach a stranger.
        let pid = Pid::from_raw(self.child.id().cast_signed());
        let mut alive = || matches!(self.child.try_wait(), Ok(None));
        if !alive() {
            return;
        }
        let _ = kill(pid, self.recipe.stop).and(killpg(pid, Signal::SIGCONT));
        let began = Instant::now();
        while alive() {
            if began.elapsed() > STOP_LIMIT {
                let _ = killpg(pid, Signal::SIGKILL);
            }
            std::thread::sleep(POLL);
        }
    }
}

async fn spawn(recipe: &Recipe, record: &Record) -> Result<Child> {
    let locked = record.reclaim().await?;
    if let (Some(probe), Some((dead, _))) = (&recipe.probe, record.read()) {
        probe.forget(dead.as_raw().cast_unsigned())?;
    }
    let mut command = record::holder(locked, recipe.stop)?;
    // A group of its own keeps Ctrl-C away from it: the owner decides the order of stopping.
    command.args(&recipe.command).current_dir(&recipe.folder).process_group(0);
    for (name, value) in &recipe.environment {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    if let Some(log) = &recipe.log {
        let log = File::options().append(true).create(true).open(log)?;
        command.stdout(log.try_clone()?).stderr(log);
    }
    command.spawn().with_context(|| format!("cannot start {}", recipe.name))
}
