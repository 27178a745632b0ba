//! Reads a price through memory and Redis, and changes it.

use std::{convert::Infallible, time::Duration};

use vitae_cache::{Caches, InMemory, Policy, Redis, Servers};

const POLICY: Policy = Policy {
    in_memory: InMemory::Always,
    fresh: Duration::from_secs(30),
    stale: Duration::from_secs(30),
    in_redis: Duration::from_secs(300),
    jitter: Duration::from_secs(60),
};

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    // A throw-away Redis. Use your own URL.
    let server = testkit::redis().await;
    let caches = Caches::new(Redis::new(Servers::single(server.url().parse()?))?);
    let prices = caches.tiered::<u32>("prices", POLICY);
    tokio::spawn(caches.listen());
    let query_that_finds = |price| async move { Ok::<_, Infallible>(price) };

    assert_eq!(prices.get("tea", query_that_finds(300)).await?, 300);
    assert_eq!(prices.get("tea", query_that_finds(350)).await?, 300, "the source is not asked");
    prices.change("tea", async { println!("The UPDATE goes here.") }).await;
    assert_eq!(prices.get("tea", query_that_finds(350)).await?, 350);
    Ok(())
}
