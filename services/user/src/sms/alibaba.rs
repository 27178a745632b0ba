//! Alibaba Cloud's Short Message Service, API version 2017-05-25, signed with ACS3-HMAC-SHA256.

use aws_lc_rs::{
    digest::{SHA256, digest},
    hmac,
};
use contracts::settings::{all_or_none, plain};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use resilience::{CallError, Outcome};
use serde_json::Value;
use url::{Position, Url};

use super::{Message, Refusal, Settings, exchange, unsendable};

const ALGORITHM: &str = "ACS3-HMAC-SHA256";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const APPROVED: i64 = 1;

pub struct Alibaba {
    client: web::ProviderClient,
    base_url: Url,
    key_id: String,
    key: hmac::Key,
    sign_name: String,
    code_template: String,
    receipt_template: String,
}

impl Alibaba {
    pub fn new(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let Some([key_id, secret, sign_name, code_template]) =
            all_or_none("Alibaba Cloud SMS", settings.alibaba())?
        else {
            return Ok(None);
        };
        Ok(Some(Self {
            client: web::ProviderClient::new("alibaba", &settings.alibaba_base_url)?,
            base_url: settings.alibaba_base_url.join("/")?,
            key_id: key_id.to_owned(),
            key: hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()),
            sign_name: sign_name.to_owned(),
            code_template: code_template.to_owned(),
            receipt_template: plain("", &settings.alibaba_receipt_template).1.to_owned(),
        }))
    }

    /// Only approved templates can be sent, so the wording is the operator's.
    pub async fn send(&self, national_number: &str, message: &Message) -> Outcome<(), Refusal> {
        let template = match message {
            Message::Code { .. } => &self.code_template,
            Message::Receipt { .. } => &self.receipt_template,
        };
        if template.is_empty() {
            return Err(unsendable("VITAE_ALIBABA_RECEIPT_TEMPLATE is not set"));
        }
        let variables = serde_json::to_string(message).map_err(CallError::unknown)?;
        let query = [
            ("PhoneNumbers", national_number),
            ("SignName", &self.sign_name),
            ("TemplateCode", template),
            ("TemplateParam", &variables),
        ];
        self.call("SendSms", &query).await.map(drop)
    }

    pub async fn check(&self) -> anyhow::Result<()> {
        let sign = self.call("GetSmsSign", &[("SignName", &self.sign_name)]).await?;
        anyhow::ensure!(
            sign["SignStatus"] == APPROVED,
            "the signature {} is not approved",
            self.sign_name
        );
        Ok(())
    }

    /// `query` is in the order of its names.
    async fn call(&self, action: &str, query: &[(&str, &str)]) -> Outcome<Value, Refusal> {
        let pairs = query
            .iter()
            .map(|(name, value)| format!("{name}={}", utf8_percent_encode(value, ESCAPED)));
        let query = Vec::from_iter(pairs).join("&");
        let mut request =
            self.client.post(format!("{}?{query}", self.base_url)).header("content-length", 0);
        for (name, value) in self.signed_headers(action, &query) {
            request = request.header(name, value);
        }
        let (status, answer) = exchange(&self.client, request).await?;
        // A refusal of the message comes with a 200.
        let code = answer["Code"].as_str().unwrap_or_default();
        let cause = format!(
            "Alibaba Cloud answered {status} with code {code} (request {})",
            answer["RequestId"]
        );
        match code {
            "OK" => Ok(answer),
            _ if status.is_server_error()
                || code.is_empty()
                || code == "isp.SYSTEM_ERROR"
                || code.starts_with("Throttling") =>
            {
                Err(CallError::Unknown(cause))
            }
            _ => {
                let blames_message =
                    matches!(code, "isv.MOBILE_NUMBER_ILLEGAL" | "isv.BUSINESS_LIMIT_CONTROL");
                Err(CallError::Refused(Refusal { cause, blames_message }))
            }
        }
    }

    fn signed_headers(&self, action: &str, query: &str) -> Vec<(&'static str, String)> {
        let sha256 = |text: &str| hex::encode(digest(&SHA256, text.as_bytes()));
        let mut headers = vec![
            ("accept", "application/json".to_owned()),
            ("host", self.base_url[Position::BeforeHost..Position::AfterPort].to_owned()),
            ("x-acs-action", action.to_owned()),
            ("x-acs-content-sha256", sha256("")),
            ("x-acs-date", chrono::Utc::now().format("%Y-%m-%dT%H:%M:%SZ").to_string()),
            ("x-acs-signature-nonce", hex::encode(rand::random::<[u8; 16]>())),
            ("x-acs-version", "2017-05-25".to_owned()),
        ];
        let names = Vec::from_iter(headers.iter().map(|&(name, _)| name)).join(";");
        let lines: String =
            headers.iter().map(|(name, value)| format!("{name}:{value}\n")).collect();
        let canonical = format!("POST\n/\n{query}\n{lines}\n{names}\n{}", sha256(""));
        let signature = hex::encode(hmac::sign(
            &self.key,
            format!("{ALGORITHM}\n{}", sha256(&canonical)).as_bytes(),
        ));
        let credential =
            format!("Credential={},SignedHeaders={names},Signature={signature}", self.key_id);
        headers.push(("authorization", format!("{ALGORITHM} {credential}")));
        headers
    }
}
