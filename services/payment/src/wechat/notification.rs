//! Reading a notification: verify first, then decrypt.

use anyhow::{Context, ensure};
use chrono::Utc;
use reqwest::header::HeaderMap;
use serde::Deserialize;

use super::{Wechat, keys::Resource, refunds::Refund};
use crate::provider::{Notice, Trade};

#[derive(Deserialize)]
struct Notification {
    event_type: String,
    resource: Resource,
}

impl Wechat {
    pub fn read_notification(&self, headers: &HeaderMap, body: &[u8]) -> anyhow::Result<Notice> {
        self.keys.verify(headers, body, Utc::now())?;
        let notification: Notification =
            serde_json::from_slice(body).context("not a notification")?;
        let plaintext = self.keys.decrypt(&notification.resource)?;
        match notification.event_type.as_str() {
            "TRANSACTION.SUCCESS" => {
                match self
                    .trade(serde_json::from_slice(&plaintext).context("not a transaction")?)?
                {
                    Trade::Paid(settlement) => Ok(Notice::Settled(settlement)),
                    _ => Ok(Notice::Irrelevant),
                }
            }
            "REFUND.SUCCESS" | "REFUND.ABNORMAL" | "REFUND.CLOSED" => {
                let refund: Refund = serde_json::from_slice(&plaintext).context("not a refund")?;
                ensure!(
                    refund.mchid.as_ref() == Some(&self.mchid),
                    "the refund is another merchant's"
                );
                Ok(Notice::Reversed(refund.into()))
            }
            _ => Ok(Notice::Irrelevant),
        }
    }
}
