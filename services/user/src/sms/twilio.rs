//! Twilio's Messages API.

use std::time::Duration;

use contracts::settings::all_or_none;
use reqwest::{RequestBuilder, StatusCode};
use resilience::{CallError, Outcome};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use super::{Message, Refusal, Settings, exchange};
use crate::phone::Phone;

pub struct Twilio {
    client: web::ProviderClient,
    account_url: String,
    account_sid: String,
    auth_token: SecretString,
    from: String,
}

impl Twilio {
    pub fn new(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let Some([account_sid, auth_token, from]) = all_or_none("Twilio", settings.twilio())?
        else {
            return Ok(None);
        };
        Ok(Some(Self {
            client: web::ProviderClient::new("twilio", &settings.twilio_base_url)?,
            account_url: settings
                .twilio_base_url
                .join(&format!("2010-04-01/Accounts/{account_sid}"))?
                .into(),
            account_sid: account_sid.to_owned(),
            auth_token: auth_token.into(),
            from: from.to_owned(),
        }))
    }

    pub async fn send(
        &self,
        to: &Phone,
        message: &Message,
        worth_sending_for: Duration,
    ) -> Outcome<(), Refusal> {
        let body = match message {
            Message::Code { code } => format!("Your Vitae code is {code}. Do not share it."),
            // No link: some carriers drop messages that have one.
            Message::Receipt { amount, receipt } => {
                format!("Vitae received {amount}. Receipt {receipt} is on your orders page.")
            }
        };
        let sender = if self.from.starts_with("MG") { "MessagingServiceSid" } else { "From" };
        let validity = worth_sending_for.as_secs().to_string();
        let form = [
            ("To", to.expose()),
            (sender, &self.from),
            ("Body", &body),
            ("ValidityPeriod", &validity),
        ];
        self.call(self.client.post(format!("{}/Messages.json", self.account_url)).form(&form))
            .await
            .map(drop)
    }

    pub async fn check(&self) -> anyhow::Result<()> {
        let account = self.call(self.client.get(format!("{}.json", self.account_url))).await?;
        anyhow::ensure!(account["status"] == "active", "the account is {}", account["status"]);
        Ok(())
    }

    async fn call(&self, request: RequestBuilder) -> Outcome<Value, Refusal> {
        let request = request.basic_auth(&self.account_sid, Some(self.auth_token.expose_secret()));
        let (status, answer) = exchange(&self.client, request).await?;
        if status.is_success() {
            return Ok(answer);
        }
        let cause = format!("Twilio answered {status} with error code {}", answer["code"]);
        if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
            return Err(CallError::Unknown(cause));
        }
        Err(CallError::Refused(Refusal {
            cause,
            blames_message: status == StatusCode::BAD_REQUEST,
        }))
    }
}
