//! Files and folders that only their owner can read.

use std::fs::{self, DirBuilder, File};
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use anyhow::{Context, Result};
use rand::distr::{Alphanumeric, SampleString};

/// Creates the folder with mode 0700. One that exists keeps its mode.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let created = DirBuilder::new().recursive(true).mode(0o700).create(path);
    created.with_context(|| format!("cannot create the folder {}", path.display()))
}

/// Writes the file with mode 0600. A reader, or a crash, sees the old content or the new.
pub fn replace_private(path: &Path, content: &str) -> Result<()> {
    let replace = || -> Result<()> {
        let folder = path.parent().context("it is in no folder")?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(content.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(File::open(folder)?.sync_all()?)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// The secret kept in this file, generated on first use. It needs no escaping in a URL.
pub fn stored_secret(path: &Path) -> Result<String> {
    if !path.exists() {
        replace_private(path, &Alphanumeric.sample_string(&mut rand::rng(), 43))?;
    }
    let secret = fs::read_to_string(path);
    let secret = secret.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(secret.trim().to_owned())
}
