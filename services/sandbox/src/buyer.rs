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

/// How the merchant hears of it.
#[derive(Clone, Copy)]
pub enum Telling {
    /// So many, at once.
    Copies(usize),
    AfterSeconds(u8),
}

/// Nothing is returned if it cannot be paid.
pub async fn pay(
    sandbox: &Sandbox,
    payment: &Payment,
    telling: Telling,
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
    let notice = if paid.is_stripe() {
        stripe::session_event(sandbox, &paid, "checkout.session.completed")
    } else {
        wechat::payment_notice(sandbox, &paid)?
    };
    let (notification, copies) = match telling {
        Telling::Copies(0) => (None, 0),
        Telling::Copies(copies) => {
            (Some(notifications::queue_claimed(&mut tx, &paid, notice).await?), copies)
        }
        Telling::AfterSeconds(delay) => {
            (Some(notifications::insert(&mut tx, &paid, notice, delay.into()).await?), 0)
        }
    };
    tx.commit().await?;
    let acknowledged = match notification.filter(|_| copies > 0) {
        Some(notification) => notifications::send(sandbox, &notification, copies, PATIENCE).await?,
        None => 0,
    };
    Ok(Some(Receipt { transaction_id, acknowledged }))
}
