//! Taking a grant back for a refund, and restoring it if that refund fails.

use contracts::{
    entitlement::{IsGrantUsed, RestoreGrant, RevokeGrant},
    is_due,
    order::purchase_used,
};
use sqlx::PgConnection;
use transactions::tcc;
use web::Problem;

use crate::{
    Rules,
    account::{Account, Change, EntryKind},
    grants::{self, order_cause},
};

pub async fn is_used(tx: &mut PgConnection, call: IsGrantUsed) -> Result<bool, Problem> {
    let used = sqlx::query_scalar!(
        "SELECT remaining < exports FROM grants WHERE cause = $1",
        order_cause(&call.order_no)
    );
    Ok(used.fetch_optional(tx).await?.flatten().unwrap_or(false))
}

pub async fn revoke(
    tx: &mut PgConnection,
    RevokeGrant(reversal): RevokeGrant,
    rules: Rules,
) -> Result<(), Problem> {
    if !is_due(tcc::attempt(tx, &reversal.branch()).await?)? {
        return Ok(());
    }
    let (account, cause) =
        (Account::lock(tx, reversal.user_id, rules).await?, order_cause(&reversal.order_no));
    // With no lot yet this leaves a marker. Days that have passed cannot be taken back.
    let lot = sqlx::query!(
        r#"INSERT INTO grants (cause, user_id, revoked) VALUES ($1, $2, true)
           ON CONFLICT (cause) DO UPDATE
           SET revoked = true,
               member_seconds = least(grants.member_seconds,
                                      greatest(0, ceil(extract(epoch FROM grants.member_ends_at - now()))))
           WHERE NOT grants.revoked
           RETURNING exports, remaining, member_seconds, member_ends_at, granted_at"#,
        cause,
        reversal.user_id.0,
    );
    let Some(lot) = lot.fetch_optional(&mut *tx).await?.filter(|lot| lot.granted_at.is_some())
    else {
        return Ok(());
    };
    let exports_lost = lot.exports - lot.remaining;
    if exports_lost > 0 && !reversal.forced {
        return Err(purchase_used());
    }
    sqlx::query!(
        "UPDATE grants SET member_ends_at = member_ends_at - make_interval(secs => $3::bigint)
         WHERE user_id = $1 AND NOT revoked AND member_ends_at > $2",
        reversal.user_id.0,
        lot.member_ends_at,
        lot.member_seconds,
    )
    .execute(&mut *tx)
    .await?;
    let change =
        Change { exports: -lot.remaining, member_seconds: -lot.member_seconds, exports_lost };
    account.post(tx, &cause, EntryKind::Revoke, change).await?;
    Ok(())
}

pub async fn restore(
    tx: &mut PgConnection,
    RestoreGrant(reversal): RestoreGrant,
    rules: Rules,
) -> Result<(), Problem> {
    if !is_due(tcc::cancel(tx, &reversal.branch()).await?)? {
        return Ok(());
    }
    let (account, cause) =
        (Account::lock(tx, reversal.user_id, rules).await?, order_cause(&reversal.order_no));
    let lot = sqlx::query!(
        "UPDATE grants SET revoked = false WHERE cause = $1 AND revoked
         RETURNING exports, remaining, member_seconds, granted_at",
        cause,
    );
    if let Some(lot) = lot.fetch_optional(&mut *tx).await?.filter(|lot| lot.granted_at.is_some()) {
        let exports_lost = lot.remaining - lot.exports;
        let change =
            Change { exports: lot.remaining, member_seconds: lot.member_seconds, exports_lost };
        grants::activate(tx, &account, &cause, EntryKind::Restore, change).await?;
    }
    Ok(())
}
