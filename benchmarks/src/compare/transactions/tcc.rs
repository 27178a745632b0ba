//! The money is held, the order's state decides, and the hold is then confirmed or cancelled.

use anyhow::Result;
use transactions::tcc::{self, Step};

use super::{
    Protocol,
    books::{Books, Purchase},
};

pub struct Tcc;

enum Call {
    Try,
    Confirm,
    Cancel,
}

impl Protocol for Tcc {
    async fn buy(&self, books: &Books, purchase: &mut Purchase) -> Result<()> {
        purchase.set_order(&books.shop, "pending").await?;
        purchase.crash_point()?;
        call_wallet(books, purchase, Call::Try).await?;
        purchase.crash_point()?;
        purchase.set_order(&books.shop, "paid").await?;
        purchase.note_paid();
        purchase.crash_point()?;
        call_wallet(books, purchase, Call::Confirm).await
    }

    async fn recover(&self, books: &Books) -> Result<()> {
        for mut purchase in books.orders("pending").await? {
            call_wallet(books, &mut purchase, Call::Cancel).await?;
            purchase.set_order(&books.shop, "closed").await?;
        }
        for mut purchase in books.orders("paid").await? {
            call_wallet(books, &mut purchase, Call::Confirm).await?;
        }
        Ok(())
    }
}

async fn call_wallet(books: &Books, purchase: &mut Purchase, call: Call) -> Result<()> {
    let (mut tx, branch) = (books.wallet.begin().await?, purchase.id.to_string());
    let (step, balance, held) = match call {
        Call::Try => (tcc::attempt(&mut tx, &branch).await?, -1, 1),
        Call::Confirm => (tcc::confirm(&mut tx, &branch).await?, 0, -1),
        Call::Cancel => (tcc::cancel(&mut tx, &branch).await?, 1, -1),
    };
    if step == Step::Apply {
        purchase.change_wallet(&mut tx, balance, held).await?;
    }
    tx.commit().await?;
    purchase.note_unlocked();
    Ok(())
}
