//! The renderer process: jobs on standard input, outcomes on standard output.

use std::io::{self, Write};
use std::sync::mpsc;
use std::{process, thread};

use nix::sys::resource::{Resource, setrlimit};

use super::Task;

/// Serves jobs until standard input closes, which it does however the parent ends.
pub fn run_renderer() -> anyhow::Result<()> {
    // A core dump would put somebody's resume on disk.
    setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
    // Only Linux counts mapped memory against this limit; elsewhere the time cap stands alone.
    #[cfg(target_os = "linux")]
    {
        const MAX_MEMORY_BYTES: u64 = 1 << 30;
        setrlimit(Resource::RLIMIT_DATA, MAX_MEMORY_BYTES, MAX_MEMORY_BYTES)?;
    }

    let (sender, jobs) = mpsc::channel();
    // On its own thread, so that the parent's death is noticed in the middle of a layout too.
    thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)).ok();
        process::exit(0);
    });

    let mut stdout = io::stdout().lock();
    for line in jobs {
        let task: Task = serde_json::from_str(&line)?;
        writeln!(stdout, "{}", task.answer()?)?;
        // What the last few layouts shared stays cached, so a keystroke redoes little.
        comemo::evict(4);
    }
    Ok(())
}
