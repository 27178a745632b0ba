//! The way to another service: its router in this process, or its instances over HTTP.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use anyhow::Context;
use axum::{
    Router,
    body::Bytes,
    extract::State,
    http::{HeaderName, HeaderValue, Request, Response},
    middleware::Next,
    response::IntoResponse,
};
use http_body_util::BodyExt;
use tower::ServiceExt;
use url::Url;

use crate::{Problem, request_id};

pub const CLUSTER_SECRET: HeaderName = HeaderName::from_static("x-vitae-cluster-secret");

#[derive(Clone)]
pub enum Link {
    /// Empty until the service has started.
    InProcess(Arc<OnceLock<Router>>),
    Http(Arc<Instances>),
}

pub struct Instances {
    client: reqwest::Client,
    urls: Vec<Url>,
    turn: AtomicUsize,
}

impl Link {
    pub fn http(
        urls: Vec<Url>,
        secret: HeaderValue,
        connect_timeout: Duration,
    ) -> anyhow::Result<Self> {
        anyhow::ensure!(!urls.is_empty(), "a link needs an address");
        let client = reqwest::Client::builder()
            .default_headers([(CLUSTER_SECRET, secret)].into_iter().collect())
            .connect_timeout(connect_timeout)
            .redirect(reqwest::redirect::Policy::none())
            .no_proxy()
            .tls_certs_only([])
            .build()?;
        Ok(Self::Http(Arc::new(Instances { client, urls, turn: AtomicUsize::new(0) })))
    }

    /// An error means that the outcome is unknown.
    pub async fn send(
        &self,
        mut request: Request<Bytes>,
        timeout: Duration,
    ) -> anyhow::Result<Response<Bytes>> {
        request
            .headers_mut()
            .insert(request_id::HEADER, request_id::current().to_string().try_into()?);
        let exchange = async {
            match self {
                Self::InProcess(router) => {
                    call_router(router.get().context("still starting")?.clone(), request).await
                }
                Self::Http(instances) => instances.call(request).await,
            }
        };
        tokio::time::timeout(timeout, exchange)
            .await
            .with_context(|| format!("no answer in {timeout:?}"))?
    }
}

async fn call_router(router: Router, request: Request<Bytes>) -> anyhow::Result<Response<Bytes>> {
    let (head, body) = router.oneshot(request.map(axum::body::Body::from)).await?.into_parts();
    Ok(Response::from_parts(head, body.collect().await?.to_bytes()))
}

impl Instances {
    async fn call(&self, request: Request<Bytes>) -> anyhow::Result<Response<Bytes>> {
        let (head, body) = request.into_parts();
        let mut url =
            self.urls[self.turn.fetch_add(1, Ordering::Relaxed) % self.urls.len()].clone();
        url.set_path(head.uri.path());
        url.set_query(head.uri.query());
        // URL parsing resolves `..` and `\`, which could turn a public path into an internal one.
        if url.path().split('/').count() != head.uri.path().split('/').count()
            || url.path().ends_with('/')
        {
            let (head, body) = Problem::not_found("route").into_response().into_parts();
            return Ok(Response::from_parts(head, body.collect().await?.to_bytes()));
        }
        let sent =
            self.client.request(head.method, url).headers(head.headers).body(body).send().await;
        // A query string can hold a phone number, so the URL stays out of errors.
        let (head, body) = Response::from(sent.map_err(reqwest::Error::without_url)?).into_parts();
        Ok(Response::from_parts(head, body.collect().await?.to_bytes()))
    }
}

/// Middleware for a service with a port of its own: it believes what the gateway says of the
/// caller, so no one else may call more than its probes.
pub async fn require_cluster_secret(
    State(secret): State<HeaderValue>,
    request: axum::extract::Request,
    next: Next,
) -> Result<axum::response::Response, Problem> {
    if ["/healthz", "/readyz"].contains(&request.uri().path()) {
        return Ok(next.run(request).await);
    }
    let given =
        request.headers().get(CLUSTER_SECRET).map(HeaderValue::as_bytes).unwrap_or_default();
    aws_lc_rs::constant_time::verify_slices_are_equal(given, secret.as_bytes())
        .map_err(|_| Problem::unavailable("a caller did not have the cluster secret"))?;
    Ok(next.run(request).await)
}

/// A client for an outside service. A stand-in on plain HTTP needs neither the machine's proxy nor
/// its root certificates.
pub fn provider_client(base_url: &Url) -> reqwest::ClientBuilder {
    let builder = reqwest::Client::builder()
        .connect_timeout(Duration::from_secs(2))
        .timeout(Duration::from_secs(5));
    if base_url.scheme() == "http" { builder.no_proxy().tls_certs_only([]) } else { builder }
}
