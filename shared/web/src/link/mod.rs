//! The way to another service: its router in this process, or its instances over HTTP.

mod instance;
mod instances;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    body::Bytes,
    http::{HeaderValue, Request, Response, StatusCode},
};
use futures_util::{
    FutureExt,
    future::{join_all, select_ok},
};
use instance::{Instance, Miss};
use instances::Instances;
use resilience::{Breaker, RetryBudget, backoff, terms};
use url::Url;

use crate::{internal, request_id};

const FIRST_WAIT: Duration = Duration::from_millis(50);
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// What to do when a try fails. Under each, a request that reached no one goes to another instance.
#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    /// For a write that cannot be repeated, or a caller with its own schedule of retries.
    Failfast,
    /// With no answer, it is sent again at once, to another instance if there is one.
    Failover,
    /// As failover, and also after a 5xx or 429, with backoff. The callee then retries nothing.
    Retry,
    /// For a cheap read: after this long a second instance is asked too, and the first answer wins.
    Forking(Duration),
}

#[derive(Clone)]
pub struct Link(Arc<Shared>);

struct Shared {
    name: &'static str,
    instances: Instances,
    tries: usize,
    budget: RetryBudget,
    breaker: Breaker,
}

impl Link {
    /// Calls fail until [`Self::attach`].
    pub fn in_process(name: &'static str, tries: usize) -> Self {
        Self::new(name, vec![Instance::in_process()], tries)
    }

    pub fn http(
        name: &'static str,
        tries: usize,
        urls: Vec<Url>,
        secret: HeaderValue,
        connect_timeout: Duration,
    ) -> anyhow::Result<Self> {
        anyhow::ensure!(!urls.is_empty(), "a link needs an address");
        let client = reqwest::Client::builder()
            .default_headers([(internal::CLUSTER_SECRET, secret)].into_iter().collect())
            .connect_timeout(connect_timeout)
            .redirect(reqwest::redirect::Policy::none())
            .no_proxy()
            .tls_certs_only([])
            .build()?;
        let instances = urls.into_iter().map(|url| Instance::at(url, client.clone()));
        Ok(Self::new(name, instances.collect(), tries))
    }

    fn new(name: &'static str, instances: Vec<Instance>, tries: usize) -> Self {
        let (instances, budget) = (Instances::new(instances), RetryBudget::default());
        Self(Arc::new(Shared { name, instances, tries, budget, breaker: Breaker::new(name) }))
    }

    pub fn attach(&self, router: &Router) {
        self.0.instances.all().for_each(|instance| instance.attach(router));
    }

    /// `timeout` is for each try. An error means that the outcome is unknown.
    pub async fn send(
        &self,
        request: Request<Bytes>,
        policy: Policy,
        timeout: Duration,
    ) -> anyhow::Result<Response<Bytes>> {
        self.0.budget.note_call();
        let request = introduced(request, policy)?;
        if let Policy::Forking(after) = policy
            && self.0.instances.all().count() > 1
        {
            return self.fork(&request, after, timeout).await;
        }
        let (mut at_once, mut later) =
            (backoff::immediate().take(1), backoff::jittered(FIRST_WAIT, LONGEST_WAIT));
        let (mut tries_left, mut last) = (self.0.tries, None);
        loop {
            self.0.breaker.admit()?;
            let instance = self.0.instances.pick(last);
            let outcome = self.try_at(instance, &request, policy, timeout).await;
            (tries_left, last) = (tries_left.saturating_sub(1), Some(instance));
            let may_retry = || !terms::caller_retries() && self.0.budget.allows_retry();
            let wait = match &outcome {
                _ if tries_left == 0 || terms::time_left(timeout).is_zero() => None,
                Err(Miss::NotSent(_)) if self.0.instances.has_other_up(instance) => {
                    Some(Duration::ZERO)
                }
                Err(_) if policy != Policy::Failfast && may_retry() => {
                    at_once.next().or_else(|| later.next())
                }
                Ok(answer)
                    if policy == Policy::Retry && may_pass(answer.status()) && may_retry() =>
                {
                    later.next()
                }
                _ => None,
            };
            let Some(wait) = wait else { return Ok(outcome?) };
            tokio::time::sleep(terms::time_left(wait)).await;
        }
    }

    /// Sends it once to every instance, up or not, and gives each one's address and outcome.
    pub async fn broadcast(
        &self,
        request: Request<Bytes>,
        timeout: Duration,
    ) -> anyhow::Result<Vec<(String, anyhow::Result<Response<Bytes>>)>> {
        let request = &introduced(request, Policy::Failfast)?;
        let sends = self.0.instances.all().map(|instance| async move {
            let outcome = self.try_at(instance, request, Policy::Failfast, timeout).await;
            (instance.address(), outcome.map_err(Into::into))
        });
        Ok(join_all(sends).await)
    }

    async fn fork(
        &self,
        request: &Request<Bytes>,
        after: Duration,
        timeout: Duration,
    ) -> anyhow::Result<Response<Bytes>> {
        self.0.breaker.admit()?;
        let chosen = self.0.instances.pick(None);
        let mut first = self.try_at(chosen, request, Policy::Failfast, timeout).boxed();
        let second =
            || self.try_at(self.0.instances.pick(Some(chosen)), request, Policy::Failfast, timeout);
        Ok(match tokio::time::timeout(after, &mut first).await {
            Ok(Ok(answer)) => answer,
            Ok(Err(_)) => second().await?,
            Err(_) if self.0.budget.allows_retry() => select_ok([first, second().boxed()]).await?.0,
            Err(_) => first.await?,
        })
    }

    async fn try_at(
        &self,
        instance: &Instance,
        request: &Request<Bytes>,
        policy: Policy,
        timeout: Duration,
    ) -> Result<Response<Bytes>, Miss> {
        let timeout = terms::time_left(timeout);
        if timeout.is_zero() {
            return Err(Miss::TooLate);
        }
        let mut request = request.clone();
        request.headers_mut().insert(internal::TIME_LEFT_MS, (timeout.as_millis() as u64).into());
        let outcome = tokio::select! {
            outcome = instance.call(request, timeout) => outcome,
            () = self.0.instances.replaceable(instance), if policy != Policy::Failfast => Err(Miss::Unhealthy),
        };
        match &outcome {
            Ok(_) => self.0.breaker.note_answer(),
            Err(Miss::NotSent(error)) if !error.is_timeout() => {}
            Err(_) => self.0.breaker.note_silence(),
        }
        let ended = if outcome.is_ok() { "answered" } else { "unanswered" };
        metrics::counter!("vitae_calls_total", "to" => self.0.name, "outcome" => ended)
            .increment(1);
        outcome
    }
}

fn may_pass(status: StatusCode) -> bool {
    status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS
}

/// With what the callee needs to know of the request that it is part of.
fn introduced(mut request: Request<Bytes>, policy: Policy) -> anyhow::Result<Request<Bytes>> {
    let headers = request.headers_mut();
    headers.insert(request_id::HEADER, request_id::current().to_string().try_into()?);
    headers.remove(telemetry::TRACEPARENT);
    if let Some(place) = telemetry::current_place() {
        headers.insert(telemetry::TRACEPARENT, place.try_into()?);
    }
    if policy == Policy::Retry || terms::caller_retries() {
        headers.insert(internal::CALLER_RETRIES, HeaderValue::from_static("true"));
    }
    Ok(request)
}
