//! The commands that are more than one call.

pub mod account;
pub mod audit;
pub mod backup;
pub mod doctor;
pub mod keys;
pub mod operator;
pub mod recovery;
pub mod serve;

use std::io::Write;

use anyhow::Context;
use contracts::Service;
use crypto::Vault;
use sqlx::PgPool;

use crate::{
    settings::Settings,
    up::run_file,
    wiring::{databases, schema},
};

/// Unlike `println!`, this does not panic when the reader has gone.
pub fn print(text: String) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{text}")
}

/// A service's database: by the settings, else that of the `vitae up` running in the data directory.
pub async fn open_database(settings: &Settings, service: Service) -> anyhow::Result<PgPool> {
    let mut settings = settings.clone();
    run_file::find_servers(&mut settings)?;
    let db = databases::connect(&settings.database_url(service)?, 2).await?;
    schema::require_current(service, &db).await?;
    Ok(db)
}

pub async fn open_vault(settings: &Settings, service: Service) -> anyhow::Result<Vault> {
    let vault =
        Vault::open(&open_database(settings, service).await?, &settings.master_key().await).await;
    vault.with_context(|| format!("cannot open the {service} service's keys"))
}
