use anyhow::Context;
use contracts::Service;
use tokio::net::TcpListener;

use crate::{settings::Settings, up::stop_requested, wiring};

pub async fn run(service: Service, settings: &Settings) -> anyhow::Result<()> {
    let mut stop_requested = Box::pin(stop_requested()?);
    anyhow::ensure!(settings.services().contains(&service), "the sandbox runs only with --sandbox");
    let address = std::net::SocketAddr::new(settings.host, settings.port);
    let listener =
        TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    let address = listener.local_addr()?;
    let here = [service];
    let running = tokio::select! {
        running = wiring::start(settings, &here, listener) => running?,
        () = &mut stop_requested => return Ok(()),
    };
    tracing::info!("{service} is listening on {address}");
    stop_requested.await;
    running.stop().await;
    Ok(())
}
