//! Refunds, and finding those that were made in the merchant's console.

use chrono::Utc;
use contracts::payment::{RefundStatus, Reversal};
use serde::Deserialize;
use serde_json::json;

use super::{BEIJING, Wechat, optional};
use crate::provider::{Outcome, Paid, RefundOrder, Reversals};

/// The audit reads each bill when it appears, so a missed refund is a recent one.
const BILLS_SEARCHED: usize = 7;

#[derive(Deserialize)]
pub struct Refund {
    /// In a notification only.
    pub mchid: Option<String>,
    refund_id: String,
    out_refund_no: String,
    transaction_id: String,
    #[serde(alias = "refund_status")]
    status: String,
    amount: Amount,
}

#[derive(Deserialize)]
struct Amount {
    refund: i64,
}

impl From<Refund> for Reversal {
    fn from(refund: Refund) -> Self {
        Self {
            id: refund.refund_id,
            transaction_id: refund.transaction_id,
            refund_no: Some(refund.out_refund_no),
            dispute: false,
            amount: refund.amount.refund,
            status: status(&refund.status),
        }
    }
}

/// `ABNORMAL` is pending: the money has left, and waits for a person in the merchant's console.
pub fn status(name: &str) -> RefundStatus {
    match name {
        "SUCCESS" => RefundStatus::Succeeded,
        "CLOSED" => RefundStatus::Failed,
        _ => RefundStatus::Pending,
    }
}

impl Wechat {
    pub async fn refund(&self, paid: &Paid<'_>, order: RefundOrder<'_>) -> Outcome<Reversal> {
        let mut request = json!({
            "transaction_id": paid.transaction_id,
            "out_refund_no": order.refund_no,
            "notify_url": self.notify_url,
            "amount": {"refund": order.amount, "total": paid.attempt.amount, "currency": paid.attempt.currency},
        });
        if !order.reason.is_empty() {
            request["reason"] = json!(order.reason[..order.reason.floor_char_boundary(80)]);
        }
        self.post::<Refund>("/v3/refund/domestic/refunds", request).await.map(Reversal::from)
    }

    pub async fn reversals(
        &self,
        paid: &Paid<'_>,
        mut numbers: Vec<String>,
        search: bool,
    ) -> Outcome<Reversals> {
        let transaction =
            if search { self.transaction(&paid.attempt.payment_no).await? } else { None };
        let has_refund = transaction.is_some_and(|transaction| transaction.trade_state == "REFUND");
        if has_refund {
            numbers.extend(self.refund_numbers_in_bills(paid).await?);
        }
        numbers.sort();
        numbers.dedup();

        let mut found = Vec::new();
        for number in numbers {
            let refund = self.get::<Refund>(&format!("/v3/refund/domestic/refunds/{number}")).await;
            found.extend(optional(refund, "RESOURCENOTEXISTS")?.map(Reversal::from));
        }
        Ok(Reversals { hidden: has_refund && found.is_empty(), found })
    }

    /// No call lists a payment's refunds; only the bills show their numbers.
    async fn refund_numbers_in_bills(&self, paid: &Paid<'_>) -> Outcome<Vec<String>> {
        let first_day = paid.attempt.created_at.with_timezone(&BEIJING).date_naive();
        let today = Utc::now().with_timezone(&BEIJING).date_naive();
        let days = std::iter::successors(Some(today), |day| day.pred_opt());
        let mut numbers = Vec::new();
        for day in days.take_while(|day| *day >= first_day).take(BILLS_SEARCHED) {
            let listed = self.bill(day).await?.into_iter().flat_map(|bill| bill.reversals);
            let ours = listed.filter(|refund| refund.transaction_id == paid.transaction_id);
            numbers.extend(ours.filter_map(|refund| refund.refund_no));
        }
        Ok(numbers)
    }
}
