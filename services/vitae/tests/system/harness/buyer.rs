//! What a buyer does after ordering.

use serde_json::json;

use super::{Answer, User, eventually, fresh_key};

impl User {
    pub async fn pay_from_wallet(&self, order_no: &str) -> Answer {
        self.post(&format!("/orders/{order_no}/payments")).json(json!({"method": "wallet"})).await
    }

    pub async fn cancel(&self, order_no: &str) -> Answer {
        self.post(&format!("/orders/{order_no}/cancel")).await
    }

    pub async fn refund(&self, order_no: &str) -> Answer {
        self.post(&format!("/orders/{order_no}/refunds")).key(fresh_key()).json(json!({})).await
    }

    pub async fn wait_for_status(&self, order_no: &str, status: &str) -> Answer {
        let path = format!("/orders/{order_no}");
        let reached =
            async || Some(self.get(&path).await).filter(|order| order.json["status"] == status);
        eventually(&format!("the order to be {status}"), reached).await
    }

    /// Waits for this balance, with nothing frozen.
    pub async fn wait_for_balance(&self, fen: i64) {
        let money = |amount| json!({"amount": amount, "currency": "CNY"});
        let wanted = json!({"balance": money(fen), "frozen": money(0)});
        let reached = async || (self.get("/wallet").await.json == wanted).then_some(());
        eventually(&format!("a balance of {fen}"), reached).await;
    }

    /// Puts ¥50 into an empty wallet, and returns the order's number.
    pub async fn top_up(&self) -> String {
        let order_no = self.buy("top-up-50").await;
        self.wait_for_balance(5000).await;
        order_no
    }
}

impl Answer {
    /// Asserts that it is this problem.
    #[track_caller]
    pub fn problem(self, status: u16, slug: &str) -> Self {
        assert_eq!(
            (self.status, self.text("type")),
            (status, format!("/problems/{slug}")),
            "{self:?}"
        );
        assert_eq!(self.header("content-type"), Some("application/problem+json"));
        self
    }
}

/// How many answers have each status, lowest first.
pub fn tally(answers: &[Answer]) -> Vec<(u16, usize)> {
    let mut counts = std::collections::BTreeMap::new();
    answers.iter().for_each(|answer| *counts.entry(answer.status).or_default() += 1);
    counts.into_iter().collect()
}
