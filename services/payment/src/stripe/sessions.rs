//! Checkout sessions: one for each attempt.

use chrono::{TimeDelta, Utc};
use contracts::payment::Provider;
use resilience::CallError;
use serde::Deserialize;

use super::{Metadata, Stripe, fresh_key};
use crate::{
    attempt::Attempt,
    provider::{Outcome, PayLink, Settlement, Trade},
};

#[derive(Deserialize)]
pub struct Session {
    id: String,
    livemode: bool,
    status: Option<String>,
    payment_status: String,
    payment_intent: Option<String>,
    amount_total: Option<i64>,
    currency: Option<String>,
    metadata: Option<Metadata>,
    url: Option<String>,
}

impl Session {
    pub fn payment_no(&self) -> Option<&str> {
        self.metadata.as_ref()?.vitae_payment_no.as_deref()
    }
}

impl Stripe {
    pub async fn create_session(&self, attempt: &Attempt) -> Outcome<PayLink> {
        // A session must last 30 minutes to a day, also when this call is a late repeat. So it
        // outlives the order, and Vitae expires it.
        let until = (attempt.expires_at + TimeDelta::minutes(35))
            .min(attempt.created_at + TimeDelta::hours(23));
        let payment_no = attempt.payment_no.as_str();
        let form = [
            ("mode", "payment"),
            ("client_reference_id", payment_no),
            ("success_url", &attempt.return_url),
            ("cancel_url", &attempt.return_url),
            ("expires_at", &until.timestamp().to_string()),
            ("line_items[0][quantity]", "1"),
            ("line_items[0][price_data][currency]", &attempt.currency.code().to_lowercase()),
            ("line_items[0][price_data][unit_amount]", &attempt.amount.to_string()),
            ("line_items[0][price_data][product_data][name]", &attempt.description),
            // A bank debit takes days, by when the order has long closed.
            ("allowed_payment_method_types[0]", "card"),
            ("allowed_payment_method_types[1]", "alipay"),
            ("metadata[vitae_payment_no]", payment_no),
            ("metadata[order_no]", attempt.order_no.as_str()),
            ("payment_intent_data[metadata][vitae_payment_no]", payment_no),
        ];
        let session: Session =
            self.post("/v1/checkout/sessions", &format!("vitae-{payment_no}"), &form).await?;
        let url = session.url.ok_or_else(|| CallError::unknown("the session has no url"))?;
        Ok(PayLink { url, until, provider_ref: Some(session.id) })
    }

    pub async fn query(&self, attempt: &Attempt) -> Outcome<Trade> {
        match self.session(attempt).await? {
            Some(session) => self.trade(session).map_err(CallError::unknown),
            None => Ok(Trade::Missing),
        }
    }

    pub async fn expire(&self, attempt: &Attempt) -> Outcome<()> {
        let id = match &attempt.provider_ref {
            Some(id) => Some(id.clone()),
            None => self.session(attempt).await?.map(|session| session.id),
        };
        let Some(id) = id else { return Ok(()) };
        self.post::<Session>(&format!("/v1/checkout/sessions/{id}/expire"), &fresh_key(), &[])
            .await
            .map(drop)
    }

    async fn session(&self, attempt: &Attempt) -> Outcome<Option<Session>> {
        if let Some(id) = &attempt.provider_ref {
            return self.get(&format!("/v1/checkout/sessions/{id}"), &[]).await.map(Some);
        }
        // The reply that had the id was lost, and the list cannot be filtered by our number.
        let clock_error = TimeDelta::minutes(5);
        let from = (attempt.created_at - clock_error).timestamp().to_string();
        let until = (attempt.expires_at + clock_error).timestamp().to_string();
        let window = [("created[gte]", &*from), ("created[lte]", &*until)];
        let sessions: Vec<Session> = self.list("/v1/checkout/sessions", &window).await?;
        Ok(sessions
            .into_iter()
            .find(|session| session.payment_no() == Some(attempt.payment_no.as_str())))
    }

    pub(super) fn trade(&self, session: Session) -> anyhow::Result<Trade> {
        if session.payment_status != "paid" {
            return Ok(if session.status.as_deref() == Some("open") {
                Trade::Unpaid
            } else {
                Trade::Closed
            });
        }
        let payment_no = session.payment_no().unwrap_or_default().to_owned().into();
        let transaction_id = session.payment_intent.filter(|id| !id.is_empty());
        Ok(Trade::Paid(Settlement {
            provider: Provider::Stripe,
            transaction_id: transaction_id
                .ok_or_else(|| anyhow::anyhow!("payment_intent is missing"))?,
            payment_no,
            amount: session.amount_total.unwrap_or_default(),
            currency: session.currency.unwrap_or_default().to_uppercase(),
            ours: session.livemode == self.live,
            // A session does not say when it was paid.
            settled_at: Utc::now(),
            // Events come in any order, and one about a payment not yet known is dropped.
            look_for_refunds: true,
        }))
    }
}
