//! Prepay, query and close.

use std::net::IpAddr;

use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};
use contracts::{PaymentMethod, PaymentNo, payment::Provider};
use resilience::CallError;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::{BEIJING, Wechat, optional};
use crate::{
    attempt::Attempt,
    provider::{Outcome, PayLink, Settlement, Trade},
};

#[derive(Deserialize)]
pub struct Transaction {
    appid: Option<String>,
    mchid: Option<String>,
    out_trade_no: PaymentNo,
    transaction_id: Option<String>,
    pub trade_state: String,
    success_time: Option<DateTime<Utc>>,
    amount: Option<Amount>,
}

/// `payer_total` is left out on purpose: coupons lower it, and the order is still paid in full.
#[derive(Default, Deserialize)]
struct Amount {
    total: Option<i64>,
    currency: Option<String>,
}

#[derive(Deserialize)]
struct Prepaid {
    #[serde(alias = "h5_url")]
    code_url: String,
}

impl Wechat {
    pub async fn prepay(&self, attempt: &Attempt, payer: IpAddr) -> Outcome<PayLink> {
        let description = &attempt.description;
        let expiry = attempt.expires_at.with_timezone(&BEIJING);
        let mut request = json!({
            "appid": self.appid,
            "mchid": self.mchid,
            "description": description[..description.floor_char_boundary(127)],
            "out_trade_no": attempt.payment_no,
            "time_expire": expiry.to_rfc3339_opts(SecondsFormat::Secs, false),
            "attach": attempt.order_no,
            "notify_url": self.notify_url,
            "amount": {"total": attempt.amount, "currency": attempt.currency},
        });
        // A QR code lasts two hours and an H5 link five minutes; each is renewed a little sooner.
        let link = |url, minutes| PayLink {
            url,
            until: Utc::now() + TimeDelta::minutes(minutes),
            provider_ref: None,
        };
        if attempt.method != PaymentMethod::WechatH5 {
            let prepaid: Prepaid = self.post("/v3/pay/transactions/native", request).await?;
            return Ok(link(prepaid.code_url, 110));
        }
        request["scene_info"] =
            json!({"payer_client_ip": payer.to_canonical(), "h5_info": {"type": "Wap"}});
        let prepaid: Prepaid = self.post("/v3/pay/transactions/h5", request).await?;
        let mut url = Url::parse(&prepaid.code_url).map_err(CallError::unknown)?;
        url.query_pairs_mut().append_pair("redirect_url", &attempt.return_url);
        Ok(link(url.into(), 4))
    }

    pub async fn query(&self, attempt: &Attempt) -> Outcome<Trade> {
        match self.transaction(&attempt.payment_no).await? {
            Some(transaction) => self.trade(transaction).map_err(CallError::unknown),
            None => Ok(Trade::Missing),
        }
    }

    pub async fn close(&self, attempt: &Attempt) -> Outcome<()> {
        let target = format!("/v3/pay/transactions/out-trade-no/{}/close", attempt.payment_no);
        self.post(&target, json!({"mchid": self.mchid})).await
    }

    pub async fn transaction(&self, payment_no: &PaymentNo) -> Outcome<Option<Transaction>> {
        let target = format!("/v3/pay/transactions/out-trade-no/{payment_no}?mchid={}", self.mchid);
        optional(self.get(&target).await, "ORDERNOTEXIST")
    }

    pub(super) fn trade(&self, transaction: Transaction) -> anyhow::Result<Trade> {
        let refunded = match transaction.trade_state.as_str() {
            "SUCCESS" => false,
            "REFUND" => true,
            "CLOSED" | "REVOKED" => return Ok(Trade::Closed),
            _ => return Ok(Trade::Unpaid),
        };
        let transaction_id = transaction.transaction_id.filter(|id| !id.is_empty());
        let amount = transaction.amount.unwrap_or_default();
        Ok(Trade::Paid(Settlement {
            provider: Provider::Wechat,
            transaction_id: transaction_id
                .ok_or_else(|| anyhow::anyhow!("transaction_id is missing"))?,
            payment_no: transaction.out_trade_no,
            amount: amount.total.unwrap_or_default(),
            // A mainland merchant takes nothing else, so the field is optional.
            currency: amount.currency.unwrap_or_else(|| "CNY".to_owned()),
            ours: transaction.mchid.as_ref() == Some(&self.mchid)
                && transaction.appid.as_ref() == Some(&self.appid),
            settled_at: transaction.success_time.unwrap_or_else(Utc::now),
            look_for_refunds: refunded,
        }))
    }
}
