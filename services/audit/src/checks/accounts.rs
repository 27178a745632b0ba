//! A user's wallet and entitlement equal their ledgers, and belong to someone.
//!
//! One statement reads a balance with its ledger, so both are of the same instant.

use std::collections::HashSet;

use chrono::{DateTime, TimeDelta, Utc};
use contracts::UserId;

use crate::{
    App,
    fault::{Fault, Kind},
};

pub async fn faults(app: &App, keys: &[String]) -> anyhow::Result<Vec<Fault>> {
    let ids = keys.iter().map(|key| key.parse()).collect::<Result<Vec<i64>, _>>()?;
    // Before the wallets, since a wallet is made before its user.
    let users = sqlx::query_scalar!("SELECT user_id FROM users WHERE user_id = ANY ($1)", &ids);
    let users = users.fetch_all(&app.books.user).await?.into_iter().collect();
    let mut faults = wallets(app, &ids, &users).await?;
    faults.extend(entitlements(app, &ids).await?);
    faults.extend(causes(app, &ids, &users).await?);
    faults.extend(reservations(app, &ids).await?);
    faults.extend(erasures(app, &ids).await?);
    Ok(faults)
}

fn fault(user_id: i64, kind: Kind, subject: impl ToString, detail: impl ToString) -> Fault {
    Fault { user_id: Some(UserId(user_id)), ..Fault::new(user_id, kind, subject, detail) }
}

async fn wallets(app: &App, ids: &[i64], users: &HashSet<i64>) -> sqlx::Result<Vec<Fault>> {
    let wallets = sqlx::query!(
        r#"SELECT user_id, balance, frozen, created_at, ledger_balance AS "ledger_balance!", ledger_frozen AS "ledger_frozen!",
                  (SELECT movement_id FROM wallet_entries WHERE user_id = wallets.user_id
                   GROUP BY movement_id HAVING sum(amount) <> 0 ORDER BY movement_id LIMIT 1) AS lopsided
           FROM wallets,
           LATERAL (SELECT coalesce(sum(amount) FILTER (WHERE account = 'balance'), 0)::bigint AS ledger_balance,
                           coalesce(sum(amount) FILTER (WHERE account = 'frozen'), 0)::bigint AS ledger_frozen
                    FROM wallet_entries WHERE user_id = wallets.user_id) ledger
           WHERE user_id = ANY ($1)"#,
        ids,
    );
    let wallets = wallets.fetch_all(&app.books.wallet).await?;
    let without = users.iter().filter(|&&id| wallets.iter().all(|wallet| wallet.user_id != id));
    let mut faults: Vec<_> =
        without.map(|&id| fault(id, Kind::WalletMissing, id, "The user has no wallet.")).collect();
    // The sweep comes round within a quarter of the grace period.
    let swept_within = app.orphan_wallet_grace * 5 / 4 + app.settings.audit_deadline;
    for wallet in wallets {
        let id = wallet.user_id;
        let (held, booked) =
            ((wallet.balance, wallet.frozen), (wallet.ledger_balance, wallet.ledger_frozen));
        if held != booked {
            let detail = format!(
                "Balance and frozen are {held:?} minor units, but the ledger gives {booked:?}."
            );
            faults.push(fault(id, Kind::WalletDiffers, id, detail));
        }
        if let Some(movement) = wallet.lopsided {
            faults.push(fault(
                id,
                Kind::WalletUnbalanced,
                movement,
                "The movement's entries do not sum to zero.",
            ));
        }
        if held.0 < 0 || held.1 < 0 {
            faults.push(fault(
                id,
                Kind::BalanceNegative,
                "wallet",
                format!("Balance and frozen are {held:?} minor units."),
            ));
        }
        if !users.contains(&id) && wallet.created_at + swept_within < Utc::now() {
            faults.push(fault(
                id,
                Kind::WalletOrphaned,
                id,
                "The wallet has no user, and its grace period is over.",
            ));
        }
    }
    Ok(faults)
}

async fn entitlements(app: &App, ids: &[i64]) -> sqlx::Result<Vec<Fault>> {
    let accounts = sqlx::query!(
        r#"SELECT user_id, exports_left, member_until, booked AS "booked!", times, seconds,
                  (SELECT coalesce(sum(remaining), 0) FROM grants WHERE user_id = entitlements.user_id AND NOT revoked) AS "in_lots!"
           FROM entitlements,
           LATERAL (SELECT coalesce(sum(exports), 0) AS booked,
                           array_agg(at ORDER BY seq) FILTER (WHERE member_seconds <> 0) AS times,
                           array_agg(member_seconds ORDER BY seq) FILTER (WHERE member_seconds <> 0) AS seconds
                    FROM entitlement_ledger WHERE user_id = entitlements.user_id) ledger
           WHERE user_id = ANY ($1)"#,
        ids,
    );
    let mut faults = Vec::new();
    for account in accounts.fetch_all(&app.books.entitlement).await? {
        let (id, left, booked, in_lots) =
            (account.user_id, i64::from(account.exports_left), account.booked, account.in_lots);
        if left != booked || left != in_lots {
            let detail = format!(
                "{left} exports are left, but the ledger gives {booked} and the grants {in_lots}."
            );
            faults.push(fault(id, Kind::EntitlementDiffers, "exports", detail));
        }
        let replayed = replay_membership(
            account.times.into_iter().flatten().zip(account.seconds.into_iter().flatten()),
        );
        if replayed != account.member_until {
            let [stored, replayed] = [account.member_until, replayed]
                .map(|end| end.map_or("none".into(), |it| it.to_rfc3339()));
            let detail =
                format!("The end of membership is {stored}, but the ledger gives {replayed}.");
            faults.push(fault(id, Kind::EntitlementDiffers, "membership", detail));
        }
        if left < 0 {
            faults.push(fault(
                id,
                Kind::BalanceNegative,
                "exports",
                format!("{left} exports are left."),
            ));
        }
    }
    Ok(faults)
}

/// More time starts when the membership ends, or at once if it has ended.
fn replay_membership(entries: impl Iterator<Item = (DateTime<Utc>, i64)>) -> Option<DateTime<Utc>> {
    entries.fold(None, |end, (at, seconds)| {
        let start = if seconds > 0 { end.max(Some(at)) } else { end };
        start?.checked_add_signed(TimeDelta::try_seconds(seconds)?)
    })
}

/// A grant that no order bought comes from its user's sign-up or from a row of a bulk grant.
async fn causes(app: &App, ids: &[i64], users: &HashSet<i64>) -> sqlx::Result<Vec<Fault>> {
    let gifts = sqlx::query!(
        r#"SELECT user_id AS "user_id!", format('gift:%s:%s', batch_id, item) AS "cause!", days, exports,
                  state = 'granted' AS "granted!"
           FROM bulk_grant_rows WHERE user_id = ANY ($1) AND state <> 'refused'"#,
        ids,
    );
    let gifts = gifts.fetch_all(&app.db).await?;
    let grants = sqlx::query!(
        "SELECT user_id, cause, days, exports FROM grants WHERE user_id = ANY ($1) AND cause NOT LIKE 'order:_%'",
        ids
    );
    let grants = grants.fetch_all(&app.books.entitlement).await?;
    let uncaused = grants.iter().filter(|grant| {
        let is_for_signing_up =
            grant.cause == format!("signup:{}", grant.user_id) && users.contains(&grant.user_id);
        let terms = (grant.user_id, &grant.cause, grant.days, grant.exports);
        !is_for_signing_up
            && gifts
                .iter()
                .all(|gift| (gift.user_id, &gift.cause, gift.days, gift.exports) != terms)
    });
    let lost = gifts
        .iter()
        .filter(|gift| gift.granted && grants.iter().all(|grant| grant.cause != gift.cause));
    let uncaused = uncaused.map(|it| {
        fault(it.user_id, Kind::GrantWithoutCause, &it.cause, "No sign-up or bulk grant gave this.")
    });
    let lost = lost.map(|it| {
        fault(
            it.user_id,
            Kind::GrantMissing,
            &it.cause,
            "A bulk grant gave this, but it is not there.",
        )
    });
    Ok(uncaused.chain(lost).collect())
}

async fn reservations(app: &App, ids: &[i64]) -> sqlx::Result<Vec<Fault>> {
    let open = sqlx::query!(
        "SELECT user_id, r.id, expires_at FROM export_reservations r JOIN export_charges c ON c.id = charge_id
         WHERE user_id = ANY ($1)",
        ids,
    );
    let open = open.fetch_all(&app.books.entitlement).await?.into_iter().map(|it| {
        fault(
            it.user_id,
            Kind::ReservationOverdue,
            it.id,
            "An export was neither confirmed nor given back.",
        )
        .due(it.expires_at + app.settings.audit_deadline)
    });
    Ok(open.collect())
}

async fn erasures(app: &App, ids: &[i64]) -> sqlx::Result<Vec<Fault>> {
    let unfinished = sqlx::query!(
        "SELECT user_id, state, last_error, updated_at FROM erasures WHERE user_id = ANY ($1) AND state IN ('settling', 'erasing')",
        ids,
    );
    let unfinished = unfinished.fetch_all(&app.books.user).await?.into_iter().map(|it| {
        let may_wait_for_refund = it.state == "settling" && it.last_error.is_none();
        let allowed = if may_wait_for_refund {
            app.settings.audit_refund_deadline
        } else {
            app.settings.audit_deadline
        };
        let why = it.last_error.map(|error| format!(" Last error: {error}")).unwrap_or_default();
        fault(
            it.user_id,
            Kind::ErasureStuck,
            it.user_id,
            format!("The erasure is still {}.{why}", it.state),
        )
        .due(it.updated_at + allowed)
    });
    Ok(unfinished.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn membership_extends_from_its_end_or_from_the_grant_whichever_is_later() {
        let at = |seconds| DateTime::from_timestamp(seconds, 0).unwrap();
        let end = |entries: &[(i64, i64)]| {
            replay_membership(entries.iter().map(|&(time, seconds)| (at(time), seconds)))
        };
        assert_eq!(end(&[]), None);
        assert_eq!(end(&[(0, 100), (50, 100)]), Some(at(200)));
        assert_eq!(end(&[(0, 100), (150, 100)]), Some(at(250)));
        assert_eq!(end(&[(0, 100), (10, 100), (20, -100)]), Some(at(100)));
    }
}
