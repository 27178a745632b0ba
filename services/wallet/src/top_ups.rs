//! Paid top-ups, and their reversal. A refund can overtake its top-up: it then leaves a marker,
//! and the top-up is credited only if that refund is undone.

use contracts::{
    Event, OrderNo, Subscriber,
    events::OrderPaid,
    is_due,
    order::{ProductKind, purchase_used},
    wallet::{IsTopUpUsed, RestoreTopUp, RevokeTopUp},
};
use sqlx::PgConnection;
use transactions::tcc;
use web::Problem;

use crate::ledger::{
    Account::{Balance, Losses, Providers},
    MovementKind, Wallet,
};

pub struct CreditTopUps;

impl Subscriber for CreditTopUps {
    async fn on_event(&self, tx: &mut PgConnection, event: Event) -> anyhow::Result<()> {
        match event {
            Event::OrderPaid(paid) if paid.kind == ProductKind::TopUp => credit(tx, &paid).await,
            _ => Ok(()),
        }
    }
}

async fn credit(tx: &mut PgConnection, paid: &OrderPaid) -> anyhow::Result<()> {
    let wallet = Wallet::lock(tx, paid.user_id).await?;
    anyhow::ensure!(
        wallet.currency == paid.total.currency,
        "the wallet cannot hold {}",
        paid.total
    );
    let revoked = sqlx::query_scalar!(
        "INSERT INTO top_ups (order_no, user_id, amount, credited_at) VALUES ($1, $2, $3, clock_timestamp())
         ON CONFLICT (order_no) DO UPDATE SET amount = $3, credited_at = clock_timestamp() WHERE top_ups.amount IS NULL
         RETURNING revoked",
        paid.order_no.as_str(),
        paid.user_id.0,
        paid.total.amount,
    );
    let revoked = revoked.fetch_optional(&mut *tx).await?;
    if revoked == Some(false) || (revoked.is_none() && sabotage::without!("inbox-dedup")) {
        wallet
            .post(
                tx,
                MovementKind::TopUp,
                &paid.order_no,
                &[(Providers, Balance, paid.total.amount)],
            )
            .await?;
    }
    Ok(())
}

pub async fn is_used(tx: &mut PgConnection, call: IsTopUpUsed) -> Result<bool, Problem> {
    Ok(spent(tx, &call.order_no).await? > 0)
}

/// Money is spent oldest first, so the balance belongs to later top-ups before it does to this one.
pub async fn spent(tx: &mut PgConnection, order_no: &OrderNo) -> sqlx::Result<i64> {
    let spent = sqlx::query_scalar!(
        r#"SELECT least(own.amount, greatest(0, sum(since.amount) - wallets.balance))::bigint AS "spent!"
           FROM top_ups own JOIN wallets USING (user_id)
           JOIN top_ups since ON since.user_id = own.user_id AND since.credited_at >= own.credited_at AND NOT since.revoked
           WHERE own.order_no = $1 AND NOT own.revoked GROUP BY own.amount, wallets.balance"#,
        order_no.as_str(),
    );
    Ok(spent.fetch_optional(tx).await?.unwrap_or(0))
}

pub async fn revoke(
    tx: &mut PgConnection,
    RevokeTopUp(reversal): RevokeTopUp,
) -> Result<(), Problem> {
    if !is_due(tcc::attempt(tx, &reversal.branch()).await?)? {
        return Ok(());
    }
    let wallet = Wallet::lock(tx, reversal.user_id).await?;
    let shortfall = spent(tx, &reversal.order_no).await?;
    if shortfall > 0 && !reversal.forced {
        return Err(purchase_used());
    }
    let credited = sqlx::query_scalar!(
        "INSERT INTO top_ups (order_no, user_id, revoked) VALUES ($1, $2, true)
         ON CONFLICT (order_no) DO UPDATE SET revoked = true, shortfall = $3 WHERE NOT top_ups.revoked RETURNING amount",
        reversal.order_no.as_str(),
        reversal.user_id.0,
        shortfall,
    );
    if let Some(amount) = credited.fetch_optional(&mut *tx).await?.flatten() {
        let transfers = [(Balance, Providers, amount - shortfall), (Losses, Providers, shortfall)];
        wallet.post(tx, MovementKind::TopUpRevoked, &reversal.order_no, &transfers).await?;
    }
    Ok(())
}

pub async fn restore(
    tx: &mut PgConnection,
    RestoreTopUp(reversal): RestoreTopUp,
) -> Result<(), Problem> {
    if !is_due(tcc::cancel(tx, &reversal.branch()).await?)? {
        return Ok(());
    }
    let wallet = Wallet::lock(tx, reversal.user_id).await?;
    let revoked = sqlx::query!(
        "UPDATE top_ups SET revoked = false, shortfall = 0 FROM top_ups was
         WHERE top_ups.order_no = $1 AND was.order_no = $1 AND was.revoked RETURNING was.amount, was.shortfall",
        reversal.order_no.as_str(),
    );
    if let Some(was) = revoked.fetch_optional(&mut *tx).await?
        && let Some(amount) = was.amount
    {
        let transfers =
            [(Providers, Balance, amount - was.shortfall), (Providers, Losses, was.shortfall)];
        wallet.post(tx, MovementKind::TopUpRestored, &reversal.order_no, &transfers).await?;
    }
    Ok(())
}
