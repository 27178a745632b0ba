//! One order, from its token to wherever the dice take it.

use std::time::Duration;

use anyhow::{Result, ensure};
use rand::RngExt;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{Goods, Request, ToldOrder, client::Answer, customer::Customer};

/// After these waits, in milliseconds, a customer stops looking and trusts the shop.
const LOOKS_MS: [u64; 5] = [300, 600, 1000, 1500, 2000];

impl Customer<'_> {
    pub async fn shop(&mut self) -> Result<()> {
        let goods = match self.rng.random_range(0..100) {
            0..12 => Goods::TOP_UP,
            12..24 => Goods::MONTH,
            _ => Goods::EXPORTS,
        };
        let token =
            self.send(Request::post("/order-tokens", json!({})), &[201]).await?.text("token")?;
        let place =
            Request::post("/orders", json!({"sku": goods.sku})).header("idempotency-key", token);
        let mut order = ToldOrder::new(self.send(place, &[201]).await?.text("order_no")?, goods);
        let outcome = self.see_through(&mut order).await;
        self.told.orders.push(order);
        outcome
    }

    async fn see_through(&mut self, order: &mut ToldOrder) -> Result<()> {
        let (dice, wants_refund) = (self.rng.random_range(0..100), self.rng.random_bool(0.05));
        if dice < 4 {
            return self.change_mind(order).await;
        }
        let has_credit = order.goods.credit_fen == 0 && self.credit_fen >= order.goods.fen;
        if !has_credit || !self.pay_from_wallet(order).await? {
            self.pay_provider(order, dice < 6).await?;
        }
        self.workload.purchases.send_modify(|count| *count += 1);
        // Most people trust the provider's page, and do not wait.
        if wants_refund || order.goods.credit_fen > 0 || self.rng.random_bool(0.2) {
            self.wait_while_pending(order).await?;
        }
        if wants_refund {
            return self.refund(order).await;
        }
        self.credit_fen += order.goods.credit_fen;
        Ok(())
    }

    async fn pay_from_wallet(&mut self, order: &mut ToldOrder) -> Result<bool> {
        // A 409 can mean that an earlier try paid it, and a 402 that a top-up is still on its way.
        let answer =
            self.act(order, "payments", json!({"method": "wallet"}), &[201, 402, 409]).await?;
        if answer.status == 201 {
            order.payment_nos.push(answer.text("payment_no")?);
            order.status = "paid".into();
        } else {
            self.look(order).await?;
        }
        if order.status == "paid" {
            self.credit_fen -= order.goods.fen;
            self.count("payments from the wallet");
        }
        Ok(order.status == "paid")
    }

    async fn pay_provider(&mut self, order: &mut ToldOrder, twice: bool) -> Result<()> {
        let mut methods = ["wechat", "stripe"];
        methods.rotate_left(self.rng.random_bool(0.5).into());
        self.spoil_now_and_then(order, "prepay", "lose_reply", 0.02).await?;
        let mut attempts = Vec::new();
        for method in &methods[..=twice.into()] {
            attempts.extend(self.open(order, method).await?);
        }
        for payment_no in &attempts {
            self.pay(order, payment_no, twice).await?;
        }
        self.count(if twice { "orders paid twice" } else { "payments at a provider" });
        Ok(())
    }

    async fn change_mind(&mut self, order: &mut ToldOrder) -> Result<()> {
        let attempt =
            if self.rng.random_bool(0.7) { self.open(order, "wechat").await? } else { None };
        self.spoil_now_and_then(order, "close", "pay_first", 0.2).await?;
        if self.act(order, "cancel", json!({}), &[200, 409]).await?.status == 409 {
            self.count("cancels that a payment overtook");
            return Ok(());
        }
        order.status = "closed".into();
        self.count("cancels");
        if let Some(payment_no) = attempt.filter(|_| self.rng.random_bool(0.3)) {
            self.pay(order, &payment_no, true).await?;
            self.count("payments after the close");
        }
        Ok(())
    }

    async fn refund(&mut self, order: &mut ToldOrder) -> Result<()> {
        let effect = if self.rng.random() { "lose_reply" } else { "lose_notification" };
        self.spoil_now_and_then(order, "refund", effect, 0.3).await?;
        order.is_refund_accepted =
            self.act(order, "refunds", json!({}), &[202, 409]).await?.status == 202;
        if order.is_refund_accepted {
            self.count("refunds");
        }
        Ok(())
    }

    /// Nothing if an earlier try from the wallet has paid after all.
    async fn open(&self, order: &mut ToldOrder, method: &str) -> Result<Option<String>> {
        let answer = self.act(order, "payments", json!({"method": method}), &[201, 409]).await?;
        if answer.status == 409 {
            self.look(order).await?;
            ensure!(
                order.status == "paid",
                "order {} cannot be paid: {}",
                order.order_no,
                answer.json
            );
            return Ok(None);
        }
        order.payment_nos.push(answer.text("payment_no")?);
        Ok(order.payment_nos.last().cloned())
    }

    async fn pay(
        &mut self,
        order: &mut ToldOrder,
        payment_no: &str,
        even_if_closed: bool,
    ) -> Result<()> {
        // Only a notification can tell of a payment that the provider had agreed to close.
        let (what, mut how) = match self.rng.random_range(if even_if_closed { 4 } else { 0 }..100) {
            0..4 => ("notifications lost", json!({"notifications": 0})),
            4..12 => {
                ("notifications repeated", json!({"notifications": self.rng.random_range(2..5)}))
            }
            // It can come after the check-back, and after the notification of the refund.
            12..18 => ("notifications late", json!({"notify_after": self.rng.random_range(1..15)})),
            _ => ("notifications on time", json!({})),
        };
        how["late"] = even_if_closed.into();
        // A 409 means that an earlier try paid.
        let answer = self
            .send(Request::post(format!("/sandbox/payments/{payment_no}/pay"), how), &[200, 409])
            .await?;
        order.note(format!("paid {payment_no}, {what}: {} {}", answer.status, answer.json));
        self.count(what);
        Ok(())
    }

    async fn spoil_now_and_then(
        &mut self,
        order: &mut ToldOrder,
        call: &str,
        effect: &str,
        chance: f64,
    ) -> Result<()> {
        if self.rng.random_bool(chance) {
            let fault =
                json!({"target": order.order_no, "call": call, "effect": effect, "times": 1});
            self.send(Request::post("/sandbox/faults", fault), &[200, 201]).await?;
            order.note(format!("the provider's next {call} will {effect}"));
        }
        Ok(())
    }

    async fn wait_while_pending(&self, order: &mut ToldOrder) -> Result<()> {
        for wait_ms in LOOKS_MS {
            if order.status == "pending" {
                sleep(Duration::from_millis(wait_ms)).await;
                self.look(order).await?;
            }
        }
        Ok(())
    }

    async fn look(&self, order: &mut ToldOrder) -> Result<()> {
        order.status = self
            .send(Request::get(format!("/orders/{}", order.order_no)), &[200])
            .await?
            .text("status")?;
        order.note(format!("saw it {}", order.status));
        Ok(())
    }

    async fn act(
        &self,
        order: &mut ToldOrder,
        action: &str,
        body: Value,
        allowed: &[u16],
    ) -> Result<Answer> {
        order.note(format!("asked for {action} {body}"));
        let request = Request::post(format!("/orders/{}/{action}", order.order_no), body);
        let answer = self.send(request.with_new_key(), allowed).await?;
        let problem = answer.json["type"].as_str().unwrap_or_default();
        order.note(format!("was answered {} {problem}", answer.status));
        Ok(answer)
    }
}
