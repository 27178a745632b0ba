//! Stripe's own lists of one UTC day's charges, refunds and disputes.

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use contracts::payment::{StatedPayment, Statement};
use serde::Deserialize;

use super::{Metadata, Stripe};
use crate::provider::Outcome;

#[derive(Deserialize)]
struct Charge {
    id: String,
    status: String,
    payment_intent: Option<String>,
    amount_captured: i64,
    currency: String,
    metadata: Metadata,
}

impl Stripe {
    pub async fn statement(&self, date: NaiveDate) -> Outcome<Statement> {
        let from = date.and_time(NaiveTime::MIN).and_utc();
        let until = from + TimeDelta::days(1);
        let (first, next) = (from.timestamp().to_string(), until.timestamp().to_string());
        let day = [("created[gte]", &*first), ("created[lt]", &*next)];

        let charges: Vec<Charge> = self.list("/v1/charges", &day).await?;
        let taken = charges
            .into_iter()
            .filter(|charge| charge.status == "succeeded" && charge.amount_captured > 0);
        let payments = taken.map(|charge| StatedPayment {
            transaction_id: charge.payment_intent.unwrap_or(charge.id),
            payment_no: charge.metadata.vitae_payment_no.map(Into::into),
            amount: charge.amount_captured,
            currency: charge.currency.to_uppercase(),
        });
        Ok(Statement {
            from,
            until,
            payments: payments.collect(),
            reversals: self.list_reversals(&day).await?,
        })
    }
}
