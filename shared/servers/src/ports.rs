use std::collections::BTreeSet;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

/// Below the ports that the kernel gives to outgoing connections, so that none of those can take
/// a server's port while the server is down.
const PORTS: Range<u16> = 10_000..32_768;

/// A loopback port that is free now and that this process has not handed out before.
pub fn free_port() -> Result<u16> {
    static HANDED_OUT: Mutex<BTreeSet<u16>> = Mutex::new(BTreeSet::new());
    let mut handed_out = HANDED_OUT.lock().unwrap_or_else(PoisonError::into_inner);
    (0..1_000)
        .map(|_| rand::random_range(PORTS))
        .find(|&port| handed_out.insert(port) && is_free(port))
        .context("found no free port on 127.0.0.1")
}

fn is_free(port: u16) -> bool {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok()
}
