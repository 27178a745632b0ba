//! Eight sources of ids: how fast each gives them, and what they cost as a primary key.

use std::time::Instant;

use anyhow::Result;
use ids::{Segments, Snowflakes};
use redis::AsyncCommands;
use sqlx::{AssertSqlSafe, Encode, PgPool, Postgres, Type, postgres::PgHasArrayType};
use uuid::Uuid;

use super::{stores::Stores, table::Table};
use crate::timings::ms_since;

const COUNT: usize = 1_000_000;
const SEGMENT: u32 = 1000;
const RING: usize = 65_536;
const ROWS_A_COMMIT: usize = 1000;

pub async fn compare(stores: &Stores) -> Result<Vec<Table>> {
    let db = &stores.database(&[ids::migrator()], "CREATE SEQUENCE counter").await?;
    let mut table = Table::new(
        "ids",
        "A million ids, taken one by one and then stored as a primary key",
        &[
            ["Ids", "a second"],
            ["Worst wait", "ms"],
            ["Index", "MB"],
            ["Rows inserted", "a second"],
        ],
    );
    table.add("UUID v4", &measure(db, async || Ok(Uuid::new_v4())).await?);
    table.add("UUID v7 (Vitae)", &measure(db, async || Ok(Uuid::now_v7())).await?);

    let snowflakes = Snowflakes::lease(db.clone()).await?;
    table.add("Snowflake (Vitae)", &measure(db, async || Ok(snowflakes.next()?)).await?);
    let (ahead, mut ring) = tokio::sync::mpsc::channel(RING);
    let snowflakes = Snowflakes::lease(db.clone()).await?;
    tokio::spawn(async move { while ahead.send(snowflakes.next()).await.is_ok() {} });
    let from_ring =
        async || Ok(ring.recv().await.ok_or_else(|| anyhow::anyhow!("no filler"))??);
    table.add("Snowflake, ring buffer", &measure(db, from_ring).await?);

    let mut held = db.acquire().await?;
    let next =
        async || Ok(sqlx::query_scalar("SELECT nextval('counter')").fetch_one(&mut *held).await?);
    table.add("PostgreSQL sequence", &measure::<i64>(db, next).await?);
    let mut redis = stores.redis.clone();
    table.add(
        "Redis INCR",
        &measure::<i64>(db, async || Ok(redis.incr("counter", 1).await?)).await?,
    );

    let segments = Segments::open(db.clone(), "compared", SEGMENT).await?;
    table.add(
        "Segments, PostgreSQL (Vitae)",
        &measure(db, async || Ok(segments.next().await?)).await?,
    );
    let mut segment = 0..0;
    let from_redis = async || {
        if segment.is_empty() {
            let end: i64 = redis.incr("segments", SEGMENT).await?;
            segment = end - i64::from(SEGMENT)..end;
        }
        segment.start += 1;
        Ok(segment.start)
    };
    table.add("Segments, Redis", &measure(db, from_redis).await?);
    Ok(vec![table])
}

async fn measure<Id>(db: &PgPool, mut next: impl AsyncFnMut() -> Result<Id>) -> Result<[f64; 4]>
where
    Id: Type<Postgres> + PgHasArrayType + for<'q> Encode<'q, Postgres> + Sync,
{
    let (mut ids, mut worst_ms, began) = (Vec::with_capacity(COUNT), 0.0, Instant::now());
    for _ in 0..COUNT {
        let asked = Instant::now();
        ids.push(next().await?);
        worst_ms = ms_since(asked).max(worst_ms);
    }
    let rate = COUNT as f64 / began.elapsed().as_secs_f64();

    // The key also proves that no id came twice.
    let (keys, kind) = (format!("keys_{}", rand::random::<u32>()), Id::type_info());
    let create = format!("CREATE TABLE {keys} (id {kind} PRIMARY KEY); CHECKPOINT");
    sqlx::raw_sql(AssertSqlSafe(create)).execute(db).await?;
    let began = Instant::now();
    for batch in ids.chunks(ROWS_A_COMMIT) {
        let insert = AssertSqlSafe(format!("INSERT INTO {keys} SELECT unnest($1)"));
        sqlx::query(insert).bind(batch).execute(db).await?;
    }
    let inserts = COUNT as f64 / began.elapsed().as_secs_f64();
    let size = sqlx::query_scalar("SELECT pg_indexes_size($1::regclass)").bind(keys);
    let bytes: i64 = size.fetch_one(db).await?;
    Ok([rate, worst_ms, bytes as f64 / 1e6, inserts])
}
