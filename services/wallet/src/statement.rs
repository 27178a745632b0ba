//! What a user sees of their wallet.

use axum::extract::State;
use chrono::{DateTime, Utc};
use contracts::{
    Caller, Currency, Money, OrderNo, Platform,
    personal::{CopyUserData, DataPart},
};
use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;
use web::{Json, Page, PageQuery, Problem, Query};

use crate::ledger::MovementKind;

#[derive(Serialize, ToSchema)]
pub struct WalletBalance {
    /// What can be spent.
    balance: Money,
    /// Held for a payment that is under way.
    frozen: Money,
}

#[derive(Serialize, ToSchema)]
pub struct WalletMovement {
    id: String,
    kind: MovementKind,
    order_no: OrderNo,
    /// Negative when money left the wallet.
    amount: Money,
    created_at: DateTime<Utc>,
}

/// Get the wallet
#[utoipa::path(get, path = "/api/v1/wallet", tag = "wallet", security(("bearer" = [])),
    responses((status = OK, description = "The wallet", body = WalletBalance)))]
pub async fn get_wallet(
    State(platform): State<Platform>,
    Caller(user): Caller,
) -> Result<Json<WalletBalance>, Problem> {
    let wallet =
        sqlx::query!(r#"SELECT currency AS "currency: Currency", balance, frozen FROM wallets WHERE user_id = $1"#, user.0)
            .fetch_optional(&platform.db)
            .await?
            .ok_or_else(|| Problem::not_found("wallet"))?;
    let money = |amount| Money { amount, currency: wallet.currency };
    Ok(Json(WalletBalance { balance: money(wallet.balance), frozen: money(wallet.frozen) }))
}

/// List the wallet's statement
///
/// Money that came in or went out, newest first. Holds are left out, as they move none.
#[utoipa::path(get, path = "/api/v1/wallet/movements", tag = "wallet", security(("bearer" = [])), params(PageQuery),
    responses((status = OK, description = "One page", body = Page<WalletMovement>)))]
pub async fn list_wallet_movements(
    State(platform): State<Platform>,
    Caller(user): Caller,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<WalletMovement>>, Problem> {
    let rows = sqlx::query!(
        r#"SELECT seq, kind AS "kind: MovementKind", order_no, amount, currency AS "currency: Currency", e.created_at
           FROM wallet_entries e JOIN wallets USING (user_id)
           WHERE user_id = $1 AND seq < $2 AND account IN ('balance', 'frozen') AND kind NOT IN ('hold', 'hold_released')
           ORDER BY seq DESC LIMIT $3"#,
        user.0,
        page.cursor()?.unwrap_or(i64::MAX),
        page.rows_to_fetch(),
    )
    .fetch_all(&platform.db)
    .await?;
    let movements = rows.into_iter().map(|row| WalletMovement {
        id: row.seq.to_string(),
        kind: row.kind,
        order_no: row.order_no.into(),
        amount: Money { amount: row.amount, currency: row.currency },
        created_at: row.created_at,
    });
    Ok(Json(page.page(movements.collect(), |movement| movement.id.clone())))
}

pub async fn copy(tx: &mut PgConnection, call: CopyUserData) -> Result<DataPart, Problem> {
    let wallet = sqlx::query_scalar!(
        r#"SELECT jsonb_build_object('currency', currency, 'balance', balance, 'frozen', frozen, 'entries', ARRAY(
               SELECT to_jsonb(entry) FROM (SELECT created_at, kind, order_no, account, amount FROM wallet_entries
                   WHERE user_id = $1 AND account IN ('balance', 'frozen') ORDER BY seq) entry)) AS "wallet!"
           FROM wallets WHERE user_id = $1"#,
        call.user_id.0,
    );
    Ok(DataPart::only("wallet.json", wallet.fetch_one(tx).await?))
}
