//! Each service's keys: opening them at the start, and rotating them.

use std::time::Duration;

use chrono::{DateTime, Utc};
use contracts::{Platform, Service};
use crypto::{Error, MasterKey, Vault};
use sqlx::PgPool;
use tokio::time::sleep;

use crate::settings::Settings;

/// The services that hold keys.
pub const KEYED: [Service; 3] = [Service::User, Service::Order, Service::Resume];
/// Longer than any token or code lasts that a replaced key has signed.
pub const GRACE: Duration = Duration::from_secs(3600);
const KMS_RETRY: Duration = Duration::from_secs(3);

/// Waits for as long as KMS is down. A refusal, or a wrong key, is an error.
pub async fn open_patiently(db: &PgPool, master: &MasterKey) -> Result<Vault, Error> {
    loop {
        match Vault::open_or_create(db, master).await {
            Err(down @ Error::KmsDown(_)) => tracing::warn!("waiting to start, as {down}"),
            outcome => return outcome,
        }
        sleep(KMS_RETRY).await;
    }
}

pub async fn start(
    settings: &Settings,
    master: &MasterKey,
    platform: &Platform,
) -> anyhow::Result<Vault> {
    let vault = open_patiently(&platform.db, master).await?;
    platform.jobs.spawn(vault.clone().keep_fresh());
    if let Some(age) = settings.key_rotation {
        let period = (age / 4).clamp(Duration::from_secs(1), Duration::from_secs(60));
        platform.every(
            "rotate keys",
            period,
            (platform.service, vault.clone(), age),
            keep_schedule,
        );
    }
    Ok(vault)
}

async fn keep_schedule((service, vault, age): (Service, Vault, Duration)) -> anyhow::Result<()> {
    rotate(service, &vault, Utc::now() - age, |progress| tracing::info!("{service}: {progress}"))
        .await?;
    for version in vault.destroy_replaced(GRACE).await? {
        tracing::info!("{service}: destroyed key {version}");
    }
    Ok(())
}

/// Rotates to a new key, unless one has been made `since` then. It takes up an unfinished rotation
/// wherever that stopped.
pub async fn rotate(
    service: Service,
    vault: &Vault,
    since: DateTime<Utc>,
    tell: impl Fn(String),
) -> anyhow::Result<()> {
    vault.stage_unless_made(since).await?;
    let mut keys = vault.status().await?;
    let Some(version) = keys.pop().filter(|newest| !newest.adopted).map(|newest| newest.version)
    else {
        return Ok(());
    };
    while let behind @ 1.. = vault.use_staged(version).await? {
        tell(format!("key {version} waits to be loaded by running processes: {behind}"));
        sleep(Duration::from_secs(1)).await;
    }
    tell(format!("key {version} is in use"));

    let (to_rewrap, mut rewrapped) = (keys.iter().map(|old| old.owner_keys).sum::<i64>(), 0);
    while let batch @ 1.. = vault.rewrap_batch().await? {
        rewrapped += batch;
        tell(format!("users' keys rewrapped: {rewrapped} of about {to_rewrap}"));
    }
    let (mut after, mut indexed) = (None, 0);
    while service == Service::User
        && let batch @ [.., last] = &vitae_user::reindex_phones(vault, version, after).await?[..]
    {
        (after, indexed) = (Some(*last), indexed + batch.len());
        tell(format!("phones indexed anew: {indexed}"));
    }
    vault.adopt(version).await?;
    tell(format!("rotated to key {version}"));
    Ok(())
}
