//! A client of WeChat Pay API v3, for a direct merchant in public-key mode.

mod bill;
mod keys;
mod notification;
mod refunds;
mod transactions;

use std::time::Duration;

use axum::body::Bytes;
use chrono::{FixedOffset, Utc};
use contracts::settings::all_or_none;
use keys::Keys;
use reqwest::{Method, StatusCode, header::HeaderMap};
use resilience::CallError;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use url::{Position, Url};
use web::{PROVIDER_TIMEOUT, ProviderClient};

use crate::{
    Settings,
    provider::{Outcome, Refusal},
};

const BEIJING: FixedOffset = FixedOffset::east_opt(8 * 3600).expect("eight hours is an offset");

pub struct Wechat {
    http: ProviderClient,
    base_url: Url,
    notify_url: Url,
    mchid: String,
    appid: String,
    merchant_serial: String,
    public_key_id: String,
    keys: Keys,
    pub h5: bool,
}

impl Wechat {
    pub fn new(settings: &Settings, public_url: &Url) -> anyhow::Result<Option<Self>> {
        let Some([mchid, appid, api_v3_key, serial, private_key, public_key_id, public_key]) =
            all_or_none("WeChat Pay", settings.wechat())?
        else {
            return Ok(None);
        };
        let base_url = settings.wechat_base_url.clone();
        anyhow::ensure!(
            base_url.scheme() == "http" || public_url.scheme() == "https",
            "WeChat Pay notifies HTTPS addresses only, but VITAE_PUBLIC_URL is {public_url}"
        );
        let others = &settings.wechat_other_keys;
        Ok(Some(Self {
            http: ProviderClient::new("wechat", &base_url)?,
            base_url,
            notify_url: public_url.join("/api/v1/payment-callbacks/wechat")?,
            mchid: mchid.to_owned(),
            appid: appid.to_owned(),
            merchant_serial: serial.to_owned(),
            public_key_id: public_key_id.to_owned(),
            keys: Keys::new(private_key, api_v3_key, (public_key_id, public_key), others)?,
            h5: settings.wechat_h5,
        }))
    }

    async fn get<T: DeserializeOwned>(&self, target: &str) -> Outcome<T> {
        self.call(Method::GET, target, String::new()).await
    }

    async fn post<T: DeserializeOwned>(&self, target: &str, body: Value) -> Outcome<T> {
        self.call(Method::POST, target, body.to_string()).await
    }

    /// An answer that fails its signature says nothing: the work may still have been done.
    async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        target: &str,
        body: String,
    ) -> Outcome<T> {
        let url = self.base_url.join(target).map_err(CallError::unknown)?;
        let (headers, answer) = self.send(method, url, body, PROVIDER_TIMEOUT).await?;
        self.keys.verify(&headers, &answer, Utc::now()).map_err(CallError::unknown)?;
        serde_json::from_slice(if answer.is_empty() { b"null" } else { &answer })
            .map_err(CallError::unknown)
    }

    async fn send(
        &self,
        method: Method,
        url: Url,
        body: String,
        timeout: Duration,
    ) -> Outcome<(HeaderMap, Bytes)> {
        let exchange = async {
            let authorization = self.authorization(&method, &url, &body)?;
            let request = self
                .http
                .request(method, url)
                .header("Authorization", authorization)
                .header("Accept", "application/json")
                .header("Content-Type", "application/json")
                .header("Wechatpay-Serial", &self.public_key_id);
            self.http.send(request.body(body), timeout).await
        };
        let (head, answer) = exchange.await.map_err(CallError::unknown)?.into_parts();
        if head.status.is_success() {
            Ok((head.headers, answer))
        } else {
            Err(failure(head.status, &head.headers, &answer))
        }
    }

    fn authorization(&self, method: &Method, url: &Url, body: &str) -> anyhow::Result<String> {
        let target = &url[Position::BeforePath..Position::AfterQuery];
        let (timestamp, nonce) = (Utc::now().timestamp(), hex::encode(rand::random::<[u8; 16]>()));
        let signature =
            self.keys.sign(&format!("{method}\n{target}\n{timestamp}\n{nonce}\n{body}\n"))?;
        let Self { mchid, merchant_serial, .. } = self;
        Ok(format!(
            r#"WECHATPAY2-SHA256-RSA2048 mchid="{mchid}",nonce_str="{nonce}",timestamp="{timestamp}",serial_no="{merchant_serial}",signature="{signature}""#
        ))
    }
}

fn failure(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> CallError<Refusal> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Answer {
        code: String,
        message: String,
    }
    let Answer { code, message } = serde_json::from_slice(body).unwrap_or_default();
    // WeChat Pay's support asks for this id.
    let request_id = headers.get("request-id").and_then(|id| id.to_str().ok()).unwrap_or("none");
    let message = format!("{message} (request {request_id})");
    // Generations of the API spell one code with and without underscores.
    let code = code.replace('_', "");
    let try_again =
        ["", "SYSTEMERROR", "BANKERROR", "FREQUENCYLIMITED", "RULELIMIT"].contains(&&*code);
    if try_again || !status.is_client_error() || status == StatusCode::TOO_MANY_REQUESTS {
        return CallError::unknown(format!("WeChat Pay answered {status} {code}: {message}"));
    }
    CallError::Refused(Refusal { passing: code == "NOTENOUGH", code, message })
}

/// Turns the refusal that means "there is none" into an answer.
fn optional<T>(outcome: Outcome<T>, absent_code: &str) -> Outcome<Option<T>> {
    match outcome {
        Err(CallError::Refused(refusal)) if refusal.code == absent_code => Ok(None),
        other => other.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_final_answer_is_a_refusal() {
        let unknown = |status, body: &str| {
            failure(StatusCode::from_u16(status).unwrap(), &HeaderMap::new(), body.as_bytes())
                .is_unknown()
        };
        assert!(unknown(500, r#"{"code":"SYSTEM_ERROR"}"#));
        assert!(unknown(403, r#"{"code":"RULE_LIMIT"}"#));
        assert!(unknown(403, r#"{"code":"RULELIMIT"}"#));
        assert!(unknown(404, "<html>a proxy's page</html>"));
        assert!(!unknown(404, r#"{"code":"ORDER_NOT_EXIST"}"#));
    }
}
