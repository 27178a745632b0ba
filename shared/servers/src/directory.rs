use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;

use crate::files::create_private_folder;
use crate::record::{Record, open_lock, try_lock};

/// An owner that was killed a moment ago may not have let go yet.
const LOCK_WAIT: Duration = Duration::from_secs(1);

/// A data directory that this process alone may start servers in.
pub struct Directory {
    path: PathBuf,
    _lock: File,
}

impl Directory {
    /// Creates and locks the directory, then ends every process that its last owner left running.
    pub async fn lock(path: &Path) -> Result<Self> {
        create_private_folder(path)?;
        let path = path.canonicalize()?;
        let lock_file = path.join("lock");
        let lock = open_lock(&lock_file)?;
        let began = Instant::now();
        while !try_lock(&lock)? {
            ensure!(
                began.elapsed() < LOCK_WAIT,
                "the data directory {} is in use by process {}, which is already running: \
                 stop it, or choose another directory",
                path.display(),
                fs::read_to_string(&lock_file)?,
            );
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        fs::write(&lock_file, std::process::id().to_string())?;

        let directory = Self { path, _lock: lock };
        let files = fs::read_dir(directory.folder("run")?)?.flatten().map(|entry| entry.path());
        let is_record = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "pid");
        let records: Vec<_> = files.filter(is_record).map(Record).collect();
        try_join_all(records.iter().map(Record::reclaim)).await?;
        Ok(directory)
    }

    /// The absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The log file for a server of this name.
    pub fn log(&self, name: &str) -> Result<PathBuf> {
        Ok(self.folder("logs")?.join(format!("{name}.log")))
    }

    pub(crate) fn folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.path.join(name);
        create_private_folder(&folder)?;
        Ok(folder)
    }

    pub(crate) fn record(&self, name: &str) -> Record {
        Record(self.path.join(format!("run/{name}.pid")))
    }
}
