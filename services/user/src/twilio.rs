//! Twilio's Messages API.

use std::time::Duration;

use reqwest::StatusCode;
use resilience::{CallError, Outcome};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use url::Url;

use crate::{Settings, phone::Phone};

pub struct Twilio {
    client: reqwest::Client,
    messages_url: Url,
    account_sid: String,
    auth_token: SecretString,
    from: String,
}

/// Twilio's own message is left out, as it can quote the phone number.
#[derive(Debug, thiserror::Error)]
#[error("Twilio answered {status} with error code {code:?}")]
pub struct Refusal {
    status: StatusCode,
    code: Option<u32>,
}

impl Refusal {
    /// As opposed to the account's set-up, which an operator can mend.
    pub fn blames_message(&self) -> bool {
        self.status == StatusCode::BAD_REQUEST
    }
}

#[derive(Deserialize)]
struct ErrorBody {
    code: Option<u32>,
}

impl Twilio {
    pub fn from_settings(settings: &Settings) -> anyhow::Result<Option<Self>> {
        match (
            settings.twilio_account_sid.clone(),
            settings.twilio_auth_token.clone(),
            settings.twilio_from.clone(),
        ) {
            (None, None, None) => Ok(None),
            (Some(account_sid), Some(auth_token), Some(from)) => Ok(Some(Self {
                client: web::provider_client(&settings.twilio_base_url).build()?,
                messages_url: settings
                    .twilio_base_url
                    .join(&format!("2010-04-01/Accounts/{account_sid}/Messages.json"))?,
                account_sid,
                auth_token,
                from,
            })),
            _ => anyhow::bail!(
                "set all of VITAE_TWILIO_ACCOUNT_SID, VITAE_TWILIO_AUTH_TOKEN and VITAE_TWILIO_FROM, or none"
            ),
        }
    }

    /// Done means accepted, not delivered. Twilio has no idempotency key: a repeat may arrive twice.
    pub async fn send(
        &self,
        to: &Phone,
        body: &str,
        worth_sending_for: Duration,
    ) -> Outcome<(), Refusal> {
        let sender = if self.from.starts_with("MG") { "MessagingServiceSid" } else { "From" };
        let validity = worth_sending_for.as_secs().to_string();
        let response = (self.client.post(self.messages_url.clone()))
            .basic_auth(&self.account_sid, Some(self.auth_token.expose_secret()))
            .form(&[
                ("To", to.expose()),
                (sender, &self.from),
                ("Body", body),
                ("ValidityPeriod", &validity),
            ])
            .send()
            .await
            .map_err(|error| CallError::unknown(anyhow::Error::new(error)))?;
        let status = response.status();
        if status.is_success() {
            return Ok(());
        }
        let refusal = Refusal {
            status,
            code: response.json::<ErrorBody>().await.ok().and_then(|body| body.code),
        };
        if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
            return Err(CallError::unknown(refusal));
        }
        Err(CallError::Refused(refusal))
    }
}
