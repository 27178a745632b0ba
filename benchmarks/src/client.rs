//! A light client of the API, for where k6 would take the cores from the server.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::{StreamExt, TryStreamExt, stream};
use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    site: String,
    token: Option<String>,
}

pub struct Account {
    pub client: Client,
    /// The body that signs it in.
    pub credentials: Value,
}

pub fn fresh_key() -> String {
    format!("{:032x}", rand::random::<u128>())
}

pub fn text(answer: &Value, field: &str) -> Result<String> {
    Ok(answer[field].as_str().with_context(|| format!("no {field} in {answer}"))?.to_owned())
}

pub async fn send(request: RequestBuilder) -> Result<Response> {
    let answer = request.send().await?;
    if !answer.status().is_success() {
        bail!(
            "{} from {}: {}",
            answer.status(),
            answer.url().path().to_owned(),
            answer.text().await?
        );
    }
    Ok(answer)
}

pub async fn read(request: RequestBuilder) -> Result<Value> {
    Ok(send(request).await?.json().await?)
}

impl Client {
    pub fn new(site: &str) -> Result<Self> {
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
        Ok(Self { http, site: site.trim_end_matches('/').to_owned(), token: None })
    }

    /// A path that starts with no slash is under `/api/v1`.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let prefix = if path.starts_with('/') { "" } else { "/api/v1/" };
        let request = self.http.request(method, format!("{}{prefix}{path}", self.site));
        self.token.iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.request(Method::GET, path)
    }

    pub fn post(&self, path: &str) -> RequestBuilder {
        self.request(Method::POST, path)
    }

    pub async fn sign_up(&self) -> Result<Account> {
        let (phone, password) =
            (format!("+86137{:08}", rand::random_range(0..100_000_000)), fresh_key());
        let ask = json!({"phone": phone, "purpose": "register"});
        send(self.post("auth/sms-codes").json(&ask)).await?;
        let inbox = async || {
            let messages = read(self.get("/sandbox/sms").query(&[("phone", &phone)])).await?;
            Ok(text(&messages["items"][0], "code").ok())
        };
        let code = until("the SMS", Duration::from_millis(10), inbox).await?;
        let form = json!({"phone": phone, "password": password, "code": code});
        let token = text(&read(self.post("auth/register").json(&form)).await?, "access_token")?;
        let client = Self { token: Some(token), ..self.clone() };
        Ok(Account { client, credentials: json!({"phone": phone, "password": password}) })
    }

    pub async fn sign_up_many(&self, count: usize) -> Result<Vec<Account>> {
        println!("Seeding {count} accounts");
        stream::iter(0..count).map(|_| self.sign_up()).buffer_unordered(8).try_collect().await
    }
}

/// Looks after each `pause`, for a minute at most.
pub async fn until<T>(
    what: &str,
    pause: Duration,
    look: impl AsyncFn() -> Result<Option<T>>,
) -> Result<T> {
    let looking = async {
        loop {
            tokio::time::sleep(pause).await;
            if let Some(found) = look().await? {
                return Ok(found);
            }
        }
    };
    let found = tokio::time::timeout(Duration::from_secs(60), looking).await;
    found.with_context(|| format!("waited a minute for {what}"))?
}
