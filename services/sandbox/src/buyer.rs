//! The buyer pays.

use std::time::Duration;

use crate::{
    Sandbox,
    books::{self, Payment},
    notifications, random, stripe, wechat,
};

/// Longer than a provider waits, so that the receipt's count does not depend on the machine's speed.
const PATIENCE: Duration = Duration::from_secs(45);

pub struct Receipt {
    pub transaction_id: String,
    /// How many copies of the notification the merchant acknowledged.
    pub acknowledged: usize,
}

/// Pays and sends `copies` of the notification at once. Nothing is returned if it cannot be paid.
pub async fn pay(
    sandbox: &Sandbox,
    payment: &Payment,
    copies: usize,
    late: bool,
) -> anyhow::Result<Option<Receipt>> {
    let transaction_id = if payment.is_stripe() {
        format!("pi_{}", random::letters(24))
    } else {
        format!("4200{}", random::digits(24))
    };
    let mut tx = sandbox.db.begin().await?;
    let Some(paid) = books::settle(&mut *tx, &payment.id, &transaction_id, late).await? else {
        return Ok(None);
    };
    if copies == 0 {
        tx.commit().await?;
        return Ok(Some(Receipt { transaction_id, acknowledged: 0 }));
    }
    let notice = if paid.is_stripe() {
        stripe::session_event(sandbox, &paid, "checkout.session.completed")
    } else {
        wechat::payment_notice(sandbox, &paid)?
    };
    let notification = notifications::queue_claimed(&mut tx, &paid, notice).await?;
    tx.commit().await?;
    let acknowledged = notifications::send(sandbox, &notification, copies, PATIENCE).await?;
    Ok(Some(Receipt { transaction_id, acknowledged }))
}
