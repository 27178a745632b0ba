//! How calls travel: to a router in this process, or over HTTP with the cluster's secret.

use std::collections::HashMap;

use anyhow::Context;
use axum::{Router, http::HeaderValue, middleware::from_fn_with_state};
use contracts::{Peers, Service};
use web::Link;

use crate::settings::Settings;

const MIN_SECRET_LENGTH: usize = 16;

pub fn to_peers(settings: &Settings, here: &[Service]) -> anyhow::Result<Peers> {
    let (tuning, mut links) = (&settings.tuning, HashMap::new());
    for &service in Service::ALL {
        let urls = settings.peer_urls(service);
        if here.contains(&service) {
            links.insert(service, Link::in_process(service.name(), tuning.call_tries));
        } else if !urls.is_empty() {
            links.insert(
                service,
                Link::http(
                    service.name(),
                    tuning.call_tries,
                    urls,
                    secret(settings)?,
                    tuning.connect_timeout,
                )?,
            );
        }
    }
    Ok(Peers::new(links, tuning.call_timeout))
}

/// For a service on a port of its own. The sandbox plays outside providers, who know no secret.
pub fn expose(settings: &Settings, service: Service, router: Router) -> anyhow::Result<Router> {
    if service == Service::Sandbox {
        return Ok(router);
    }
    Ok(router.layer(from_fn_with_state(secret(settings)?, web::internal::require_cluster_secret)))
}

pub fn secret(settings: &Settings) -> anyhow::Result<HeaderValue> {
    let secret =
        settings.cluster_secret.as_ref().filter(|secret| secret.len() >= MIN_SECRET_LENGTH);
    let mut value =
        (secret.and_then(|secret| HeaderValue::from_str(secret).ok())).with_context(|| {
            format!(
                "set VITAE_CLUSTER_SECRET to {MIN_SECRET_LENGTH} or more random letters and digits"
            )
        })?;
    value.set_sensitive(true);
    Ok(value)
}
