//! A client that sends a request again, unchanged and by the other gateway, until it has an answer.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use reqwest::{Method, header::ETAG};
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::Tally;

/// Shorter than the gateway's, so that some requests are repeated while the first is still at work.
const TRY_LIMIT: Duration = Duration::from_secs(6);
const GIVE_UP_AFTER: Duration = Duration::from_secs(180);
const FIRST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub struct Client {
    http: reqwest::Client,
    gateways: [String; 2],
    pub retries: AtomicU64,
    pub tally: Mutex<Tally>,
}

pub struct Request {
    method: Method,
    path: String,
    headers: Vec<(&'static str, String)>,
    body: Option<Value>,
}

pub struct Answer {
    pub status: u16,
    pub json: Value,
    pub etag: String,
}

impl Request {
    pub fn get(path: impl Into<String>) -> Self {
        Self { method: Method::GET, path: path.into(), headers: Vec::new(), body: None }
    }

    pub fn post(path: impl Into<String>, body: Value) -> Self {
        Self { method: Method::POST, body: Some(body), ..Self::get(path) }
    }

    pub fn put(path: impl Into<String>, body: Value) -> Self {
        Self { method: Method::PUT, ..Self::post(path, body) }
    }

    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn signed(self, token: &str) -> Self {
        self.header("authorization", format!("Bearer {token}"))
    }

    pub fn with_new_key(self) -> Self {
        self.header("idempotency-key", format!("{:032x}", rand::random::<u128>()))
    }
}

impl Answer {
    pub fn text(&self, field: &str) -> Result<String> {
        Ok(self.json[field]
            .as_str()
            .with_context(|| format!("no {field} in {}", self.json))?
            .to_owned())
    }

    fn is_final(&self) -> bool {
        self.status < 500
            && self.status != 429
            && self.json["type"] != "/problems/request-in-progress"
    }
}

impl Client {
    pub fn new(gateways: [String; 2]) -> Result<Self> {
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
        Ok(Self { http, gateways, retries: 0.into(), tally: Mutex::default() })
    }

    pub fn count(&self, what: &'static str) {
        *self.tally.lock().entry(what).or_default() += 1;
    }

    /// Fails on a final answer with any status but these.
    pub async fn send(&self, request: Request, allowed: &[u16]) -> Result<Answer> {
        let (began, mut wait, mut gateway) =
            (Instant::now(), FIRST_WAIT, usize::from(rand::random::<bool>()));
        let asked = format!("{} {}", request.method, request.path);
        loop {
            let limit = TRY_LIMIT.max(began.elapsed());
            let failure = match self.try_once(&request, &self.gateways[gateway], limit).await {
                Ok(answer) if answer.is_final() => {
                    ensure!(
                        allowed.contains(&answer.status),
                        "{asked} was answered {} {}",
                        answer.status,
                        answer.json
                    );
                    return Ok(answer);
                }
                Ok(answer) => answer.json.to_string(),
                Err(error) => error.to_string(),
            };
            if began.elapsed() > GIVE_UP_AFTER {
                bail!("{asked} had no answer in {GIVE_UP_AFTER:?}; the last try gave {failure}");
            }
            self.retries.fetch_add(1, Relaxed);
            sleep(wait.mul_f32(rand::random_range(0.5..1.5))).await;
            (wait, gateway) = (LONGEST_WAIT.min(2 * wait), 1 - gateway);
        }
    }

    async fn try_once(
        &self,
        request: &Request,
        gateway: &str,
        limit: Duration,
    ) -> reqwest::Result<Answer> {
        let root = if request.path.starts_with("/sandbox/") { "" } else { "/api/v1" };
        let url = format!("{}{root}{}", gateway.trim_end_matches('/'), request.path);
        let built = self.http.request(request.method.clone(), url).timeout(limit);
        let built =
            request.headers.iter().fold(built, |built, (name, value)| built.header(*name, value));
        let response =
            request.body.iter().fold(built, |built, body| built.json(body)).send().await?;
        let etag = response
            .headers()
            .get(ETAG)
            .and_then(|etag| etag.to_str().ok())
            .unwrap_or_default()
            .to_owned();
        let status = response.status().as_u16();
        Ok(Answer {
            status,
            etag,
            json: serde_json::from_slice(&response.bytes().await?).unwrap_or_default(),
        })
    }
}
