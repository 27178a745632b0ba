//! The wallet of a user whose account is being erased. It stays, empty, with its ledger.

use contracts::{
    OrderNo,
    wallet::{ForfeitBalance, GetWalletStanding, TopUp, WalletStanding, forfeit_changed},
};
use sqlx::PgConnection;
use web::Problem;

use crate::{
    ledger::{Account, MovementKind, Wallet},
    top_ups,
};

pub async fn standing(
    tx: &mut PgConnection,
    call: GetWalletStanding,
) -> Result<WalletStanding, Problem> {
    let wallet = Wallet::lock(tx, call.user_id).await?;
    let credited = sqlx::query!(
        r#"SELECT order_no AS "order_no: OrderNo", amount AS "amount!" FROM top_ups
           WHERE user_id = $1 AND amount IS NOT NULL AND NOT revoked ORDER BY credited_at"#,
        call.user_id.0,
    );
    let mut top_ups = Vec::new();
    for row in credited.fetch_all(&mut *tx).await? {
        let is_whole = top_ups::spent(tx, &row.order_no).await? == 0;
        top_ups.push(TopUp { order_no: row.order_no, amount: row.amount, is_whole });
    }
    Ok(WalletStanding { balance: wallet.balance, frozen: wallet.frozen, top_ups })
}

pub async fn forfeit(tx: &mut PgConnection, call: ForfeitBalance) -> Result<i64, Problem> {
    let wallet = Wallet::lock(tx, call.user_id).await?;
    let cause = OrderNo::from(format!("erasure-{}", call.erasure_id));
    let earlier = sqlx::query_scalar!(
        "SELECT amount FROM wallet_entries WHERE order_no = $1 AND account = 'forfeits'",
        cause.as_str()
    );
    if let Some(taken) = earlier.fetch_optional(&mut *tx).await? {
        return Ok(taken);
    }
    if wallet.balance > call.at_most {
        return Err(forfeit_changed());
    }
    wallet
        .post(
            tx,
            MovementKind::Forfeit,
            &cause,
            &[(Account::Balance, Account::Forfeits, wallet.balance)],
        )
        .await?;
    Ok(wallet.balance)
}
