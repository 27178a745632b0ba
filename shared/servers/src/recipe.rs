use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use nix::sys::signal::Signal;

use crate::{Directory, Probe};

/// How to run a program, the first time and every time after.
pub struct Recipe {
    pub name: String,
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// Changes to this process's variables; `None` removes one.
    pub environment: Vec<(OsString, Option<OsString>)>,
    pub folder: PathBuf,
    /// Where its output is appended; `None` shares this process's.
    pub log: Option<PathBuf>,
    pub stop: Signal,
    pub probe: Option<Probe>,
}

impl Recipe {
    /// Runs in the directory, logs to `logs/NAME.log`, and stops on SIGTERM.
    pub fn new(directory: &Directory, name: &str, program: impl Into<OsString>) -> Result<Self> {
        Ok(Self {
            name: name.to_owned(),
            command: vec![program.into()],
            environment: Vec::new(),
            folder: directory.path().to_owned(),
            log: Some(directory.log(name)?),
            stop: Signal::SIGTERM,
            probe: None,
        })
    }

    pub fn args(mut self, args: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.command.extend(args.into_iter().map(Into::into));
        self
    }

    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.environment.push((name.into(), Some(value.into())));
        self
    }

    /// Hides this process's variables that start with `prefix`.
    pub fn without_env(mut self, prefix: &str) -> Self {
        let names = std::env::vars_os().map(|(name, _)| name);
        let hidden = names.filter(|name| name.to_string_lossy().starts_with(prefix));
        self.environment.extend(hidden.map(|name| (name, None)));
        self
    }

    pub fn ready_when(mut self, probe: Probe) -> Self {
        self.probe = Some(probe);
        self
    }
}
