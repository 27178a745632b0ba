use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use servers::Directory;

/// A temporary folder. When it is dropped, or this process ends in any way, the servers recorded in
/// it are stopped and it is removed.
///
/// A static is never dropped and a killed process runs no code, so a watcher process does the work
/// once its pipe from this one closes.
pub struct Scratch {
    path: PathBuf,
    watcher: Child,
}

impl Scratch {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("vitae-test-").tempdir();
        let path = folder.expect("a temporary folder").keep();
        let watcher = Command::new("/bin/sh")
            .args(["-c", include_str!("scratch.sh"), "sh"])
            .arg(&path)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .expect("the watcher starts");
        Self { path, watcher }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Locks the folder, to start servers in it.
    pub async fn directory(&self) -> Directory {
        Directory::lock(&self.path).await.expect("the scratch folder is free")
    }
}

impl Default for Scratch {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.watcher.wait();
    }
}
