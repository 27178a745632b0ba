//! Refunds and disputes, which both take money back.

use contracts::payment::{RefundStatus, Reversal};
use resilience::CallError;
use serde::Deserialize;

use super::{Form, Metadata, Stripe, fresh_key};
use crate::provider::{Outcome, Paid, RefundOrder, Reversals};

#[derive(Deserialize)]
pub struct RefundOrDispute {
    id: String,
    object: String,
    amount: i64,
    status: Option<String>,
    payment_intent: Option<String>,
    metadata: Option<Metadata>,
}

impl RefundOrDispute {
    pub fn into_reversal(self) -> Option<Reversal> {
        let dispute = self.object == "dispute";
        let status = match (dispute, self.status.as_deref().unwrap_or_default()) {
            // An inquiry moves no money.
            (true, status) if status.starts_with("warning_") || status == "prevented" => {
                return None;
            }
            (true, "won") | (false, "failed" | "canceled") => RefundStatus::Failed,
            // The money is withdrawn as soon as a dispute opens.
            (true, _) | (false, "succeeded") => RefundStatus::Succeeded,
            (false, _) => RefundStatus::Pending,
        };
        Some(Reversal {
            id: self.id,
            transaction_id: self.payment_intent?,
            refund_no: self.metadata.and_then(|metadata| metadata.vitae_refund_no),
            dispute,
            amount: self.amount,
            status,
        })
    }
}

impl Stripe {
    /// With no amount, Stripe refunds what is left. A repeat finds nothing left, and is refused.
    pub async fn refund(&self, paid: &Paid<'_>, order: RefundOrder<'_>) -> Outcome<Reversal> {
        let form = [
            ("payment_intent", &*paid.transaction_id),
            ("metadata[vitae_refund_no]", order.refund_no),
        ];
        let refund: RefundOrDispute = self.post("/v1/refunds", &fresh_key(), &form).await?;
        refund.into_reversal().ok_or_else(|| CallError::unknown("the refund names no payment"))
    }

    pub async fn reversals(&self, paid: &Paid<'_>) -> Outcome<Reversals> {
        let found = self.list_reversals(&[("payment_intent", &paid.transaction_id)]).await?;
        Ok(Reversals { found, hidden: false })
    }

    pub(super) async fn list_reversals(&self, filter: Form<'_>) -> Outcome<Vec<Reversal>> {
        let mut listed: Vec<RefundOrDispute> = self.list("/v1/refunds", filter).await?;
        listed.extend(self.list("/v1/disputes", filter).await?);
        Ok(listed.into_iter().filter_map(RefundOrDispute::into_reversal).collect())
    }
}
