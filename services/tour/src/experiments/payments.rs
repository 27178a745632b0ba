use anyhow::Result;
use contracts::Service;
use serde_json::{Value, json};

use super::REPEATS;
use crate::{
    client::{Call, text},
    lab::{Checkout, Lab, until},
    report::{Finding, Step},
};

pub async fn repeated_notification(lab: &Lab) -> Result<()> {
    notify(lab, Step::PayAndNotifyManyTimes, REPEATS).await
}

pub async fn lost_notification(lab: &Lab) -> Result<()> {
    notify(lab, Step::PayAndLoseNotification, 0).await
}

async fn notify(lab: &Lab, step: Step, notifications: usize) -> Result<()> {
    let checkout = lab.check_out().await?;
    lab.step(step);
    let receipt = checkout.pay(lab, json!({"notifications": notifications})).await?;
    checkout.delivery(lab).await?;
    let recorded = sqlx::query_scalar!(
        r#"SELECT count(*) AS "count!" FROM settlements WHERE payment_no = $1"#,
        checkout.payment_no
    );
    lab.found(Finding::NotificationsAcknowledged, &receipt["acknowledged"]);
    lab.found(Finding::PaymentsRecorded, recorded.fetch_one(&lab.databases.payment).await?);
    lab.found(Finding::Grants, checkout.grants(lab).await?);
    Ok(())
}

pub async fn late_payment(lab: &Lab) -> Result<()> {
    let checkout = lab.check_out().await?;
    lab.step(Step::Expire);
    let expire =
        sqlx::query!("UPDATE orders SET expires_at = now() WHERE order_no = $1", checkout.order_no);
    expire.execute(&lab.databases.order).await?;
    checkout.order_once(lab, |order| order["status"] != "pending").await?;
    lab.step(Step::PayLate);
    checkout.pay(lab, json!({"late": true})).await?;
    until(|| async {
        let returned = sqlx::query_scalar!(
            "SELECT at FROM payment_steps WHERE payment_no = $1 AND refund_no IS NOT NULL AND status = 'succeeded'",
            checkout.payment_no,
        );
        Ok(returned.fetch_optional(&lab.databases.payment).await?)
    })
    .await?;
    checkout.note_outcome(lab).await?;
    lab.found(Finding::Grants, checkout.grants(lab).await?);
    Ok(())
}

pub async fn failed_refund(lab: &Lab) -> Result<()> {
    let checkout = lab.check_out().await?;
    lab.step(Step::Pay);
    checkout.pay(lab, json!({})).await?;
    checkout.delivery(lab).await?;
    lab.found(Finding::ExportsBefore, checkout.exports_left(lab).await?);

    lab.step(Step::BreakRefunds);
    let fault = json!({"target": checkout.order_no, "call": "refund", "effect": "refund_fails", "times": 1});
    Call::post(Service::Sandbox, "/sandbox/faults", fault).send(&lab.peers).await?;
    lab.step(Step::AskRefund);
    let ask = Call::post(
        Service::Order,
        &format!("/api/v1/orders/{}/refunds", checkout.order_no),
        json!({}),
    );
    ask.by(&checkout.user).keyed(&checkout.order_no).send(&lab.peers).await?;
    checkout.order_once(lab, |order| order["status"] != "refunding").await?;
    lab.found(Finding::ExportsAfter, checkout.exports_left(lab).await?);
    checkout.note_outcome(lab).await
}

impl Checkout {
    async fn pay(&self, lab: &Lab, how: Value) -> Result<Value> {
        let path = format!("/sandbox/payments/{}/pay", self.payment_no);
        Call::post(Service::Sandbox, &path, how).send(&lab.peers).await
    }

    async fn order_once(&self, lab: &Lab, is_awaited: fn(&Value) -> bool) -> Result<Value> {
        let path = format!("/api/v1/orders/{}", self.order_no);
        let read = || Call::get(Service::Order, &path).by(&self.user).send(&lab.peers);
        until(|| async { Ok(Some(read().await?).filter(is_awaited)) }).await
    }

    async fn delivery(&self, lab: &Lab) -> Result<()> {
        until(|| async { Ok((self.grants(lab).await? > 0).then_some(())) }).await
    }

    async fn grants(&self, lab: &Lab) -> Result<i64> {
        let grants = sqlx::query_scalar!(
            r#"SELECT count(*) AS "count!" FROM entitlement_ledger WHERE cause = 'order:' || $1 AND kind = 'grant'"#,
            self.order_no,
        );
        Ok(grants.fetch_one(&lab.databases.entitlement).await?)
    }

    async fn exports_left(&self, lab: &Lab) -> Result<Value> {
        let read = Call::get(Service::Entitlement, "/api/v1/entitlements").by(&self.user);
        Ok(read.send(&lab.peers).await?["exports_left"].take())
    }

    async fn note_outcome(&self, lab: &Lab) -> Result<()> {
        lab.found(Finding::OrderStatus, text(&self.order_once(lab, |_| true).await?, "status")?);
        let path = format!("/sandbox/payments/{}", self.payment_no);
        let books = Call::get(Service::Sandbox, &path).send(&lab.peers).await?;
        let refunds = books["refunds"].as_array().into_iter().flatten();
        let returned = refunds.filter(|refund| refund["status"] == "succeeded");
        lab.found(Finding::PaidAtProvider, &books["amount"]);
        lab.found(
            Finding::RefundedAtProvider,
            returned.filter_map(|it| it["amount"].as_i64()).sum::<i64>(),
        );
        Ok(())
    }
}
