//! Text messages, through Alibaba Cloud to mainland China and through Twilio to anywhere else.
//!
//! Done means accepted, not delivered. Neither has an idempotency key: a repeat may arrive twice.

mod alibaba;
mod settings;
mod twilio;

use std::time::Duration;

use alibaba::Alibaba;
use reqwest::{RequestBuilder, StatusCode};
use resilience::{CallError, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use settings::Settings;
use twilio::Twilio;
use web::{PROVIDER_TIMEOUT, ProviderClient};

use crate::phone::Phone;

/// The fields are the variables of Alibaba Cloud's templates.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Message {
    Code { code: String },
    Receipt { amount: String, receipt: String },
}

/// A provider's own message is left out, as it can quote the phone number.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Refusal {
    cause: String,
    /// As opposed to the account's set-up, which an operator can mend.
    pub blames_message: bool,
}

pub struct Sms {
    twilio: Option<Twilio>,
    alibaba: Option<Alibaba>,
}

impl Sms {
    /// `None` with no provider set.
    pub fn new(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let (twilio, alibaba) = (Twilio::new(settings)?, Alibaba::new(settings)?);
        Ok((twilio.is_some() || alibaba.is_some()).then_some(Self { twilio, alibaba }))
    }

    pub(crate) async fn send(
        &self,
        to: &Phone,
        message: &Message,
        worth_sending_for: Duration,
    ) -> Outcome<(), Refusal> {
        match (&self.alibaba, to.expose().strip_prefix("+86"), &self.twilio) {
            (Some(alibaba), Some(national), _) => alibaba.send(national, message).await,
            (_, _, Some(twilio)) => twilio.send(to, message, worth_sending_for).await,
            _ => Err(unsendable("only Twilio sends outside mainland China, and it is not set up")),
        }
    }

    /// Asks each provider whether it would take a message, and sends none.
    pub async fn check(&self) -> Vec<(&'static str, anyhow::Result<()>)> {
        let mut verdicts = Vec::new();
        if let Some(twilio) = &self.twilio {
            verdicts.push(("Twilio", twilio.check().await));
        }
        if let Some(alibaba) = &self.alibaba {
            verdicts.push(("Alibaba Cloud SMS", alibaba.check().await));
        }
        verdicts
    }
}

fn unsendable(cause: &str) -> CallError<Refusal> {
    CallError::Refused(Refusal { cause: cause.to_owned(), blames_message: true })
}

/// The status and the JSON of a provider's answer.
async fn exchange(
    client: &ProviderClient,
    request: RequestBuilder,
) -> Outcome<(StatusCode, Value), Refusal> {
    let answer = client.send(request, PROVIDER_TIMEOUT).await.map_err(CallError::unknown)?;
    Ok((answer.status(), serde_json::from_slice(answer.body()).unwrap_or_default()))
}
