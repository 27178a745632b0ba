//! The file that tells a later run whether a process is still alive, and how to stop it.
//!
//! A pid cannot tell: it may belong to a stranger by now, or to a zombie. So the file is locked and
//! becomes the process's standard input, and the kernel keeps the lock for exactly as long as the
//! process, or a worker that it forked, lives.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

const GRACE: Duration = Duration::from_secs(5);
const LIMIT: Duration = Duration::from_secs(30);

pub(crate) struct Record(pub PathBuf);

impl Record {
    /// The last process started under this record, and the signal that stops it.
    pub fn read(&self) -> Option<(Pid, Signal)> {
        let text = fs::read_to_string(&self.0).ok()?;
        let (pid, signal) = text.trim().split_once(' ')?;
        let pid = pid.parse().ok().filter(|&pid| pid > 1)?;
        let signal = Signal::try_from(signal.parse::<i32>().ok()?).ok()?;
        Some((Pid::from_raw(pid), signal))
    }

    /// Ends whatever still holds the record, and returns the file, locked.
    pub async fn reclaim(&self) -> Result<File> {
        let file = open_lock(&self.0)?;
        let began = Instant::now();
        let mut asked = false;
        while !try_lock(&file)? {
            ensure!(
                began.elapsed() < LIMIT,
                "a process that holds {} will not end",
                self.0.display()
            );
            if let Some((group, stop)) = self.read() {
                // These fail only when the group has just ended.
                if began.elapsed() > GRACE {
                    let _ = killpg(group, Signal::SIGKILL);
                } else if !asked {
                    let _ = killpg(group, stop).and(killpg(group, Signal::SIGCONT));
                    asked = true;
                }
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        Ok(file)
    }
}

/// A command that holds `locked`, and runs the program given as its arguments. The child writes its
/// own pid, because its parent may be killed the moment after the fork.
pub(crate) fn holder(locked: File, stop: Signal) -> Result<Command> {
    locked.set_len(0)?;
    let mut command = Command::new("/bin/sh");
    let script = format!(r#"echo "$$ {}" >&0 && exec "$@""#, stop as i32);
    command.args(["-c", &script, "sh"]).stdin(locked);
    Ok(command)
}

pub(crate) fn open_lock(path: &Path) -> Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    file.with_context(|| format!("cannot open {}", path.display()))
}

pub(crate) fn try_lock(file: &File) -> Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error).context("cannot lock a file"),
    }
}
