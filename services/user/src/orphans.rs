//! Removes wallets whose registration never finished.

use contracts::{
    UserId,
    wallet::{ListUnsweptWallets, SweepWallets},
};

use crate::App;

pub async fn sweep(app: App) -> anyhow::Result<()> {
    let unswept =
        ListUnsweptWallets { min_age_seconds: app.settings.orphan_wallet_grace.as_secs_f64() };
    loop {
        let wallets = app.platform.peers.call(&unswept).await?;
        if wallets.is_empty() {
            return Ok(());
        }
        let orphans = abandon_unclaimed(&app, &wallets).await?;
        let owned = wallets.into_iter().filter(|id| !orphans.contains(id)).collect();
        app.platform.peers.call(&SweepWallets { owned, orphans }).await?;
    }
}

/// Claims each id that has no user before its wallet goes, so a registration that is merely slow
/// fails, and cannot create a user whose wallet is gone.
async fn abandon_unclaimed(app: &App, wallets: &[UserId]) -> sqlx::Result<Vec<UserId>> {
    let db = &app.db;
    sqlx::query!(
        "INSERT INTO user_id_claims (user_id, abandoned) SELECT unnest($1::bigint[]), true ON CONFLICT DO NOTHING",
        wallets as _
    )
    .execute(db)
    .await?;
    sqlx::query_scalar!(r#"SELECT user_id AS "id: UserId" FROM user_id_claims WHERE user_id = ANY ($1) AND abandoned"#, wallets as _)
        .fetch_all(db)
        .await
}
