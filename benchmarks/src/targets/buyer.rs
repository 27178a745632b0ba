//! The steps of a purchase.

use std::{cell::Cell, time::Duration};

use anyhow::{Context, Result, ensure};
use reqwest::StatusCode;
use serde_json::{Value, json};

use crate::client::{Account, Client, read, text, until};

pub const PACK: (&str, i64) = ("exports-10", 10);
pub const YEAR: (&str, i64) = ("pro-year", 600);

pub struct Buyer {
    pub client: Client,
    /// Exports, once all that is paid for has been granted.
    due: Cell<i64>,
}

impl Buyer {
    pub async fn new(Account { client, .. }: Account) -> Result<Self> {
        Ok(Self { due: exports_left(&client).await?.into(), client })
    }

    pub async fn many(client: &Client, count: usize) -> Result<Vec<Self>> {
        let accounts = client.sign_up_many(count).await?;
        futures_util::future::try_join_all(accounts.into_iter().map(Self::new)).await
    }

    /// Gets a token, orders, and opens a payment, whose number it gives. Nothing if it is turned away
    /// at the first step; to be turned away later is an error.
    pub async fn check_out(&self, (sku, _): (&str, i64)) -> Result<Option<String>> {
        let answer = self.client.post("order-tokens").send().await?;
        let (status, answer): (_, Value) = (answer.status(), answer.json().await?);
        if status == StatusCode::SERVICE_UNAVAILABLE && answer["type"] == "/problems/overloaded" {
            return Ok(None);
        }
        let order = self.client.post("orders").header("Idempotency-Key", text(&answer, "token")?);
        let order_no = text(&read(order.json(&json!({"sku": sku}))).await?, "order_no")?;
        let payment = self.client.post(&format!("orders/{order_no}/payments"));
        text(&read(payment.json(&json!({"method": "wechat"}))).await?, "payment_no").map(Some)
    }

    /// Pays in the sandbox, and then looks for the grant after each `pause`.
    pub async fn pay(
        &self,
        payment_no: &str,
        (_, exports): (&str, i64),
        pause: Duration,
    ) -> Result<()> {
        let paid = read(self.client.post(&format!("/sandbox/payments/{payment_no}/pay"))).await?;
        ensure!(paid["acknowledged"] == 1, "a notification was not acknowledged");
        self.due.update(|due| due + exports);
        let due = self.due.get();
        let granted = async || Ok((exports_left(&self.client).await? >= due).then_some(()));
        until("a grant", pause, granted).await
    }

    pub async fn buy(&self, product: (&str, i64), pause: Duration) -> Result<()> {
        let payment_no = self.check_out(product).await?.context("a checkout was turned away")?;
        self.pay(&payment_no, product, pause).await
    }
}

pub async fn exports_left(client: &Client) -> Result<i64> {
    read(client.get("entitlements")).await?["exports_left"].as_i64().context("no exports_left")
}
