//! The only way that a wallet's money changes: entries that sum to zero, under its row lock.
//!
//! One lock order keeps deadlocks out: the TCC branch first, then the wallet.

use contracts::{Currency, OrderNo, UserId};
use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;
use uuid::Uuid;
use web::Problem;

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Account {
    Balance,
    Frozen,
    Providers,
    Sales,
    Losses,
    Forfeits,
}

#[derive(Debug, Clone, Copy, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum MovementKind {
    TopUp,
    TopUpRevoked,
    TopUpRestored,
    Hold,
    HoldReleased,
    Purchase,
    Refund,
    /// Given up, to erase the account.
    Forfeit,
}

/// A wallet whose row this transaction has locked.
pub struct Wallet {
    user_id: UserId,
    pub currency: Currency,
    pub balance: i64,
    pub frozen: i64,
}

impl Wallet {
    pub async fn lock(tx: &mut PgConnection, user_id: UserId) -> Result<Self, Problem> {
        let locked = sqlx::query_as!(
            Self,
            r#"SELECT user_id, currency AS "currency: _", balance, frozen FROM wallets WHERE user_id = $1 FOR NO KEY UPDATE"#,
            user_id.0,
        );
        locked.fetch_optional(tx).await?.ok_or_else(|| Problem::not_found("wallet"))
    }

    /// Books one movement, made of `(from, to, amount)` transfers.
    pub async fn post(
        &self,
        tx: &mut PgConnection,
        kind: MovementKind,
        order_no: &OrderNo,
        transfers: &[(Account, Account, i64)],
    ) -> sqlx::Result<()> {
        let entries =
            transfers.iter().flat_map(|&(from, to, amount)| [(from, -amount), (to, amount)]);
        let (accounts, amounts): (Vec<_>, Vec<_>) =
            entries.filter(|&(_, amount)| amount != 0).unzip();
        sqlx::query!(
            "WITH posted AS (
                 INSERT INTO wallet_entries (movement_id, user_id, kind, order_no, account, amount)
                 SELECT $1, $2, $3, $4, * FROM unnest($5::text[], $6::bigint[])
                 RETURNING account, amount
             )
             UPDATE wallets
             SET balance = balance + (SELECT coalesce(sum(amount), 0) FROM posted WHERE account = 'balance'),
                 frozen = frozen + (SELECT coalesce(sum(amount), 0) FROM posted WHERE account = 'frozen')
             WHERE user_id = $2",
            Uuid::now_v7(),
            self.user_id.0,
            kind as _,
            order_no.as_str(),
            &accounts as _,
            &amounts,
        )
        .execute(tx)
        .await?;
        Ok(())
    }
}
