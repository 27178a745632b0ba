//! The commands that are more than one call.

pub mod audit;
pub mod operator;
pub mod recovery;
pub mod serve;

use std::{collections::HashMap, io::Write};

use anyhow::Context;
use contracts::Service;
use sqlx::PgPool;
use url::Url;

use crate::{settings::Settings, wiring};

/// Unlike `println!`, this does not panic when the reader has gone.
pub fn print(text: String) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{text}")
}

/// A service's database: by the settings, else that of the `vitae up` running in the data directory.
pub async fn open_database(settings: &Settings, service: Service) -> anyhow::Result<PgPool> {
    #[derive(serde::Deserialize)]
    struct RunFile {
        databases: HashMap<String, Url>,
    }

    if settings.postgres_url.is_some() {
        return wiring::connect(&settings.database_url(service)?, 2).await;
    }
    let path = settings.data_dir.join("run.json");
    let text = std::fs::read(&path).with_context(|| {
        format!("cannot read {}: start `vitae up` there, or set --postgres-url", path.display())
    })?;
    let run: RunFile = serde_json::from_slice(&text)?;
    wiring::connect(
        run.databases.get(service.name()).with_context(|| format!("{service} has no database"))?,
        2,
    )
    .await
}
