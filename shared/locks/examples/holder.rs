//! Takes a lock, and at each line of input says whether it may still write.
//!
//! `holder POSTGRES_URL redis|redlock|zookeeper|postgres SERVER,SERVER`. Run two, and pause the
//! first for longer than its lease. The crate's tests do that, with each kind.

use std::time::Duration;

use cache::{Redis, Servers};
use sqlx::PgPool;
use tokio::io::{AsyncBufReadExt, BufReader, stdin};
use uuid::Uuid;
use vitae_locks::{Fence, Locks};

const LEASE: Duration = Duration::from_secs(3);

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = std::env::args().collect();
    let [_, database, kind, servers] = &arguments[..] else {
        anyhow::bail!("give a PostgreSQL URL, a kind of lock and its servers");
    };
    let db = PgPool::connect(database).await?;
    vitae_locks::migrator().run(&db).await?;
    let redis = |url: &str| anyhow::Ok(Redis::new(Servers::single(url.parse()?))?);
    let locks = match kind.as_str() {
        "postgres" => Locks::postgres(db.clone(), LEASE),
        "zookeeper" => Locks::zookeeper(servers, LEASE),
        _ => Locks::redlock(servers.split(',').map(redis).collect::<Result<_, _>>()?, LEASE),
    };

    let guard = locks.acquire("door", Uuid::new_v4(), Duration::from_secs(60)).await?;
    let fence = Fence::issue(&db, &guard).await?;
    println!("holding");

    let mut input = BufReader::new(stdin()).lines();
    while input.next_line().await?.is_some() {
        let mut tx = db.begin().await?;
        let may_write = fence.holds(&mut tx).await?;
        // The write itself would go here, in the same transaction as the check.
        tx.commit().await?;
        println!("{}", if may_write { "may write" } else { "fenced off" });
    }
    Ok(())
}
