//! One buyer's order of ten exports, seen from the buyer's, Vitae's and the provider's side.

use serde_json::{Value, json};
use sqlx::PgPool;

use crate::harness::{Answer, Client, Stack, User, eventually, fresh_key};

pub const PROVIDERS: [&str; 2] = ["wechat", "stripe"];
pub const PRICE: i64 = 990;
pub const FREE_EXPORTS: u64 = 5;

pub struct Purchase {
    pub user: User,
    pub order_no: String,
    pub site: Client,
    pub payments: PgPool,
}

impl Purchase {
    pub async fn new(stack: &Stack) -> Self {
        let user = stack.register().await;
        let order_no = user.order("exports-10").await;
        Self { user, order_no, site: stack.site(), payments: stack.db("payment").await }
    }

    /// A purchase that is paid and granted, with its payment's number.
    pub async fn granted(stack: &Stack, method: &str) -> (Self, String) {
        let purchase = Self::new(stack).await;
        let payment_no = purchase.open(method).await;
        purchase.control(&payment_no, "pay", json!({})).await.expect(200);
        purchase.ends_granted().await;
        (purchase, payment_no)
    }

    pub async fn ask_to_pay(&self, method: &str) -> Answer {
        let path = format!("/orders/{}/payments", self.order_no);
        self.user.post(&path).json(json!({"method": method})).await
    }

    pub async fn open(&self, method: &str) -> String {
        self.ask_to_pay(method).await.expect(201).text("payment_no")
    }

    pub async fn cancel(&self) -> Answer {
        self.user.post(&format!("/orders/{}/cancel", self.order_no)).await
    }

    pub async fn ask_for_refund(&self) {
        let refunds = self.user.post(&format!("/orders/{}/refunds", self.order_no));
        refunds.key(fresh_key()).json(json!({})).await.expect(202);
    }

    pub async fn status(&self) -> String {
        self.user.get(&format!("/orders/{}", self.order_no)).await.expect(200).text("status")
    }

    pub async fn ends_granted(&self) {
        self.ends("paid", FREE_EXPORTS + 10).await;
    }

    pub async fn ends(&self, status: &str, exports: u64) {
        let reached = async || (self.status().await == status).then_some(());
        eventually(&format!("the order to be {status}"), reached).await;
        self.user.wait_for_exports(exports).await;
    }

    /// Acts in the sandbox: `pay`, `refund`, `dispute` or `reinstate`.
    pub async fn control(&self, payment_no: &str, action: &str, options: Value) -> Answer {
        self.site.post(&format!("/sandbox/payments/{payment_no}/{action}")).json(options).await
    }

    pub async fn fault(&self, call: &str, effect: &str, times: u16) -> Fault {
        Fault::set(&self.site, &self.order_no, call, effect, times).await
    }

    /// The order's payments as their providers know them, oldest first.
    pub async fn at_providers(&self) -> Vec<Value> {
        let listed = self.site.get(&format!("/sandbox/orders/{}/payments", self.order_no)).await;
        listed.expect(200).json["items"].as_array().unwrap().clone()
    }

    /// Each refund that the provider has of a payment, such as `990 succeeded`.
    pub async fn refunds_at_provider(&self, payment_no: &str) -> Vec<String> {
        let payment = self.site.get(&format!("/sandbox/payments/{payment_no}")).await.expect(200);
        let refunds = payment.json["refunds"].as_array().unwrap().iter();
        refunds.map(|it| format!("{} {}", it["amount"], it["status"].as_str().unwrap())).collect()
    }

    /// The statuses that the attempt and then its refund have had, such as `refund pending`.
    pub async fn steps(&self, payment_no: &str) -> Vec<String> {
        let steps = "SELECT CASE WHEN refund_no IS NULL THEN status ELSE 'refund ' || status END
                     FROM payment_steps WHERE payment_no = $1 ORDER BY id";
        sqlx::query_scalar(steps).bind(payment_no).fetch_all(&self.payments).await.unwrap()
    }

    /// Waits for the last of these steps, then asserts that they are all that happened.
    pub async fn takes_steps(&self, payment_no: &str, expected: &[&str]) {
        let what = format!("the steps {expected:?}");
        let steps = eventually(&what, async || {
            Some(self.steps(payment_no).await).filter(|steps| steps.len() >= expected.len())
        });
        assert_eq!(steps.await, expected);
    }

    pub async fn transaction_ids(&self) -> Vec<String> {
        let ids = "SELECT transaction_id FROM settlements JOIN payments USING (payment_no)
                   WHERE order_no = $1 ORDER BY recorded_at";
        sqlx::query_scalar(ids).bind(&self.order_no).fetch_all(&self.payments).await.unwrap()
    }
}

pub struct Fault {
    site: Client,
    path: String,
}

impl Fault {
    pub async fn set(site: &Client, target: &str, call: &str, effect: &str, times: u16) -> Self {
        let fault = json!({"target": target, "call": call, "effect": effect, "times": times});
        let id = site.post("/sandbox/faults").json(fault).await.expect(201).text("id");
        Self { site: site.clone(), path: format!("/sandbox/faults/{id}") }
    }

    pub async fn hits(&self) -> u64 {
        self.site.get(&self.path).await.expect(200).json["hits"].as_u64().unwrap()
    }

    pub async fn strikes(&self, times: u64) {
        eventually("the fault to strike", async || (self.hits().await >= times).then_some(()))
            .await;
    }

    pub async fn end(self) {
        self.site.delete(&self.path).await.expect(204);
    }
}
