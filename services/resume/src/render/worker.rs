//! The parent's end of one renderer process.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Stdio;

use nix::sys::signal::Signal;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use super::{RenderError, Task};

pub struct Program {
    pub path: PathBuf,
    pub args: Vec<String>,
}

impl Program {
    /// `vitae renderer`.
    pub fn own() -> io::Result<Self> {
        Ok(Self { path: std::env::current_exe()?, args: vec!["renderer".into()] })
    }
}

/// Dropping it kills the process.
pub struct Worker {
    child: Child,
    jobs: ChildStdin,
    outcomes: BufReader<ChildStdout>,
}

impl Worker {
    pub fn start(program: &Program) -> io::Result<Self> {
        let mut child = Command::new(&program.path)
            .args(&program.args)
            // It handles strangers' input, and needs none of the service's secrets.
            .env_clear()
            // Each thread's stack counts against the memory cap, and the pool is the parallelism.
            .env("RAYON_NUM_THREADS", "1")
            .env("TOKIO_WORKER_THREADS", "1")
            // Ctrl-C reaches the parent alone, which lets running exports finish.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (jobs, outcomes) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { child, jobs, outcomes: BufReader::new(outcomes) })
    }

    /// The outer error means that the process is of no more use.
    pub async fn run<T: DeserializeOwned>(
        &mut self,
        task: &Task,
    ) -> io::Result<Result<T, RenderError>> {
        let mut line = serde_json::to_string(task)? + "\n";
        self.jobs.write_all(line.as_bytes()).await?;
        line.clear();
        self.outcomes.read_line(&mut line).await?;
        Ok(serde_json::from_str(&line)?)
    }

    /// Ends a process whose `run` failed, and tells why it did.
    pub async fn autopsy(mut self) -> RenderError {
        self.child.start_kill().ok();
        match self.child.wait().await {
            // Rust aborts when an allocation fails.
            Ok(status) if status.signal() == Some(Signal::SIGABRT as i32) => RenderError::TooBig,
            Ok(status) => RenderError::Failed(format!("its process ended with {status}")),
            Err(error) => RenderError::Failed(error.to_string()),
        }
    }
}
