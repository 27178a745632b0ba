//! The money is taken outright, and given back if the order does not go through.

use anyhow::Result;

use super::{
    Protocol,
    books::{Books, Purchase},
};

pub struct Saga;

impl Protocol for Saga {
    async fn buy(&self, books: &Books, purchase: &mut Purchase) -> Result<()> {
        purchase.set_order(&books.shop, "pending").await?;
        purchase.crash_point()?;
        once(books, purchase, "INSERT INTO debits VALUES ($1) ON CONFLICT DO NOTHING", -1).await?;
        purchase.crash_point()?;
        purchase.set_order(&books.shop, "paid").await?;
        purchase.note_paid();
        Ok(())
    }

    async fn recover(&self, books: &Books) -> Result<()> {
        for mut purchase in books.orders("pending").await? {
            once(books, &mut purchase, "DELETE FROM debits WHERE purchase = $1", 1).await?;
            purchase.set_order(&books.shop, "closed").await?;
        }
        Ok(())
    }
}

/// Changes the balance only if `record` changes a row.
async fn once(
    books: &Books,
    purchase: &mut Purchase,
    record: &'static str,
    change: i32,
) -> Result<()> {
    let mut tx = books.wallet.begin().await?;
    if sqlx::query(record).bind(purchase.id).execute(&mut *tx).await?.rows_affected() == 1 {
        purchase.change_wallet(&mut tx, change, 0).await?;
    }
    tx.commit().await?;
    purchase.note_unlocked();
    Ok(())
}
