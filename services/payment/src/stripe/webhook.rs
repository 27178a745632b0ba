//! Reading a webhook event.

use anyhow::{Context, ensure};
use aws_lc_rs::hmac;
use chrono::Utc;
use reqwest::header::HeaderMap;
use serde::Deserialize;
use serde_json::Value;

use super::{Stripe, refunds::RefundOrDispute, sessions::Session};
use crate::provider::{MAX_SKEW_SECS, Notice, Trade};

impl Stripe {
    pub fn read_event(&self, headers: &HeaderMap, body: &[u8]) -> anyhow::Result<Notice> {
        let header = headers.get("Stripe-Signature").and_then(|value| value.to_str().ok());
        verify(
            &self.webhook_key,
            header.context("Stripe-Signature is missing")?,
            body,
            Utc::now().timestamp(),
        )?;

        let event: Value = serde_json::from_slice(body).context("not an event")?;
        let object = &event["data"]["object"];
        match event["type"].as_str().unwrap_or_default() {
            "checkout.session.completed" | "checkout.session.async_payment_succeeded" => {
                let session = Session::deserialize(object).context("not a session")?;
                if session.payment_no().is_some()
                    && let Trade::Paid(settlement) = self.trade(session)?
                {
                    return Ok(Notice::Settled(settlement));
                }
                Ok(Notice::Irrelevant)
            }
            kind if kind.starts_with("refund.") || kind.starts_with("charge.dispute.") => {
                let reversal =
                    RefundOrDispute::deserialize(object).context("not a refund or a dispute")?;
                Ok(reversal.into_reversal().map_or(Notice::Irrelevant, Notice::Reversed))
            }
            _ => Ok(Notice::Irrelevant),
        }
    }
}

/// While a secret is being replaced the header has a signature for each, and one match is enough.
fn verify(key: &hmac::Key, header: &str, body: &[u8], now: i64) -> anyhow::Result<()> {
    let values = |name| header.split(',').filter_map(move |item| item.trim().strip_prefix(name));
    let timestamp = values("t=").next().context("Stripe-Signature has no timestamp")?;
    let signed_at = timestamp.parse().context("the timestamp is not a number")?;
    ensure!(
        now.abs_diff(signed_at) <= MAX_SKEW_SECS,
        "the timestamp is more than five minutes off"
    );

    let message = [timestamp.as_bytes(), b".", body].concat();
    let mut signatures = values("v1=").take(8).filter_map(|signature| hex::decode(signature).ok());
    ensure!(
        signatures.any(|tag| hmac::verify(key, &message, &tag).is_ok()),
        "the signature does not match"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Made by `WebhookSignature.generate_signature_header` of Stripe's Python library.
    const SIGNATURE: &str = "9a17fa9e3fced70145cbf4cdbded9c479c96674ca7b903ddbb8e9e249bddd274";
    const SIGNED_AT: i64 = 1_800_000_000;

    #[test]
    fn a_signature_holds_for_its_body_and_five_minutes() {
        let key = hmac::Key::new(hmac::HMAC_SHA256, b"whsec_vitae");
        let holds = |items: &str, body: &[u8], age| {
            verify(&key, &format!("t={SIGNED_AT},{items}"), body, SIGNED_AT + age).is_ok()
        };
        assert!(holds(&format!("v1={SIGNATURE}"), b"{}", 300));
        assert!(holds(&format!("v1=00,v1={SIGNATURE},v0=00"), b"{}", 0));
        assert!(!holds(&format!("v1={SIGNATURE}"), b"{}", 301));
        assert!(!holds(&format!("v1={SIGNATURE}"), b"{ }", 0));
        assert!(!holds(&format!("v0={SIGNATURE}"), b"{}", 0));
    }
}
