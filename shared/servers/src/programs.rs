//! Where the servers' programs are looked for.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The per-user folder that `./dev` installs into, one subfolder a package.
pub fn tools_folder() -> Option<PathBuf> {
    let cache = env::var_os("XDG_CACHE_HOME").filter(|cache| !cache.is_empty()).map(PathBuf::from);
    Some(cache.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("vitae/tools"))
}

/// The first of `names` that is installed, or an error that ends with `advice`.
///
/// The tools folder comes before PATH, because `./dev` fills it only when PATH has nothing fit.
pub fn find(names: &[&str], advice: &str) -> Result<PathBuf> {
    let mut folders = tools_folder().map(|tools| bin_folders(&tools)).unwrap_or_default();
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    folders.extend(bin_folders(Path::new("/usr/lib/postgresql")));
    let (folders, here) = (env::join_paths(folders)?, env::current_dir()?);
    let found = names.iter().find_map(|name| which::which_in(name, Some(&folders), &here).ok());
    found.with_context(|| {
        format!("the program {} was not found on PATH. {advice}", names.join(" or "))
    })
}

/// Each `parent/*/bin`, the highest version first.
fn bin_folders(parent: &Path) -> Vec<PathBuf> {
    let entries = parent.read_dir().into_iter().flatten().flatten();
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|entry| entry.file_name().to_string_lossy().parse::<u32>().ok());
    entries.iter().rev().map(|entry| entry.path().join("bin")).collect()
}
