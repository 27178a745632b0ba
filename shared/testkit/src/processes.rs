//! Processes, as `ps` sees them.

use std::process::Command;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

/// Each live process with its parent. A zombie is not live.
fn table() -> Vec<(u32, u32)> {
    let listing =
        Command::new("ps").args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "stat="]).output();
    let listing = String::from_utf8(listing.expect("ps runs").stdout).expect("ps writes text");
    let rows = listing.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let live = rows.filter(|row| !row[2].starts_with('Z'));
    live.map(|row| (row[0].parse().expect("a pid"), row[1].parse().expect("a pid"))).collect()
}

/// The process, then all its descendants.
pub fn family(pid: u32) -> Vec<u32> {
    let table = table();
    let mut family = vec![pid];
    let mut next = 0;
    while let Some(&member) = family.get(next) {
        family.extend(table.iter().filter(|(_, parent)| *parent == member).map(|(pid, _)| pid));
        next += 1;
    }
    family
}

pub fn live_among(pids: &[u32]) -> Vec<u32> {
    table().into_iter().map(|(pid, _)| pid).filter(|pid| pids.contains(pid)).collect()
}

pub fn signal(pids: &[u32], signal: Signal) {
    for pid in pids {
        // A worker may have ended since it was listed.
        let _ = kill(Pid::from_raw(pid.cast_signed()), signal);
    }
}

/// Freezes a process and its workers: connections stay open, and nothing answers.
pub fn pause(pid: u32) {
    // The parent first, so that it forks no worker after the listing.
    signal(&[pid], Signal::SIGSTOP);
    signal(&family(pid), Signal::SIGSTOP);
}

pub fn resume(pid: u32) {
    signal(&family(pid), Signal::SIGCONT);
}
