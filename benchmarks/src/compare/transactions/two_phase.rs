//! Both databases promise to commit. The coordinator logs its decision, and only then tells them.

use anyhow::Result;
use sqlx::{AssertSqlSafe, PgExecutor};

use super::{
    Protocol,
    books::{Books, Purchase},
};

pub struct TwoPhase;

impl Protocol for TwoPhase {
    async fn buy(&self, books: &Books, purchase: &mut Purchase) -> Result<()> {
        // A prepared transaction's name is unique across a server's databases.
        let [at_wallet, at_shop] = ["wallet", "shop"].map(|side| format!("{}:{side}", purchase.id));
        let (mut wallet, mut shop) = (books.wallet.acquire().await?, books.shop.acquire().await?);
        sqlx::raw_sql("BEGIN").execute(&mut *wallet).await?;
        purchase.change_wallet(&mut wallet, -1, 0).await?;
        tell(&mut *wallet, "PREPARE TRANSACTION", &at_wallet).await?;
        purchase.crash_point()?;
        sqlx::raw_sql("BEGIN").execute(&mut *shop).await?;
        purchase.set_order(&mut *shop, "paid").await?;
        tell(&mut *shop, "PREPARE TRANSACTION", &at_shop).await?;
        purchase.crash_point()?;

        let decide = sqlx::query("INSERT INTO decisions VALUES ($1)").bind(purchase.id.to_string());
        decide.execute(&mut *shop).await?;
        purchase.crash_point()?;

        tell(&mut *wallet, "COMMIT PREPARED", &at_wallet).await?;
        purchase.note_unlocked();
        purchase.crash_point()?;
        tell(&mut *shop, "COMMIT PREPARED", &at_shop).await?;
        purchase.note_paid();
        Ok(())
    }

    /// Whatever is prepared and has no decision in the log is presumed aborted.
    async fn recover(&self, books: &Books) -> Result<()> {
        for db in [&books.wallet, &books.shop] {
            let in_doubt = sqlx::query_scalar::<_, String>(
                "SELECT gid FROM pg_prepared_xacts WHERE database = current_database()",
            );
            for name in in_doubt.fetch_all(db).await? {
                let decision =
                    sqlx::query("SELECT FROM decisions WHERE purchase = split_part($1, ':', 1)");
                let decided = decision.bind(&name).fetch_optional(&books.shop).await?.is_some();
                tell(db, if decided { "COMMIT PREPARED" } else { "ROLLBACK PREPARED" }, &name)
                    .await?;
            }
        }
        Ok(())
    }
}

/// These commands take no parameters. A name is a UUID and a fixed word.
async fn tell(db: impl PgExecutor<'_>, command: &str, name: &str) -> Result<()> {
    sqlx::raw_sql(AssertSqlSafe(format!("{command} '{name}'"))).execute(db).await?;
    Ok(())
}
