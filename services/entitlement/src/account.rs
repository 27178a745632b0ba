//! The only way that an entitlement changes: a ledger entry, under its row lock.

use chrono::{DateTime, Utc};
use contracts::{UserId, order::Grants};
use sqlx::PgConnection;

use crate::{Rules, grants};

#[derive(Debug, Clone, Copy, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum EntryKind {
    Grant,
    Revoke,
    Restore,
    Reserve,
    Release,
    Use,
}

#[derive(Debug, Default)]
pub struct Change {
    pub exports: i32,
    pub member_seconds: i64,
    pub exports_lost: i32,
}

/// An entitlement whose row this transaction has locked.
pub struct Account {
    pub user_id: UserId,
    pub is_member: bool,
}

impl Account {
    /// Whatever touches an account first opens it with its free exports, so they are there from
    /// the moment of sign-up without a call or an event that could lag.
    pub async fn lock(tx: &mut PgConnection, user_id: UserId, rules: Rules) -> sqlx::Result<Self> {
        let mut is_new = false;
        loop {
            let found = sqlx::query_scalar!(
                "SELECT member_until > now() FROM entitlements WHERE user_id = $1 FOR NO KEY UPDATE",
                user_id.0
            );
            if let Some(is_member) = found.fetch_optional(&mut *tx).await? {
                let account = Self { user_id, is_member: is_member.unwrap_or(false) };
                if is_new {
                    let free = Grants { days: 0, exports: rules.settings.free_exports.into() };
                    grants::grant(tx, &account, &format!("signup:{user_id}"), free).await?;
                }
                return Ok(account);
            }
            let open = sqlx::query!(
                "INSERT INTO entitlements (user_id) VALUES ($1) ON CONFLICT DO NOTHING",
                user_id.0
            );
            is_new = open.execute(&mut *tx).await?.rows_affected() == 1;
        }
    }

    /// Returns the membership's new end.
    pub async fn post(
        &self,
        tx: &mut PgConnection,
        cause: &str,
        kind: EntryKind,
        change: Change,
    ) -> sqlx::Result<Option<DateTime<Utc>>> {
        sqlx::query_scalar!(
            "WITH entry AS (
                 INSERT INTO entitlement_ledger (user_id, cause, kind, exports, member_seconds, exports_lost)
                 VALUES ($1, $2, $3, $4, $5::bigint, $6)
             )
             UPDATE entitlements
             SET exports_left = exports_left + $4,
                 member_until = CASE WHEN $5 > 0 THEN greatest(member_until, now()) ELSE member_until END
                                + make_interval(secs => $5)
             WHERE user_id = $1 RETURNING member_until",
            self.user_id.0,
            cause,
            kind as _,
            change.exports,
            change.member_seconds,
            change.exports_lost,
        )
        .fetch_one(tx)
        .await
    }
}
