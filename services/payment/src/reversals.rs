//! What the provider says has gone back. The refunded total and the refund record follow from it.

use contracts::{
    Event, PaymentNo,
    events::PaymentRefunded,
    payment::{RefundStatus, Reversal},
    publish,
};
use sqlx::{PgConnection, PgExecutor};

use crate::{
    App,
    attempt::{self, Attempt},
    follow_up,
    refund::{self, Record},
};

/// The recorded reversals of one payment.
pub struct Standing {
    pub refunded: i64,
    pub pending: bool,
    /// The merchant's numbers among them.
    pub numbers: Vec<String>,
}

pub async fn standing(db: impl PgExecutor<'_>, payment_no: &PaymentNo) -> sqlx::Result<Standing> {
    sqlx::query_as!(
        Standing,
        r#"SELECT coalesce(sum(amount) FILTER (WHERE status = 'succeeded'), 0)::bigint AS "refunded!",
                  count(*) FILTER (WHERE status = 'pending') > 0 AS "pending!",
                  array_remove(coalesce(array_agg(refund_no), '{}'), NULL) AS "numbers!"
           FROM payment_reversals WHERE payment_no = $1"#,
        payment_no.as_str(),
    )
    .fetch_one(db)
    .await
}

/// Anything short of success leaves work to do, which starts with a query.
pub async fn record_notified(
    app: &App,
    payment_no: &PaymentNo,
    reversal: Reversal,
) -> sqlx::Result<()> {
    let unfinished = reversal.status != RefundStatus::Succeeded;
    record(app, payment_no, &[reversal]).await?;
    if unfinished {
        follow_up::wake(&app.db, payment_no).await?;
    }
    Ok(())
}

/// Takes in reports, which may be repeated or out of order, and announces a rise in the total.
pub async fn record(
    app: &App,
    payment_no: &PaymentNo,
    reported: &[Reversal],
) -> sqlx::Result<Standing> {
    let mut tx = app.db.begin().await?;
    let attempt = attempt::lock(&mut tx, payment_no).await?.ok_or(sqlx::Error::RowNotFound)?;
    let mut newly_succeeded = None;
    for reversal in reported {
        if merge(&mut tx, payment_no, reversal).await? && reversal.status == RefundStatus::Succeeded
        {
            newly_succeeded = Some(reversal);
        }
    }
    let standing = standing(&mut *tx, payment_no).await?;
    // A bank can dispute a payment that was already refunded.
    let total = standing.refunded.min(attempt.amount);
    if total != attempt.refunded {
        sqlx::query!(
            "UPDATE payments SET refunded = $2 WHERE payment_no = $1",
            payment_no.as_str(),
            total
        )
        .execute(&mut *tx)
        .await?;
        if total < attempt.refunded {
            came_back(&mut tx, payment_no).await?;
        } else if let Some(cause) = newly_succeeded {
            went_back(&mut tx, &attempt, total, cause).await?;
        }
    }
    tx.commit().await?;
    app.platform.outbox.wake();
    Ok(standing)
}

/// A status only moves on, from pending to succeeded to failed. True if this report was news.
async fn merge(
    tx: &mut PgConnection,
    payment_no: &PaymentNo,
    reversal: &Reversal,
) -> sqlx::Result<bool> {
    let merge = sqlx::query!(
        "INSERT INTO payment_reversals AS known (payment_no, id, refund_no, dispute, amount, status)
         VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (payment_no, id) DO UPDATE SET status = $6
         WHERE (known.status, $6) IN (('pending', 'succeeded'), ('pending', 'failed'), ('succeeded', 'failed'))",
        payment_no.as_str(),
        reversal.id,
        reversal.refund_no,
        reversal.dispute,
        reversal.amount,
        reversal.status as RefundStatus,
    );
    Ok(merge.execute(tx).await?.rows_affected() == 1)
}

async fn went_back(
    tx: &mut PgConnection,
    attempt: &Attempt,
    total: i64,
    cause: &Reversal,
) -> sqlx::Result<()> {
    let record = refund::find(&mut *tx, &attempt.payment_no).await?;
    let awaited = record.filter(|record| record.status == RefundStatus::Pending);
    let by_provider =
        awaited.as_ref().is_none_or(|record| cause.refund_no.as_ref() != Some(&record.refund_no));
    if total == attempt.amount {
        let (refund_no, reason) = match awaited {
            Some(record) => (record.refund_no, record.reason),
            None if cause.dispute => (cause.id.clone(), "Disputed by the buyer's bank".to_owned()),
            None => (cause.id.clone(), "Refunded at the provider".to_owned()),
        };
        let record = Record { refund_no, status: RefundStatus::Succeeded, reason, by_provider };
        refund::save(tx, &attempt.payment_no, &record, None).await?;
    }
    let event = PaymentRefunded {
        payment_no: attempt.payment_no.clone(),
        order_no: attempt.order_no.clone(),
        amount: attempt.money(total),
        by_provider,
    };
    publish(tx, Event::PaymentRefunded(event)).await
}

/// A dispute was won, or a card's refund bounced. Whether the buyer is owed it is a person's call.
async fn came_back(tx: &mut PgConnection, payment_no: &PaymentNo) -> sqlx::Result<()> {
    tracing::warn!(%payment_no, "refunded money has returned to the merchant");
    match refund::find(&mut *tx, payment_no).await? {
        Some(record) if record.status == RefundStatus::Succeeded => {
            let record = Record { status: RefundStatus::Failed, ..record };
            refund::save(tx, payment_no, &record, Some("The money returned to the merchant")).await
        }
        _ => Ok(()),
    }
}
