//! The metrics port, and the figures that must be asked of a database.

use std::{net::SocketAddr, time::Duration};

use anyhow::Context;
use axum::{Router, http::header::CONTENT_TYPE, routing::get};
use contracts::{Platform, Service};
use metrics::gauge;
use tokio::net::TcpListener;
use web::Jobs;

use super::server::Server;
use crate::observing::METRICS;

const PERIOD: Duration = Duration::from_secs(5);

/// Starts last, so its /readyz tells of this process, even where others share its main port.
pub async fn serve(
    address: Option<SocketAddr>,
    here: Vec<Platform>,
    jobs: &Jobs,
) -> anyhow::Result<Option<Server>> {
    let recorder = METRICS.get().context("metrics are not being recorded")?;
    // Histograms keep every sample until this is done.
    jobs.spawn(async move {
        loop {
            tokio::time::sleep(PERIOD).await;
            recorder.run_upkeep();
        }
    });
    let Some(address) = address else { return Ok(None) };
    for platform in here {
        jobs.spawn(async move {
            loop {
                if let Err(error) = measure(&platform).await {
                    tracing::debug!(%error, "the gauges keep their last values");
                }
                tokio::time::sleep(PERIOD).await;
            }
        });
    }
    let listener = TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot serve metrics on {address}"))?;
    let metrics = async move || ([(CONTENT_TYPE, "text/plain; version=0.0.4")], recorder.render());
    let router = Router::new().route("/metrics", get(metrics)).route("/readyz", get("ok"));
    Ok(Some(Server::start(listener, router, None)))
}

async fn measure(Platform { service, db, outbox, inbox, .. }: &Platform) -> sqlx::Result<()> {
    let name = service.name();
    if service.publishes() {
        gauge!("vitae_outbox_age_seconds", "service" => name).set(outbox.oldest_seconds().await?);
    }
    if !service.subscriptions().is_empty() {
        let backlog = inbox.backlog().await?;
        gauge!("vitae_inbox_age_seconds", "service" => name).set(backlog.oldest_seconds);
        gauge!("vitae_dead_letters", "service" => name).set(backlog.dead as f64);
    }
    if *service == Service::Audit {
        gauge!("vitae_open_findings").set(vitae_audit::count_open_findings(db).await? as f64);
    }
    Ok(())
}
