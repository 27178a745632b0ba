//! Runs some or all of the services in this process. Only this module knows which it is.

mod common_routes;
pub mod databases;
mod events;
mod gauges;
pub mod keys;
pub mod links;
pub mod sandbox;
pub mod schema;
mod server;
mod services;
pub mod tls;

use std::{net::Ipv4Addr, time::Duration};

use anyhow::Context;
use contracts::{Peers, Platform, Service};
use messaging::{inbox::Inbox, outbox::Outbox};
use server::Server;
pub use services::apis;
use tokio::net::TcpListener;
use web::Jobs;

use crate::settings::Settings;

pub struct Running {
    /// The one that takes outside requests.
    outermost: Server,
    /// The sandbox's and the metrics'.
    others: Vec<Server>,
    jobs: Jobs,
}

impl Running {
    /// Finishes the requests under way first, as they may need the jobs and the sandbox.
    pub async fn stop(self, notice: Duration) {
        self.others.iter().for_each(Server::give_notice);
        self.outermost.drain(notice).await;
        for server in self.others {
            server.drain(Duration::ZERO).await;
        }
        self.jobs.stop().await;
    }
}

/// `listener` goes to the gateway, or else to the one service of this process.
pub async fn start(
    settings: &Settings,
    here: &[Service],
    listener: TcpListener,
) -> anyhow::Result<Running> {
    // Providers are reached over a socket, so the sandbox has its own even beside the gateway.
    let mut sandbox_listener = None;
    if here.len() > 1 && here.contains(&Service::Sandbox) {
        sandbox_listener = Some(TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?);
    }
    let mut settings = settings.clone();
    let credentials = sandbox::stand_in(&mut settings, sandbox_listener.as_ref())?;
    let (jobs, peers) = (Jobs::default(), links::to_peers(&settings, here)?);
    let shared =
        services::Shared { master_key: settings.master_key().await, settings, credentials };
    let settings = &shared.settings;

    let tls = if here.contains(&Service::Gateway) { tls::Tls::load(settings)? } else { None };
    tls.iter().for_each(|tls| jobs.spawn(tls.clone().keep_fresh()));

    let (mut platforms, mut others, mut outermost) = (Vec::new(), Vec::new(), None);
    for &service in here.iter().filter(|service| service.has_database()) {
        let platform = platform(settings, service, &peers, &jobs).await?;
        let router = services::start(&shared, &platform)
            .await
            .with_context(|| format!("cannot start {service}"))?;
        peers.link(service)?.attach(&router);
        if let Some(listener) = sandbox_listener.take_if(|_| service == Service::Sandbox) {
            others.push(Server::start(listener, router.clone(), None));
        }
        if here.len() == 1 {
            outermost = Some(links::expose(settings, service, router)?);
        }
        platforms.push(platform);
    }
    events::start(settings, &platforms)?;
    let outermost = outermost.map_or_else(|| services::gateway(settings, peers, &jobs), Ok)?;
    let outermost = Server::start(listener, outermost, tls);
    others.extend(gauges::serve(settings.observing.metrics_address, platforms, &jobs).await?);
    Ok(Running { outermost, others, jobs })
}

async fn platform(
    settings: &Settings,
    service: Service,
    peers: &Peers,
    jobs: &Jobs,
) -> anyhow::Result<Platform> {
    let db =
        databases::connect(&settings.database_url(service)?, settings.tuning.database_connections)
            .await?;
    sandbox::keep_databases_apart(settings, &databases::existing(&db).await?)?;
    schema::require_current(service, &db).await?;
    let redis = settings.redis()?;
    let caches = cache::Caches::new(redis.clone());
    if service.has_caches() {
        jobs.spawn(caches.clone().listen());
    }
    Ok(Platform {
        caches,
        outbox: Outbox::new(db.clone()),
        inbox: Inbox::new(db.clone(), service.subscriptions(), settings.tuning.event_first_retry),
        locks: settings.locking.locks(&redis, &db)?,
        public_url: settings.public_url.clone().context("set VITAE_PUBLIC_URL")?,
        sells: !settings.payment.methods().is_empty(),
        rate_limits: settings.rate_limits,
        peers: peers.clone(),
        jobs: jobs.clone(),
        service,
        db,
        redis,
    })
}
