//! One database for each service.

use std::time::Duration;

use anyhow::Context;
use contracts::{Platform, Service};
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, PgConnection, PgExecutor, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use url::Url;

use super::schema;
use crate::settings::Settings;

/// No request waits longer for a connection or a row lock, and no stalled process holds one longer.
const PATIENCE: Duration = Duration::from_secs(10);
const SESSION_LIMITS: [(&str, &str); 2] =
    [("lock_timeout", "10s"), ("idle_in_transaction_session_timeout", "30s")];
/// A connection that has just answered is not pinged before its next use.
const TRUSTED_FOR: Duration = Duration::from_millis(250);
/// Any number that other programs on the server are unlikely to lock.
const MIGRATION_LOCK: i64 = 0x7669_7461_6500;

pub async fn connect(url: &Url, connections: u32) -> anyhow::Result<PgPool> {
    let options = PgConnectOptions::from_url(url)?.options(SESSION_LIMITS);
    // A pool would keep trying, and then report a timeout in place of the cause.
    options.connect().await.with_context(|| unreachable(url))?.close().await?;
    Ok(PgPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(PATIENCE)
        .test_before_acquire(false)
        .before_acquire(|connection, about| {
            Box::pin(async move {
                if about.idle_for > TRUSTED_FOR {
                    connection.ping().await?;
                }
                Ok(true)
            })
        })
        .connect_lazy_with(options))
}

/// A connection for work on whole databases, which no other migration or restore runs beside.
pub async fn lock_server(settings: &Settings) -> anyhow::Result<PgConnection> {
    let mut server = connect_to_server(settings).await?;
    sqlx::query("SELECT pg_advisory_lock($1)").bind(MIGRATION_LOCK).execute(&mut server).await?;
    Ok(server)
}

pub async fn connect_to_server(settings: &Settings) -> anyhow::Result<PgConnection> {
    let url = settings.postgres_url.as_ref().context("set VITAE_POSTGRES_URL")?;
    let options = PgConnectOptions::from_url(url)?;
    let options =
        if options.get_database().is_some() { options } else { options.database("postgres") };
    options.connect().await.with_context(|| unreachable(url))
}

/// The services that have a database on this server.
pub async fn existing(server: impl PgExecutor<'_>) -> sqlx::Result<Vec<Service>> {
    let names: Vec<String> =
        sqlx::query_scalar("SELECT datname::text FROM pg_database").fetch_all(server).await?;
    Ok(Service::ALL
        .iter()
        .copied()
        .filter(|service| names.contains(&format!("vitae_{service}")))
        .collect())
}

pub async fn migrate(settings: &Settings) -> anyhow::Result<()> {
    let mut server = lock_server(settings).await?;
    let existing = existing(&mut server).await?;
    super::sandbox::keep_databases_apart(settings, &existing)?;
    let open = async |service| {
        anyhow::Ok(PgPool::connect(settings.database_url(service)?.as_str()).await?)
    };
    // All are looked at before any is changed.
    for &service in &existing {
        let db = open(service).await?;
        schema::compare(service, &db).await?;
        db.close().await;
    }
    for service in settings.services().into_iter().filter(|service| service.has_database()) {
        let name = format!("vitae_{service}");
        if !existing.contains(&service) {
            let create = sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}")));
            create
                .execute(&mut server)
                .await
                .with_context(|| format!("cannot create the database {name}"))?;
        }
        let db = open(service).await?;
        schema::bring_up_to_date(service, &db)
            .await
            .with_context(|| format!("cannot migrate {name}"))?;
        db.close().await;
    }
    Ok(server.close().await?)
}

pub fn quoted(identifier: &str) -> String {
    format!("\"{}\"", identifier.replace('"', "\"\""))
}

fn unreachable(url: &Url) -> String {
    format!(
        "cannot connect to PostgreSQL at {}:{}{}",
        url.host_str().unwrap_or_default(),
        url.port().unwrap_or(5432),
        url.path()
    )
}

pub fn start_cleaning(settings: &Settings, platform: &Platform) {
    let state =
        (platform.clone(), settings.tuning.dedup_retention, settings.tuning.recovery_retention);
    platform.every(
        "forget old records",
        Duration::from_secs(600),
        state,
        |(platform, dedup, recovery)| async move {
            if !platform.service.subscriptions().is_empty() {
                platform.inbox.forget_done_older_than(dedup).await?;
            }
            if platform.service.has_idempotency_keys() {
                idempotency::forget_older_than(&platform.db, dedup).await?;
            }
            if platform.service.has_recovery_log() {
                transactions::recovery::forget_older_than(&platform.db, recovery).await?;
            }
            Ok(())
        },
    );
}
