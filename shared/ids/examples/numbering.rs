//! Two processes' worth of snowflakes and of receipt numbers, from one database.

use vitae_ids::{Segments, Snowflakes};

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    // A throw-away PostgreSQL. Use your own pool.
    let db = testkit::database().await;
    vitae_ids::migrator().run(&db).await?;

    let (here, there) =
        (Snowflakes::lease(db.clone()).await?, Snowflakes::lease(db.clone()).await?);
    tokio::spawn(here.clone().keep_leased());
    let id = here.next()?;
    assert_ne!(id, there.next()?);
    println!("{id} was made at {}", vitae_ids::time_of(id));

    let here = Segments::open(db.clone(), "receipts", 1000).await?;
    let there = Segments::open(db, "receipts", 1000).await?;
    assert_eq!([here.next().await?, there.next().await?, here.next().await?], [1, 1001, 2]);
    Ok(())
}
