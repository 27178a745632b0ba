//! Money that has moved is a fact: a payment is applied to its order or sent back, and a refund
//! that the provider made is followed.

use anyhow::Context;
use chrono::Utc;
use contracts::{
    Event, PaymentMethod, PaymentNo, Subscriber,
    events::{OrderPaid, PaymentRefunded, PaymentRejected, PaymentSucceeded},
    publish,
};
use sqlx::PgConnection;

use crate::{
    App,
    order::Order,
    refunds,
    state::{self, Step},
};

pub struct FollowPayments(pub App);

impl Subscriber for FollowPayments {
    async fn on_event(&self, tx: &mut PgConnection, event: Event) -> anyhow::Result<()> {
        if event.order_no().is_lost() {
            return Ok(reject_lost(tx, event).await?);
        }
        let order = Order::lock(tx, event.order_no()).await?.context("there is no such order")?;
        match event {
            Event::PaymentSucceeded(payment) => apply_or_reject(&self.0, tx, &order, payment).await,
            Event::PaymentRefunded(refund) => follow_refund(tx, &order, &refund).await,
            _ => Ok(()),
        }
    }
}

/// A restore has lost the order, and so what the payment was to buy.
async fn reject_lost(tx: &mut PgConnection, event: Event) -> sqlx::Result<()> {
    let Event::PaymentSucceeded(PaymentSucceeded { payment_no, order_no, .. }) = event else {
        return Ok(());
    };
    publish(tx, Event::PaymentRejected(PaymentRejected { payment_no, order_no })).await
}

async fn apply_or_reject(
    app: &App,
    tx: &mut PgConnection,
    order: &Order,
    payment: PaymentSucceeded,
) -> anyhow::Result<()> {
    let PaymentSucceeded { payment_no, order_no, method, amount, .. } = payment;
    let is_repeat =
        order.payment_no.as_ref() == Some(&payment_no) && !sabotage::without!("transaction-dedup");
    if is_repeat || (amount == order.total() && apply(app, tx, order, &payment_no, method).await?) {
        return Ok(());
    }
    Ok(publish(tx, Event::PaymentRejected(PaymentRejected { payment_no, order_no })).await?)
}

/// Marks the order paid by this payment. False if it is closed, or was paid by another.
pub async fn apply(
    app: &App,
    tx: &mut PgConnection,
    order: &Order,
    payment_no: &PaymentNo,
    method: PaymentMethod,
) -> sqlx::Result<bool> {
    if !state::advance(tx, &order.order_no, Step::Pay).await? {
        return Ok(false);
    }
    let paid = OrderPaid {
        order_no: order.order_no.clone(),
        user_id: order.user_id,
        payment_no: payment_no.clone(),
        kind: order.kind,
        grants: order.grants(),
        total: order.total(),
        receipt_no: format!("R{:08}", app.receipt_numbers.next().await?),
        paid_at: Utc::now(),
    };
    sqlx::query!(
        "UPDATE orders SET payment_no = $3, payment_method = $4, receipt_no = $5, paid_at = $6
         WHERE bucket = $1 AND order_no = $2",
        order.order_no.bucket(),
        order.order_no.as_str(),
        payment_no.as_str(),
        method as _,
        paid.receipt_no,
        paid.paid_at,
    )
    .execute(&mut *tx)
    .await?;
    publish(tx, Event::OrderPaid(paid)).await?;
    Ok(true)
}

/// A partial refund is an operator's gesture: the buyer keeps the purchase.
async fn follow_refund(
    tx: &mut PgConnection,
    order: &Order,
    refund: &PaymentRefunded,
) -> anyhow::Result<()> {
    if order.payment_no.as_ref() != Some(&refund.payment_no) || refund.amount.amount < order.amount
    {
        return Ok(());
    }
    sqlx::query!(
        "UPDATE orders SET refunded_at_provider = true WHERE bucket = $1 AND order_no = $2",
        order.order_no.bucket(),
        order.order_no.as_str(),
    )
    .execute(&mut *tx)
    .await?;
    Ok(refunds::follow_provider(tx, &order.order_no).await?)
}
