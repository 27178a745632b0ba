//! What the order service decides. These only store an intention, which the follow-up job carries out.

use contracts::{Event, OrderNo, Subscriber, payment::RefundPayment};
use sqlx::PgConnection;
use uuid::Uuid;

use crate::{
    attempt::{self, Status},
    refund,
};

pub struct OrderEvents;

impl Subscriber for OrderEvents {
    async fn on_event(&self, tx: &mut PgConnection, event: Event) -> anyhow::Result<()> {
        match event {
            Event::OrderPaid(paid) => close_attempts(tx, &paid.order_no, "order paid").await?,
            Event::OrderClosed(closed) => {
                close_attempts(tx, &closed.order_no, "order closed").await?
            }
            Event::PaymentRejected(rejected) => {
                let request = RefundPayment {
                    request_id: Uuid::nil(),
                    payment_no: rejected.payment_no,
                    reason: "The order was already paid or closed".to_owned(),
                };
                anyhow::ensure!(
                    refund::request(tx, &request).await?.is_some(),
                    "no such settled payment"
                );
            }
            _ => {}
        }
        Ok(())
    }
}

async fn close_attempts(
    tx: &mut PgConnection,
    order_no: &OrderNo,
    cause: &str,
) -> sqlx::Result<()> {
    for payment_no in attempt::unfinished(&mut *tx, order_no).await? {
        attempt::advance(&mut *tx, &payment_no, Status::Closing, cause, Some(0.0)).await?;
    }
    Ok(())
}
