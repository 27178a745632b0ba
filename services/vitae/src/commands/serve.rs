use std::{io, net::SocketAddr, time::Duration};

use anyhow::Context;
use contracts::Service;
use tokio::net::{TcpListener, TcpSocket};

use crate::{settings::Settings, signals::stop_requested, wiring};

/// Two health checks' time.
const USUAL_NOTICE: Duration = Duration::from_secs(2);
const BACKLOG: u32 = 4096;

pub async fn run(service: Service, settings: &Settings) -> anyhow::Result<()> {
    let mut stop_requested = Box::pin(stop_requested()?);
    anyhow::ensure!(settings.services().contains(&service), "the sandbox runs only with --sandbox");
    let address = SocketAddr::new(settings.host, settings.port);
    let listener = listen(address, settings.share_port)
        .with_context(|| format!("cannot listen on {address}"))?;
    let address = listener.local_addr()?;
    let here = [service];
    let running = tokio::select! {
        running = wiring::start(settings, &here, listener) => running?,
        () = &mut stop_requested => return Ok(()),
    };
    tracing::info!("{service} is listening on {address}");
    stop_requested.await;
    running.stop(settings.tuning.stop_notice.unwrap_or(USUAL_NOTICE)).await;
    Ok(())
}

fn listen(address: SocketAddr, is_shared: bool) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    socket.set_reuseaddr(true)?;
    socket.set_reuseport(is_shared)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}
