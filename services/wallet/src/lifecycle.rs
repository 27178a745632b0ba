//! A wallet is made before its user, and removed if that user never comes.

use contracts::{
    UserId,
    wallet::{CreateWallet, ListUnsweptWallets, SweepWallets, WALLET_CURRENCY},
};
use sqlx::PgConnection;
use web::Problem;

pub async fn create(tx: &mut PgConnection, call: CreateWallet) -> Result<(), Problem> {
    sqlx::query!(
        "INSERT INTO wallets (user_id, currency) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        call.user_id.0,
        WALLET_CURRENCY.code(),
    )
    .execute(tx)
    .await?;
    Ok(())
}

pub async fn list_unswept(
    tx: &mut PgConnection,
    call: ListUnsweptWallets,
) -> Result<Vec<UserId>, Problem> {
    let old_enough = sqlx::query_scalar!(
        r#"SELECT user_id AS "user_id: UserId" FROM wallets
           WHERE NOT swept AND created_at < now() - make_interval(secs => $1) ORDER BY created_at LIMIT 500"#,
        call.min_age_seconds,
    );
    Ok(old_enough.fetch_all(tx).await?)
}

pub async fn sweep(tx: &mut PgConnection, call: SweepWallets) -> Result<(), Problem> {
    sqlx::query!("UPDATE wallets SET swept = true WHERE user_id = ANY ($1)", &call.owned as _)
        .execute(&mut *tx)
        .await?;
    // One that has ever held money is kept, for the audit to report.
    sqlx::query!(
        "WITH kept AS (
             UPDATE wallets SET swept = true
             WHERE user_id = ANY ($1) AND EXISTS (SELECT FROM wallet_entries WHERE user_id = wallets.user_id)
             RETURNING user_id
         )
         DELETE FROM wallets WHERE user_id = ANY ($1) AND user_id NOT IN (SELECT user_id FROM kept)",
        &call.orphans as _,
    )
    .execute(tx)
    .await?;
    Ok(())
}
