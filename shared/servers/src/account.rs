//! The user that PostgreSQL runs as when we are root, which it refuses to be.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::Path;

use anyhow::{Context, Result};
use nix::unistd::{User, geteuid};

use crate::programs;

/// Capabilities that pass a folder of mode 0700, by number, the weaker first. A default Docker
/// container has only the second.
const PASSES: [(u32, &str); 2] = [(2, "+dac_read_search"), (1, "+dac_override")];

/// Gives `folder` to an ordinary user, and returns the words that run a command as that user.
/// For anyone but root it does nothing, and there are no words.
///
/// The data and the programs may lie below a folder such as /root. Rather than open that folder
/// to everyone, the server keeps one capability that lets it through.
pub(crate) fn leave_root(folder: &Path) -> Result<Vec<OsString>> {
    if !geteuid().is_root() {
        return Ok(Vec::new());
    }
    let advice = "PostgreSQL cannot run as root: install util-linux, or run as an ordinary user.";
    let mut words = vec![programs::find(&["setpriv"], advice)?.into_os_string()];
    let (uid, gid) = owner(folder)?;
    give(folder, uid, gid)
        .with_context(|| format!("cannot change the owner of {}", folder.display()))?;
    words.extend([format!("--reuid={uid}"), format!("--regid={gid}")].map(Into::into));
    words.extend(["--clear-groups", "--no-new-privs"].map(Into::into));
    let held = held_capabilities()?;
    if let Some((_, pass)) = PASSES.iter().find(|(number, _)| held >> number & 1 == 1) {
        words.extend(["--inh-caps", pass, "--ambient-caps", pass].map(Into::into));
        // Without this, access(2) ignores the capability, and PostgreSQL cannot find itself.
        words.push("--securebits=+no_setuid_fixup".into());
    }
    Ok(words)
}

/// The folder's owner unless that is root, as it is when new or restored from a copy.
fn owner(folder: &Path) -> Result<(u32, u32)> {
    let present = folder.metadata()?;
    if present.uid() != 0 {
        return Ok((present.uid(), present.gid()));
    }
    let user = ["postgres", "nobody"].iter().find_map(|name| User::from_name(name).ok()?);
    let user =
        user.context("PostgreSQL cannot run as root, and there is no user postgres or nobody")?;
    Ok((user.uid.as_raw(), user.gid.as_raw()))
}

/// The folder itself goes last, so one that has its owner needs no second look.
fn give(path: &Path, uid: u32, gid: u32) -> std::io::Result<()> {
    let present = path.symlink_metadata()?;
    if present.uid() == uid {
        return Ok(());
    }
    if present.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| give(&entry?.path(), uid, gid))?;
    }
    lchown(path, Some(uid), Some(gid))
}

fn held_capabilities() -> Result<u64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let mask = status.lines().find_map(|line| line.strip_prefix("CapEff:"));
    Ok(u64::from_str_radix(mask.context("the kernel lists no capabilities")?.trim(), 16)?)
}
