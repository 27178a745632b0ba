//! How often each way of updating a cache leaves an old value in it, and what each tier saves.

use std::time::Duration;

use anyhow::{Result, anyhow};
use cache::{Caches, InMemory, Policy, Redis, Tiered};
use futures_util::{StreamExt, TryStreamExt, future::try_join_all, stream};
use redis::AsyncCommands;
use sqlx::PgPool;
use tokio::time::sleep;

use super::{stores::Stores, table::Table};
use crate::timings::Timings;

const KEYS: i32 = 2000;
const KEYS_AT_ONCE: usize = 8;
/// Each step is held up for as long as this at random, as a busy process would be.
const STALL_MS: u64 = 10;
const SECOND_DELETE: Duration = Duration::from_millis(100);
const HOUR: Duration = Duration::from_secs(3600);
const SCHEMA: &str = "
    CREATE TABLE prices (id int PRIMARY KEY, price int NOT NULL);
    INSERT INTO prices SELECT id, 0 FROM generate_series(1, 2000) id";

#[derive(Clone, Copy, PartialEq)]
enum Way {
    UpdateTheCache,
    DeleteFirst,
    DeleteAfter,
    DoubleDelete,
    Leased,
}

struct Prices {
    way: Way,
    db: PgPool,
    redis: Redis,
    tiered: Tiered<String>,
}

pub async fn compare(stores: &Stores) -> Result<Vec<Table>> {
    let mut stale = Table::new(
        "stale-reads",
        "Stale keys of 2,000, when two writers and four readers race for each",
        &[["Once all have", "had their answer"], ["3 s later, and so", "until it expires"]],
    );
    for (name, way) in [
        ("Update the cache", Way::UpdateTheCache),
        ("Delete first", Way::DeleteFirst),
        ("Delete after", Way::DeleteAfter),
        ("Delayed double delete", Way::DoubleDelete),
        ("… and a lease to load (Vitae)", Way::Leased),
    ] {
        let prices = Prices::open(stores, way).await?;
        let at_once = count(async |id| prices.race(id).await).await?;
        sleep(Duration::from_secs(3)).await;
        stale.add(name, &[at_once, count(async |id| prices.is_stale(id).await).await?]);
        prices.db.close().await;
    }

    let mut tiers =
        Table::new("cache-tiers", "Reading one small value", &[["Median", "µs"], ["p99", "µs"]]);
    let prices = Prices { way: Way::DeleteAfter, ..Prices::open(stores, Way::Leased).await? };
    tiers.add("PostgreSQL, by key", &time(async || load(prices.db.clone(), 1).await).await?);
    tiers.add("Redis", &time(async || prices.read(1).await).await?);
    let prices = Prices { way: Way::Leased, ..prices };
    tiers.add("moka (Vitae)", &time(async || prices.read(1).await).await?);
    Ok(vec![stale, tiers])
}

impl Prices {
    async fn open(stores: &Stores, way: Way) -> Result<Self> {
        let mut redis = stores.redis.clone();
        redis.flushall::<()>().await?;
        let policy = Policy {
            in_memory: InMemory::Always,
            fresh: HOUR,
            stale: HOUR,
            in_redis: HOUR,
            jitter: HOUR,
        };
        let tiered = Caches::new(redis.clone()).tiered("prices", policy);
        Ok(Self { way, db: stores.database(&[], SCHEMA).await?, redis, tiered })
    }

    async fn race(&self, id: i32) -> Result<bool> {
        let actor = async |number| {
            stall().await;
            if number < 2 { self.write(id).await } else { self.read(id).await.map(drop) }
        };
        try_join_all((0..6).map(actor)).await?;
        self.is_stale(id).await
    }

    async fn is_stale(&self, id: i32) -> Result<bool> {
        Ok(self.read(id).await? != load(self.db.clone(), id).await?)
    }

    async fn read(&self, id: i32) -> Result<String> {
        let (db, mut redis) = (self.db.clone(), self.redis.clone());
        let slow_load = async move {
            let price = load(db, id).await;
            stall().await;
            price
        };
        if self.way == Way::Leased {
            return self
                .tiered
                .get(&id.to_string(), slow_load)
                .await
                .map_err(|error| anyhow!(error));
        }
        if let Some(cached) = redis.get(id).await? {
            return Ok(cached);
        }
        let price = slow_load.await?;
        redis.set::<_, _, ()>(id, &price).await?;
        Ok(price)
    }

    async fn write(&self, id: i32) -> Result<()> {
        let mut redis = self.redis.clone();
        let update = async {
            stall().await;
            let raise = sqlx::query_scalar(
                "UPDATE prices SET price = price + 1 WHERE id = $1 RETURNING price",
            );
            let price: i32 = raise.bind(id).fetch_one(&self.db).await?;
            stall().await;
            anyhow::Ok(price)
        };
        if self.way == Way::Leased {
            return self.tiered.change(&id.to_string(), update).await.map(drop);
        }
        if matches!(self.way, Way::DeleteFirst | Way::DoubleDelete) {
            redis.del::<_, ()>(id).await?;
        }
        let price = update.await?;
        match self.way {
            Way::UpdateTheCache => redis.set(id, price).await?,
            Way::DeleteAfter => redis.del(id).await?,
            Way::DoubleDelete => drop(tokio::spawn(async move {
                sleep(SECOND_DELETE).await;
                redis.del::<_, ()>(id).await
            })),
            Way::DeleteFirst | Way::Leased => {}
        }
        Ok(())
    }
}

async fn load(db: PgPool, id: i32) -> Result<String> {
    Ok(sqlx::query_scalar("SELECT price::text FROM prices WHERE id = $1")
        .bind(id)
        .fetch_one(&db)
        .await?)
}

async fn stall() {
    sleep(Duration::from_millis(rand::random_range(0..STALL_MS))).await;
}

async fn count(check: impl AsyncFn(i32) -> Result<bool>) -> Result<f64> {
    let checks = stream::iter(1..=KEYS).map(|id| check(id)).buffer_unordered(KEYS_AT_ONCE);
    checks.try_fold(0.0, async |sum, found| Ok(sum + f64::from(found))).await
}

async fn time(read: impl AsyncFn() -> Result<String>) -> Result<[f64; 2]> {
    let mut timings = Timings::default();
    for _ in 0..20_000 {
        timings.time(read()).await?;
    }
    Ok([50, 99].map(|percent| timings.percentile(percent) * 1000.0))
}
