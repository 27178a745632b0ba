//! The way to an outside service: within the request's deadline, and behind a breaker.

use std::{ops::Deref, time::Duration};

use axum::{body::Bytes, http::Response};
use http_body_util::BodyExt;
use reqwest::RequestBuilder;
use resilience::{Breaker, terms};
use url::Url;

pub const PROVIDER_TIMEOUT: Duration = Duration::from_secs(5);

/// Build a request as with any client, and give it to [`Self::send`].
pub struct ProviderClient {
    name: &'static str,
    client: reqwest::Client,
    breaker: Breaker,
}

impl ProviderClient {
    pub fn new(name: &'static str, base_url: &Url) -> reqwest::Result<Self> {
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("vitae/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(Duration::from_secs(2))
            .redirect(reqwest::redirect::Policy::none());
        // A stand-in on plain HTTP needs neither the machine's proxy nor its root certificates.
        if base_url.scheme() == "http" {
            builder = builder.no_proxy().tls_certs_only([]);
        }
        Ok(Self { name, client: builder.build()?, breaker: Breaker::new(name) })
    }

    /// An error means that the outcome is unknown.
    pub async fn send(
        &self,
        request: RequestBuilder,
        timeout: Duration,
    ) -> anyhow::Result<Response<Bytes>> {
        let timeout = terms::time_left(timeout);
        anyhow::ensure!(!timeout.is_zero(), "the request's deadline has passed");
        self.breaker.admit()?;
        let exchange = async {
            let (head, body) = Response::from(request.timeout(timeout).send().await?).into_parts();
            reqwest::Result::Ok(Response::from_parts(head, body.collect().await?.to_bytes()))
        };
        let outcome = exchange.await;
        match &outcome {
            Ok(_) => self.breaker.note_answer(),
            Err(error) if error.is_timeout() => self.breaker.note_silence(),
            Err(_) => {}
        }
        let ended = if outcome.is_ok() { "answered" } else { "unanswered" };
        metrics::counter!("vitae_calls_total", "to" => self.name, "outcome" => ended).increment(1);
        // The URL can hold a phone number.
        Ok(outcome.map_err(reqwest::Error::without_url)?)
    }
}

impl Deref for ProviderClient {
    type Target = reqwest::Client;

    fn deref(&self) -> &reqwest::Client {
        &self.client
    }
}
