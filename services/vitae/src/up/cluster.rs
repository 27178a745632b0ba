//! One `vitae serve` process for each service.

use std::ffi::OsString;
use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Result;
use contracts::Service;
use futures_util::future::{join_all, try_join_all};
use servers::{Directory, Probe, Recipe, Server, files, free_port};
use tokio::net::TcpListener;
use url::Url;

use crate::settings::Settings;

type Variables = Vec<(String, OsString)>;

/// Starts every service and waits until all are ready. The gateway takes over the listener's
/// address; the others listen on loopback alone.
pub async fn start(
    directory: &Directory,
    settings: &Settings,
    mut variables: Variables,
    listener: TcpListener,
) -> Result<Vec<Server>> {
    let mut places = Vec::new();
    for service in settings.services() {
        let address = match service {
            Service::Gateway => listener.local_addr()?,
            _ => (Ipv4Addr::LOCALHOST, free_port()?).into(),
        };
        places.push((service, address));
    }
    variables.extend(chosen_here(directory, settings, &places)?);
    drop(listener);

    let starts = places.iter().map(async |&(service, address)| {
        Server::start(directory, recipe(directory, settings, service, address, &variables)?).await
    });
    try_join_all(starts).await
}

/// The gateway drains first, while the services that its requests need still answer.
pub async fn stop(services: Vec<Server>) {
    let is_gateway = |service: &Server| service.name() == Service::Gateway.name();
    let (gateways, others): (Vec<_>, Vec<_>) = services.into_iter().partition(is_gateway);
    for group in [gateways, others] {
        join_all(group.into_iter().map(Server::stop)).await;
    }
}

/// The settings that `up` filled in, which the services cannot work out for themselves.
fn chosen_here(
    directory: &Directory,
    settings: &Settings,
    places: &[(Service, SocketAddr)],
) -> Result<Variables> {
    let peers: Vec<_> = places
        .iter()
        .filter(|(service, _)| *service != Service::Gateway)
        .map(|(service, address)| format!("{}=http://{address}", service.name()))
        .collect();
    let secret = match &settings.cluster_secret {
        Some(given) => given.clone(),
        None => files::stored_secret(&directory.path().join("cluster.secret"))?,
    };
    let text = |url: &Option<Url>| url.as_ref().map(|url| url.as_str().into());
    let chosen: [(&str, Option<OsString>); 9] = [
        ("VITAE_DATA_DIR", Some(directory.path().into())),
        ("VITAE_PUBLIC_URL", text(&settings.public_url)),
        ("VITAE_POSTGRES_URL", text(&settings.postgres_url)),
        ("VITAE_REDIS_URL", text(&settings.redis_url)),
        ("VITAE_KAFKA_BROKERS", settings.kafka_brokers.as_ref().map(Into::into)),
        ("VITAE_KAFKA_USERNAME", settings.access.kafka_username.as_ref().map(Into::into)),
        ("VITAE_KAFKA_PASSWORD", settings.access.kafka_password.as_ref().map(Into::into)),
        ("VITAE_PEERS", Some(peers.join(",").into())),
        ("VITAE_CLUSTER_SECRET", Some(secret.into())),
    ];
    Ok(chosen.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect())
}

fn recipe(
    directory: &Directory,
    settings: &Settings,
    service: Service,
    address: SocketAddr,
    variables: &Variables,
) -> Result<Recipe> {
    let probe = if service == Service::Gateway && settings.tls_cert_file.is_some() {
        Probe::tls(super::reachable(address))
    } else {
        Probe::http(super::reachable(address), "/readyz")
    };
    let mut recipe = Recipe::new(directory, service.name(), std::env::current_exe()?)?
        .args(["serve", service.name()])
        .args(["--host", &address.ip().to_string(), "--port", &address.port().to_string()])
        .ready_when(probe);
    for (name, value) in variables {
        recipe = recipe.env(name, value);
    }
    // As in one process: a relative path in a setting means the same, and there is one log.
    recipe.folder = std::env::current_dir()?;
    recipe.log = None;
    Ok(recipe)
}
