//! A client of Stripe's API v1, for hosted Checkout.

mod refunds;
mod sessions;
mod statement;
mod webhook;

use aws_lc_rs::hmac;
use contracts::settings::all_or_none;
use reqwest::{RequestBuilder, StatusCode, header::HeaderMap};
use resilience::CallError;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use url::Url;
use web::{PROVIDER_TIMEOUT, ProviderClient};

use crate::{
    Settings,
    provider::{Outcome, Refusal},
};

const API_VERSION: &str = "2026-12-16.endive";
const MAX_PAGES: usize = 1000;

type Form<'a> = &'a [(&'a str, &'a str)];

pub struct Stripe {
    http: ProviderClient,
    base_url: Url,
    secret_key: SecretString,
    webhook_key: hmac::Key,
    live: bool,
}

/// What Vitae writes on its objects. The account may hold others, which are none of its business.
#[derive(Default, Deserialize)]
struct Metadata {
    vitae_payment_no: Option<String>,
    vitae_refund_no: Option<String>,
}

impl Stripe {
    pub fn new(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let Some([secret_key, webhook_secret]) = all_or_none("Stripe", settings.stripe())? else {
            return Ok(None);
        };
        anyhow::ensure!(
            secret_key.starts_with("sk_") || secret_key.starts_with("rk_"),
            "VITAE_STRIPE_SECRET_KEY must begin with sk_ or rk_"
        );
        anyhow::ensure!(
            webhook_secret.starts_with("whsec_"),
            "VITAE_STRIPE_WEBHOOK_SECRET must begin with whsec_"
        );
        Ok(Some(Self {
            http: ProviderClient::new("stripe", &settings.stripe_base_url)?,
            base_url: settings.stripe_base_url.clone(),
            secret_key: secret_key.into(),
            webhook_key: hmac::Key::new(hmac::HMAC_SHA256, webhook_secret.as_bytes()),
            live: secret_key.contains("_live_"),
        }))
    }

    async fn get<T: DeserializeOwned>(&self, path: &str, query: Form<'_>) -> Outcome<T> {
        self.send(self.http.get(self.url(path)).query(query)).await
    }

    async fn post<T: DeserializeOwned>(&self, path: &str, key: &str, form: Form<'_>) -> Outcome<T> {
        self.send(self.http.post(self.url(path)).header("Idempotency-Key", key).form(form)).await
    }

    /// Every page of a list.
    async fn list<T: DeserializeOwned>(&self, path: &str, filter: Form<'_>) -> Outcome<Vec<T>> {
        #[derive(Deserialize)]
        struct Page {
            data: Vec<Value>,
            has_more: bool,
        }
        let mut objects: Vec<Value> = Vec::new();
        for _ in 0..MAX_PAGES {
            let mut query = [filter, &[("limit", "100")]].concat();
            query.extend(
                objects
                    .last()
                    .and_then(|last| last["id"].as_str())
                    .map(|id| ("starting_after", id)),
            );
            let page: Page = self.get(path, &query).await?;
            objects.extend(page.data);
            if !page.has_more {
                return serde_json::from_value(objects.into()).map_err(CallError::unknown);
            }
        }
        Err(CallError::unknown(format!("{path} has more than {MAX_PAGES} pages")))
    }

    fn url(&self, path: &str) -> Url {
        let mut url = self.base_url.clone();
        url.set_path(path);
        url
    }

    async fn send<T: DeserializeOwned>(&self, request: RequestBuilder) -> Outcome<T> {
        let request = request
            .bearer_auth(self.secret_key.expose_secret())
            .header("Stripe-Version", API_VERSION);
        let (head, body) = self
            .http
            .send(request, PROVIDER_TIMEOUT)
            .await
            .map_err(CallError::unknown)?
            .into_parts();
        if !head.status.is_success() {
            return Err(failure(head.status, &head.headers, &body));
        }
        serde_json::from_slice(&body).map_err(CallError::unknown)
    }
}

fn failure(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> CallError<Refusal> {
    let answer: Value = serde_json::from_slice(body).unwrap_or_default();
    let field = |name: &str| answer["error"][name].as_str();
    let code = field("code").or(field("type")).unwrap_or_default().to_owned();
    let message = field("message").unwrap_or_default().to_owned();
    let is_true = |name: &str| headers.get(name).is_some_and(|value| value == "true");

    // Stripe replays a 500 for as long as it keeps the key, so only a new key can get further.
    if status.is_server_error() && is_true("idempotent-replayed") {
        return CallError::Refused(Refusal { code, message, passing: true });
    }
    let busy = matches!(status, StatusCode::CONFLICT | StatusCode::TOO_MANY_REQUESTS);
    if busy || is_true("stripe-should-retry") || !status.is_client_error() || code.is_empty() {
        return CallError::unknown(format!("Stripe answered {status} {code}: {message}"));
    }
    CallError::Refused(Refusal { passing: code == "balance_insufficient", code, message })
}

/// For a call that Stripe itself cannot do twice. A fixed key would only replay an old error.
fn fresh_key() -> String {
    uuid::Uuid::new_v4().to_string()
}
