//! The PostgreSQL and Redis of one comparison. Commits are flushed to disk.

use anyhow::Result;
use cache::{Redis, Servers};
use servers::{Directory, Server, postgres::Durability};
use sqlx::{AssertSqlSafe, PgPool, migrate::Migrator, postgres::PgPoolOptions};
use testkit::{Scratch, TestRedis};
use url::Url;

const CONNECTIONS: u32 = 70;

pub struct Stores {
    pub redis: Redis,
    url: Url,
    _running: (TestRedis, Server, Directory, Scratch),
}

impl Stores {
    pub async fn start() -> Result<Self> {
        let scratch = Scratch::new();
        let directory = scratch.directory().await;
        let start = || servers::postgres::start(&directory, Durability::Durable);
        // Two-phase commit is off by default, and turning it on takes a restart.
        let (first, url) = start().await?;
        let allow = sqlx::raw_sql("ALTER SYSTEM SET max_prepared_transactions = 100");
        allow.execute(&PgPool::connect(url.as_str()).await?).await?;
        first.stop().await;
        let (postgres, url) = start().await?;
        let redis = testkit::redis().await;
        Ok(Self { redis: connect(&redis)?, url, _running: (redis, postgres, directory, scratch) })
    }

    /// A new database.
    pub async fn database(&self, migrators: &[Migrator], schema: &'static str) -> Result<PgPool> {
        let name = format!("compared_{}", rand::random::<u32>());
        let create = sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}")));
        create.execute(&PgPool::connect(self.url.as_str()).await?).await?;
        let options = PgPoolOptions::new().max_connections(CONNECTIONS).test_before_acquire(false);
        let db = options.connect(self.url.join(&name)?.as_str()).await?;
        for migrator in migrators {
            migrator.run(&db).await?;
        }
        sqlx::raw_sql(schema).execute(&db).await?;
        Ok(db)
    }
}

pub fn connect(server: &TestRedis) -> Result<Redis> {
    Ok(Redis::new(Servers::single(server.url().parse()?))?)
}
