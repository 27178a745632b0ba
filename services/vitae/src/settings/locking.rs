use std::time::Duration;

use anyhow::{Context, ensure};
use cache::{Redis, Servers};
use locks::Locks;
use sqlx::PgPool;

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct Locking {
    /// Where locks are kept. All instances must agree.
    #[arg(long = "locks", env = "VITAE_LOCKS", default_value = "redis", ignore_case = true)]
    store: Store,

    /// With commas between: for redlock, the URLs of 3 or more separate servers; for zookeeper, each host:port.
    #[arg(long, env = "VITAE_LOCK_SERVERS", value_delimiter = ',', hide_env_values = true)]
    lock_servers: Vec<String>,

    /// How long a process that has died keeps a lock. A living one renews it at a third of this.
    #[arg(long, env = "VITAE_LOCK_LEASE", default_value = "15s", value_parser = humantime::parse_duration)]
    lock_lease: Duration,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Store {
    Redis,
    Redlock,
    Zookeeper,
    Postgres,
}

impl Locking {
    pub fn locks(&self, redis: &Redis, db: &PgPool) -> anyhow::Result<Locks> {
        let servers = self.lock_servers.iter().map(|it| it.trim()).filter(|it| !it.is_empty());
        let (servers, lease) = (servers.collect::<Vec<_>>(), self.lock_lease);
        Ok(match self.store {
            Store::Redis => Locks::redis(redis.clone(), lease),
            Store::Postgres => Locks::postgres(db.clone(), lease),
            Store::Zookeeper => {
                ensure!(!servers.is_empty(), "for zookeeper, set VITAE_LOCK_SERVERS");
                Locks::zookeeper(&servers.join(","), lease)
            }
            Store::Redlock => {
                ensure!(
                    servers.len() >= 3,
                    "for redlock, give 3 or more URLs in VITAE_LOCK_SERVERS"
                );
                let connect = |url: &str| anyhow::Ok(Redis::new(Servers::single(url.parse()?))?);
                let all = servers.into_iter().map(connect).collect::<Result<_, _>>();
                Locks::redlock(all.context("VITAE_LOCK_SERVERS must be redis:// URLs")?, lease)
            }
        })
    }
}
