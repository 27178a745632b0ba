//! Typed calls to other services.

use std::{collections::HashMap, sync::Arc, time::Duration};

use axum::{
    body::Bytes,
    http::{Request, Response, StatusCode},
};
use resilience::{CallError, Outcome};
use serde::{Serialize, de::DeserializeOwned};
use transactions::tcc::Step;
use web::{Link, Policy, Problem};

use crate::Service;

/// An internal request: JSON, posted to `PATH`. Every one is idempotent, so any may be repeated.
pub trait Call: Serialize + DeserializeOwned + Sync {
    const SERVICE: Service;
    const PATH: &'static str;
    type Reply: Serialize + DeserializeOwned;
}

/// `call!(Wallet, "create", CreateWallet => ())`
macro_rules! call {
    ($service:ident, $path:literal, $request:ty => $reply:ty) => {
        impl $crate::Call for $request {
            const SERVICE: $crate::Service = $crate::Service::$service;
            const PATH: &'static str = concat!("/internal/", $path);
            type Reply = $reply;
        }
    };
}
pub(crate) use call;

#[derive(Clone)]
pub struct Peers {
    links: Arc<HashMap<Service, Link>>,
    timeout: Duration,
}

impl Peers {
    pub fn new(links: HashMap<Service, Link>, timeout: Duration) -> Self {
        Self { links: Arc::new(links), timeout }
    }

    /// For a call that is known to take long.
    #[must_use]
    pub fn waiting_up_to(&self, timeout: Duration) -> Self {
        Self { links: self.links.clone(), timeout }
    }

    pub fn link(&self, service: Service) -> anyhow::Result<&Link> {
        self.links
            .get(&service)
            .ok_or_else(|| anyhow::anyhow!("VITAE_PEERS has no address for {service}"))
    }

    pub async fn call<C: Call>(&self, call: &C) -> Outcome<C::Reply, Problem> {
        self.post(C::SERVICE, C::PATH, call).await
    }

    /// One try, for a caller that has its own schedule of retries or can do without the answer.
    pub async fn call_once<C: Call>(&self, call: &C) -> Outcome<C::Reply, Problem> {
        self.send(C::SERVICE, C::PATH, call, Policy::Failfast).await
    }

    pub(crate) async fn post<R: DeserializeOwned>(
        &self,
        service: Service,
        path: &str,
        body: &impl Serialize,
    ) -> Outcome<R, Problem> {
        self.send(service, path, body, Policy::Retry).await
    }

    pub(crate) async fn post_to_each<R: DeserializeOwned>(
        &self,
        service: Service,
        path: &str,
        body: &impl Serialize,
    ) -> anyhow::Result<Vec<(String, Option<R>)>> {
        let answers = self.link(service)?.broadcast(request(path, body)?, self.timeout).await?;
        Ok(answers
            .into_iter()
            .map(|(address, answer)| (address, outcome(service, path, answer).ok()))
            .collect())
    }

    async fn send<R: DeserializeOwned>(
        &self,
        service: Service,
        path: &str,
        body: &impl Serialize,
        policy: Policy,
    ) -> Outcome<R, Problem> {
        let exchange =
            async { self.link(service)?.send(request(path, body)?, policy, self.timeout).await };
        outcome(service, path, exchange.await)
    }
}

fn request(path: &str, body: &impl Serialize) -> anyhow::Result<Request<Bytes>> {
    Ok(Request::post(path).body(serde_json::to_vec(body)?.into())?)
}

fn outcome<R: DeserializeOwned>(
    service: Service,
    path: &str,
    answer: anyhow::Result<Response<Bytes>>,
) -> Outcome<R, Problem> {
    let unknown =
        |cause: anyhow::Error| CallError::unknown(cause.context(format!("{service} {path}")));
    let response = answer.map_err(unknown)?;
    let (status, body) = (response.status(), response.body());
    if status.is_success() {
        return serde_json::from_slice(body).map_err(|error| unknown(error.into()));
    }
    match Problem::parse(status, body) {
        Some(problem) if status.is_client_error() && status != StatusCode::TOO_MANY_REQUESTS => {
            Err(CallError::Refused(problem))
        }
        _ => Err(unknown(anyhow::anyhow!("answered {status}"))),
    }
}

/// Whether a TCC participant has work to do. A branch that went the other way is a refusal.
pub fn is_due(step: Step) -> Result<bool, Problem> {
    match step {
        Step::Apply => Ok(true),
        Step::Skip => Ok(false),
        Step::Conflict => {
            Err(Problem::conflict("already-decided", "That step was overtaken by its opposite."))
        }
    }
}
