use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

const ANSWER_LIMIT: Duration = Duration::from_secs(3);

/// How to tell that a server is ready.
pub enum Probe {
    /// It answers `request` with bytes that start with `answer`.
    Exchange { address: SocketAddr, request: Vec<u8>, answer: Vec<u8> },
    /// Its pid file has a line that says `ready`, as PostgreSQL's does.
    PidFile(PathBuf),
}

impl Probe {
    /// Ready once a GET of `path` is a 200.
    pub fn http(address: SocketAddr, path: &str) -> Self {
        let request =
            format!("GET {path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n");
        Self::Exchange { address, request: request.into(), answer: b"HTTP/1.1 200".into() }
    }

    pub(crate) fn loopback(port: u16, request: &[u8], answer: &[u8]) -> Self {
        let address = (Ipv4Addr::LOCALHOST, port).into();
        Self::Exchange { address, request: request.into(), answer: answer.into() }
    }

    pub(crate) async fn passes(&self, pid: u32) -> bool {
        match self {
            Self::Exchange { address, request, answer } => {
                let heard =
                    tokio::time::timeout(ANSWER_LIMIT, ask(*address, request, answer.len()));
                matches!(heard.await, Ok(Ok(heard)) if heard == *answer)
            }
            Self::PidFile(path) => lines_if_names(path, pid)
                .is_some_and(|lines| lines.iter().any(|line| line == "ready")),
        }
    }

    /// Removes the pid file of a process known to be dead. PostgreSQL would refuse to start if that
    /// pid were a zombie's, or in use again. The file of a server started by hand stays.
    pub(crate) fn forget(&self, dead: u32) -> std::io::Result<()> {
        match self {
            Self::PidFile(path) if lines_if_names(path, dead).is_some() => {
                std::fs::remove_file(path)
            }
            _ => Ok(()),
        }
    }
}

fn lines_if_names(pid_file: &Path, pid: u32) -> Option<Vec<String>> {
    let bytes = std::fs::read(pid_file).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<_> = text.lines().map(|line| line.trim().to_owned()).collect();
    // A kill between creating the file and filling it leaves it empty.
    lines.first().is_none_or(|first| *first == pid.to_string()).then_some(lines)
}

async fn ask(address: SocketAddr, request: &[u8], length: usize) -> std::io::Result<Vec<u8>> {
    let mut stream = TcpStream::connect(address).await?;
    stream.write_all(request).await?;
    let mut heard = vec![0; length];
    stream.read_exact(&mut heard).await?;
    Ok(heard)
}
