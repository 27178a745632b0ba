//! Seals a phone under its owner's key, and erases it by destroying that key.

use anyhow::Context;
use vitae_crypto::{MasterKey, Vault};

const OWNER: i64 = 1;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    // A throw-away PostgreSQL and master key. Use your own pool, and a key that is kept.
    let (db, folder) = (testkit::database().await, tempfile::tempdir()?);
    vitae_crypto::migrator().run(&db).await?;
    let vault =
        Vault::open_or_create(&db, &MasterKey::File(folder.path().join("master.key"))).await?;

    let mut tx = db.begin().await?;
    let key = vault.create_owner_key(&mut tx, OWNER).await?.context("the owner was erased")?;
    let sealed = key.seal("phone", b"+8613700010000");
    assert_eq!(key.open("phone", &sealed)?, b"+8613700010000");
    assert!(key.open("name", &sealed).is_err(), "a value opens only in its own place");

    vault.destroy_owner_key(&mut tx, OWNER).await?;
    assert!(vault.create_owner_key(&mut tx, OWNER).await?.is_none());
    Ok(tx.commit().await?)
}
