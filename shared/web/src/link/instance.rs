//! One running copy of a service, and what its caller knows of its health.

use std::{sync::OnceLock, time::Duration};

use axum::{
    Router,
    body::{Body, Bytes},
    http::{Request, Response, Uri, header::CONNECTION},
    response::IntoResponse,
};
use http_body_util::BodyExt;
use parking_lot::Mutex;
use tokio::{sync::watch, time::Instant};
use tower::ServiceExt;
use url::Url;

use crate::{Problem, UnderWay};

pub const CHECK_EVERY: Duration = Duration::from_secs(1);
const CHECK_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum Miss {
    #[error("not reached")]
    NotSent(#[source] reqwest::Error),
    #[error("no answer")]
    Broken(#[source] anyhow::Error),
    #[error("no answer in {0:?}")]
    TimedOut(Duration),
    #[error("no answer, to this or to its health check")]
    Unhealthy,
    #[error("the request's deadline has passed")]
    TooLate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Health {
    Up,
    /// It may still finish what it has taken.
    NotReady,
    Silent,
}

enum Way {
    /// Empty until the service has started.
    InProcess(OnceLock<Router>),
    Http(Url, reqwest::Client),
}

pub struct Instance {
    way: Way,
    pub health: watch::Sender<Health>,
    calls_under_way: UnderWay,
    served_at: Mutex<Instant>,
}

impl Instance {
    pub fn in_process() -> Self {
        Self::new(Way::InProcess(OnceLock::new()))
    }

    pub fn at(url: Url, client: reqwest::Client) -> Self {
        Self::new(Way::Http(url, client))
    }

    fn new(way: Way) -> Self {
        let (health, served_at) = (watch::Sender::new(Health::Up), Mutex::new(Instant::now()));
        Self { way, health, calls_under_way: UnderWay::default(), served_at }
    }

    pub fn attach(&self, router: &Router) {
        if let Way::InProcess(slot) = &self.way {
            slot.get_or_init(|| router.clone());
        }
    }

    pub fn address(&self) -> String {
        match &self.way {
            Way::InProcess(_) => "local".to_owned(),
            Way::Http(url, _) => url.authority().to_owned(),
        }
    }

    pub fn is_up(&self) -> bool {
        *self.health.borrow() == Health::Up
    }

    pub fn load(&self) -> usize {
        self.calls_under_way.count()
    }

    pub async fn call(
        &self,
        request: Request<Bytes>,
        timeout: Duration,
    ) -> Result<Response<Bytes>, Miss> {
        let _counted = self.calls_under_way.enter();
        let outcome = self.exchange(request, timeout).await;
        match &outcome {
            // That is how a service says that it is about to stop.
            Ok(answer) if answer.headers().get(CONNECTION).is_some_and(|it| it == "close") => {
                self.health.send_replace(Health::NotReady);
            }
            Ok(answer) if !answer.status().is_server_error() => {
                *self.served_at.lock() = Instant::now()
            }
            Err(Miss::NotSent(_) | Miss::Broken(_)) => {
                self.health.send_replace(Health::NotReady);
            }
            _ => {}
        }
        outcome
    }

    /// One that has just served a call need not be asked.
    pub async fn check(&self) {
        if self.is_up() && self.served_at.lock().elapsed() < CHECK_EVERY {
            return;
        }
        let mut request = Request::new(Bytes::new());
        *request.uri_mut() = Uri::from_static("/readyz");
        self.health.send_replace(match self.exchange(request, CHECK_TIMEOUT).await {
            Ok(answer) if answer.status().is_success() => Health::Up,
            Err(Miss::TimedOut(_)) if self.served_at.lock().elapsed() >= CHECK_TIMEOUT => {
                Health::Silent
            }
            _ => Health::NotReady,
        });
    }

    async fn exchange(
        &self,
        request: Request<Bytes>,
        timeout: Duration,
    ) -> Result<Response<Bytes>, Miss> {
        let exchange = async {
            let response = match &self.way {
                Way::InProcess(router) => {
                    let router = router
                        .get()
                        .ok_or_else(|| Miss::Broken(anyhow::anyhow!("still starting")))?;
                    router.clone().oneshot(request.map(Body::from)).await.into_response()
                }
                Way::Http(url, client) => over_http(client, url.clone(), request).await?,
            };
            let (head, body) = response.into_parts();
            let body = body.collect().await.map_err(|error| Miss::Broken(error.into()))?;
            Ok(Response::from_parts(head, body.to_bytes()))
        };
        tokio::time::timeout(timeout, exchange).await.unwrap_or(Err(Miss::TimedOut(timeout)))
    }
}

async fn over_http(
    client: &reqwest::Client,
    mut url: Url,
    request: Request<Bytes>,
) -> Result<Response<Body>, Miss> {
    let (head, body) = request.into_parts();
    url.set_path(head.uri.path());
    url.set_query(head.uri.query());
    // URL parsing resolves `..` and `\`, which could turn a public path into an internal one.
    if url.path().split('/').count() != head.uri.path().split('/').count()
        || url.path().ends_with('/')
    {
        return Ok(Problem::not_found("route").into_response());
    }
    let sent = client.request(head.method, url).headers(head.headers).body(body).send().await;
    // A query string can hold a phone number, so the URL stays out of errors.
    match sent.map_err(reqwest::Error::without_url) {
        Ok(response) => Ok(Response::from(response).map(Body::new)),
        Err(error) if error.is_connect() => Err(Miss::NotSent(error)),
        Err(error) => Err(Miss::Broken(error.into())),
    }
}
