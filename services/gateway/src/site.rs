//! What the gateway answers itself.

use std::time::Duration;

use axum::{
    body::Bytes,
    extract::State,
    http::{Request, StatusCode},
};
use contracts::{PaymentMethod, Service};
use futures_util::future::join_all;
use serde::Serialize;
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::App;

const PROBE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Serialize, ToSchema)]
pub struct Site {
    /// Payments and SMS go to stand-ins.
    pub sandbox: bool,
    /// Whether sign-up needs a code.
    pub sms_codes: bool,
    /// Empty where everything is free.
    pub payment_methods: Vec<PaymentMethod>,
    /// The country of phone numbers typed without `+`.
    pub default_region: String,
}

/// Get how this site is set up
#[utoipa::path(get, path = "/api/v1/site", tag = "site", responses((status = OK, description = "The set-up", body = Site)))]
pub async fn get_site(State(app): State<App>) -> Json<Site> {
    Json(app.site.clone())
}

/// Check that the gateway is running
#[utoipa::path(get, path = "/healthz", tag = "site", responses((status = OK, description = "It is", body = String)))]
pub async fn get_health() -> &'static str {
    "ok"
}

/// Check that every service reaches its database
#[utoipa::path(get, path = "/readyz", tag = "site", responses(
    (status = OK, description = "All do", body = String),
    (status = SERVICE_UNAVAILABLE, description = "`not-ready`, naming those that do not")))]
pub async fn get_readiness(State(app): State<App>) -> Result<&'static str, Problem> {
    let app = &app;
    let probes = app
        .services
        .iter()
        .map(|&service| async move { probe(app, service).await.err().map(|_| service.name()) });
    let failing: Vec<_> = join_all(probes).await.into_iter().flatten().collect();
    if failing.is_empty() {
        return Ok("ok");
    }
    Err(Problem::new(
        StatusCode::SERVICE_UNAVAILABLE,
        "not-ready",
        format!("Not ready: {}.", failing.join(", ")),
    ))
}

/// One instance that is ready is enough.
async fn probe(app: &App, service: Service) -> anyhow::Result<()> {
    let request = Request::get("/readyz").body(Bytes::new())?;
    let answers = app.peers.link(service)?.broadcast(request, PROBE_TIMEOUT).await?;
    anyhow::ensure!(
        answers
            .into_iter()
            .flat_map(|(_, answer)| answer)
            .any(|answer| answer.status().is_success())
    );
    Ok(())
}
