//! An event goes from one database to another, and takes effect once although it arrives twice.

use std::time::Duration;

use sqlx::PgConnection;
use uuid::Uuid;
use vitae_messaging::{
    Message,
    inbox::{Handler, Inbox},
    outbox::{self, Outbox},
};

struct Ship;

impl Handler for Ship {
    async fn handle(&self, tx: &mut PgConnection, message: Message) -> anyhow::Result<()> {
        sqlx::query("INSERT INTO parcels VALUES ($1)").bind(message.key).execute(tx).await?;
        Ok(())
    }
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    // Throw-away databases. Use your own pools.
    let (shop, warehouse) = (testkit::database().await, testkit::database().await);
    vitae_messaging::migrator().run(&shop).await?;
    vitae_messaging::migrator().run(&warehouse).await?;
    sqlx::query("CREATE TABLE parcels (order_no text)").execute(&warehouse).await?;
    let inbox = Inbox::new(warehouse.clone(), &["Paid"], Duration::from_secs(10));

    let (key, kind) = ("order-1".into(), "Paid".into());
    let paid = Message { id: Uuid::new_v4(), key, kind, payload: 2900.into(), trace: None };
    // The change that causes it goes into the same transaction.
    let mut tx = shop.begin().await?;
    outbox::push(&mut tx, &paid).await?;
    tx.commit().await?;

    // A service spawns `Outbox::relay` and `Inbox::run`, which repeat these steps.
    Outbox::new(shop).relay_batch(&vec![inbox.clone()]).await?;
    assert_eq!(inbox.handle_batch(&Ship).await?, 1);
    inbox.accept(&[paid]).await?;
    inbox.handle_batch(&Ship).await?;
    assert_eq!(sqlx::query("SELECT FROM parcels").fetch_all(&warehouse).await?.len(), 1);
    Ok(())
}
