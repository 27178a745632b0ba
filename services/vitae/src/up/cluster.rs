//! `vitae serve` processes: so many of each service.

use std::ffi::OsString;
use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroU8;

use anyhow::{Context, Result};
use contracts::Service;
use futures_util::future::{join_all, try_join_all};
use servers::{Directory, Probe, Recipe, Server, files, free_port};
use tokio::net::TcpListener;
use url::Url;

use crate::settings::Settings;

type Variables = Vec<(String, OsString)>;

pub struct Instance {
    service: Service,
    /// `order`, `order-2`, …
    pub name: String,
    address: SocketAddr,
    pub metrics: SocketAddr,
}

/// The gateways share the listener's address; the others listen on loopback alone.
pub fn plan(
    settings: &Settings,
    replicas: NonZeroU8,
    listener: &TcpListener,
) -> Result<Vec<Instance>> {
    let loopback = || anyhow::Ok(SocketAddr::from((Ipv4Addr::LOCALHOST, free_port()?)));
    let mut instances = Vec::new();
    for service in settings.services() {
        // A provider has one address.
        for number in 1..=if service == Service::Sandbox { 1 } else { replicas.get() } {
            let name =
                if number == 1 { service.to_string() } else { format!("{service}-{number}") };
            let address =
                if service == Service::Gateway { listener.local_addr()? } else { loopback()? };
            let metrics = match settings.observing.metrics_address.filter(|first| first.port() != 0)
            {
                Some(first) => {
                    let port = u16::try_from(usize::from(first.port()) + instances.len());
                    SocketAddr::new(
                        first.ip(),
                        port.context("too few ports follow --metrics-address")?,
                    )
                }
                None => loopback()?,
            };
            instances.push(Instance { service, name, address, metrics });
        }
    }
    Ok(instances)
}

/// Starts every instance and waits until all are ready, the gateways last.
pub async fn start(
    directory: &Directory,
    settings: &Settings,
    mut variables: Variables,
    instances: &[Instance],
    listener: TcpListener,
) -> Result<Vec<Server>> {
    variables.extend(chosen_here(directory, settings, instances)?);
    let start =
        async |instance| Server::start(directory, recipe(directory, instance, &variables)?).await;
    let (gateways, others): (Vec<_>, Vec<_>) =
        instances.iter().partition(|it| it.service == Service::Gateway);
    let mut started = try_join_all(others.into_iter().map(&start)).await?;
    drop(listener);
    started.extend(try_join_all(gateways.into_iter().map(&start)).await?);
    Ok(started)
}

/// The gateways drain first, while the services that their requests need still answer.
pub async fn stop(services: Vec<Server>) {
    let is_gateway = |service: &Server| service.name().starts_with(Service::Gateway.name());
    let (gateways, others): (Vec<_>, Vec<_>) = services.into_iter().partition(is_gateway);
    for group in [gateways, others] {
        join_all(group.into_iter().map(Server::stop)).await;
    }
}

/// The settings that `up` filled in, which the services cannot work out for themselves.
fn chosen_here(
    directory: &Directory,
    settings: &Settings,
    instances: &[Instance],
) -> Result<Variables> {
    let peers: Vec<_> = instances
        .iter()
        .filter(|instance| instance.service != Service::Gateway)
        .map(|Instance { service, address, .. }| format!("{service}=http://{address}"))
        .collect();
    let secret = match &settings.cluster_secret {
        Some(given) => given.clone(),
        None => files::stored_secret(&directory.path().join("cluster.secret"))?,
    };
    let has_replicas = instances.len() > settings.services().len();
    let text = |url: &Option<Url>| url.as_ref().map(|url| url.as_str().into());
    let chosen: [(&str, Option<OsString>); 11] = [
        ("VITAE_DATA_DIR", Some(directory.path().into())),
        ("VITAE_PUBLIC_URL", text(&settings.public_url)),
        ("VITAE_POSTGRES_URL", text(&settings.postgres_url)),
        ("VITAE_REDIS_URL", text(&settings.redis_url)),
        ("VITAE_KAFKA_BROKERS", settings.kafka_brokers.as_ref().map(Into::into)),
        ("VITAE_KAFKA_USERNAME", settings.access.kafka_username.as_ref().map(Into::into)),
        ("VITAE_KAFKA_PASSWORD", settings.access.kafka_password.as_ref().map(Into::into)),
        ("VITAE_PEERS", Some(peers.join(",").into())),
        ("VITAE_CLUSTER_SECRET", Some(secret.into())),
        ("VITAE_SHARE_PORT", has_replicas.then(|| "true".into())),
        // Callers would have nowhere else to go.
        (
            "VITAE_STOP_NOTICE",
            (!has_replicas && settings.tuning.stop_notice.is_none()).then(|| "0s".into()),
        ),
    ];
    Ok(chosen.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect())
}

fn recipe(directory: &Directory, instance: &Instance, variables: &Variables) -> Result<Recipe> {
    let Instance { service, name, address, metrics } = instance;
    let mut recipe = Recipe::new(directory, name, std::env::current_exe()?)?
        .args(["serve", service.name()])
        .args(["--host", &address.ip().to_string(), "--port", &address.port().to_string()])
        .args(["--metrics-address", &metrics.to_string()])
        .ready_when(Probe::http(super::reachable(*metrics), "/readyz"));
    for (name, value) in variables {
        recipe = recipe.env(name, value);
    }
    // As in one process: a relative path in a setting means the same, and there is one log.
    recipe.folder = std::env::current_dir()?;
    recipe.log = None;
    Ok(recipe)
}
