//! Each cause grants once: its lot's primary key sees to that, whatever the inbox remembers.

use contracts::{
    Event, OrderNo, Subscriber,
    entitlement::GrantGift,
    order::{Grants, ProductKind},
};
use sqlx::PgConnection;
use web::Problem;

use crate::{
    Rules,
    account::{Account, Change, EntryKind},
};

const SECONDS_A_DAY: i64 = 86_400;

pub fn order_cause(order_no: &OrderNo) -> String {
    format!("order:{order_no}")
}

impl Subscriber for Rules {
    async fn on_event(&self, tx: &mut PgConnection, event: Event) -> anyhow::Result<()> {
        if let Event::OrderPaid(paid) = event
            && paid.kind != ProductKind::TopUp
        {
            let account = Account::lock(tx, paid.user_id, *self).await?;
            grant(tx, &account, &order_cause(&paid.order_no), paid.grants).await?;
        }
        Ok(())
    }
}

pub async fn give(tx: &mut PgConnection, gift: GrantGift, rules: Rules) -> Result<(), Problem> {
    gift.grants.check()?;
    let account = Account::lock(tx, gift.user_id, rules).await?;
    Ok(grant(tx, &account, &format!("gift:{}:{}", gift.batch_id, gift.row), gift.grants).await?)
}

pub async fn grant(
    tx: &mut PgConnection,
    account: &Account,
    cause: &str,
    grants: Grants,
) -> sqlx::Result<()> {
    let member_seconds = i64::from(grants.days) * SECONDS_A_DAY;
    let revoked = sqlx::query_scalar!(
        "INSERT INTO grants (cause, user_id, days, exports, remaining, member_seconds, granted_at)
         VALUES ($1, $2, $3, $4, $4, $5, clock_timestamp())
         ON CONFLICT (cause) DO UPDATE
         SET days = $3, exports = $4, remaining = $4, member_seconds = $5, granted_at = clock_timestamp()
         WHERE grants.granted_at IS NULL
         RETURNING revoked",
        cause,
        account.user_id.0,
        grants.days,
        grants.exports,
        member_seconds,
    );
    // A refund that came first has left the lot revoked: it is recorded, and adds nothing.
    let revoked = revoked.fetch_optional(&mut *tx).await?;
    if revoked == Some(false) || (revoked.is_none() && sabotage::without!("inbox-dedup")) {
        let change = Change { exports: grants.exports, member_seconds, exports_lost: 0 };
        activate(tx, account, cause, EntryKind::Grant, change).await?;
    }
    Ok(())
}

/// Adds a lot to the entitlement, with its days at the end of the membership.
pub async fn activate(
    tx: &mut PgConnection,
    account: &Account,
    cause: &str,
    kind: EntryKind,
    change: Change,
) -> sqlx::Result<()> {
    let extends_membership = change.member_seconds > 0;
    let member_until = account.post(tx, cause, kind, change).await?;
    if extends_membership {
        sqlx::query!("UPDATE grants SET member_ends_at = $2 WHERE cause = $1", cause, member_until)
            .execute(tx)
            .await?;
    }
    Ok(())
}
