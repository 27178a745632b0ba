//! Restoring. Each database is built under a spare name and all are renamed in one transaction, so
//! a restore that is cut short leaves no half of one, and can simply be run again.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, ensure};
use contracts::Service;
use servers::{Directory, files, postgres};
use sqlx::{AssertSqlSafe, PgConnection, PgPool};
use zip::ZipArchive;

use super::{FORMAT, MANIFEST, Manifest, SANDBOX_KEYS, postgres_program};
use crate::{
    commands::print,
    settings::Settings,
    wiring::{databases, sandbox, schema},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A file that `vitae backup` wrote.
    file: PathBuf,
    /// Do not pay back payments made since the backup. For a rehearsal, while the real site still has them.
    #[arg(long)]
    no_refunds: bool,
    #[command(flatten)]
    settings: Settings,
}

pub async fn run(Arguments { file, no_refunds, mut settings }: Arguments) -> anyhow::Result<()> {
    let manifest = read_manifest(&file)
        .with_context(|| format!("{} is no backup that this Vitae can read", file.display()))?;
    let services: Vec<Service> = manifest
        .databases
        .iter()
        .map(|name| name.parse())
        .collect::<Result<_, _>>()
        .map_err(anyhow::Error::msg)?;
    let master = settings.master_key().await;
    master
        .name_among(&manifest.masters)
        .await
        .context("put the backup's master key in place first")?;
    settings.sandbox = services.contains(&Service::Sandbox);
    sandbox::keep_directory_apart(&settings)?;

    let directory = Directory::lock(&settings.data_dir).await?;
    let mut private_server = None;
    if settings.postgres_url.is_none() {
        let (server, url) = postgres::start(&directory, postgres::Durability::Durable).await?;
        (private_server, settings.postgres_url) = (Some(server), Some(url));
    }
    let outcome = restore(&settings, &file, &manifest, services, !no_refunds).await;
    if let Some(server) = private_server {
        server.stop().await;
    }
    outcome?;
    Ok(print(format!(
        "Restored to {}. Start Vitae, and run `vitae audit --settle 300`.",
        manifest.taken_at.format("%F %T UTC")
    ))?)
}

fn read_manifest(file: &Path) -> anyhow::Result<Manifest> {
    let manifest: Manifest =
        serde_json::from_reader(ZipArchive::new(File::open(file)?)?.by_name(MANIFEST)?)?;
    ensure!(manifest.format <= FORMAT, "a newer one wrote it");
    Ok(manifest)
}

async fn restore(
    settings: &Settings,
    file: &Path,
    manifest: &Manifest,
    mut services: Vec<Service>,
    refunds: bool,
) -> anyhow::Result<()> {
    let mut server = databases::lock_server(settings).await?;
    let existing = databases::existing(&mut server).await?;
    sandbox::keep_databases_apart(settings, &existing)?;
    // A sandbox that has survived stays as it is, as a provider would.
    ensure!(
        existing.iter().all(|&service| service == Service::Sandbox),
        "there is Vitae data here already, and a restore overwrites none: use a new data directory or PostgreSQL server"
    );
    services.retain(|service| !existing.contains(service));

    for &service in &services {
        let spare = format!("vitae_{service}_restoring");
        execute(&mut server, format!("DROP DATABASE IF EXISTS {spare} WITH (FORCE)")).await?;
        execute(&mut server, format!("CREATE DATABASE {spare}")).await?;
        let mut url = settings.database_url(service)?;
        url.set_path(&spare);
        let (program, file) = (postgres_program("pg_restore", &url)?, file.to_owned());
        let loaded = tokio::task::spawn_blocking(move || load(&file, service, program)).await?;
        loaded.with_context(|| format!("cannot restore the {service} database"))?;

        let db = PgPool::connect(url.as_str()).await?;
        schema::bring_up_to_date(service, &db).await?;
        match service {
            Service::Order => vitae_order::after_restore(&db).await?,
            Service::Payment if refunds => {
                vitae_payment::after_restore(&db, manifest.taken_at).await?
            }
            _ => {}
        }
        db.close().await;
    }
    restore_sandbox_keys(file, &settings.data_dir)?;
    let renames = services.iter().map(|service| {
        format!("ALTER DATABASE vitae_{service}_restoring RENAME TO vitae_{service};")
    });
    execute(&mut server, format!("BEGIN; {} COMMIT", renames.collect::<String>())).await?;
    sandbox::mark_directory(settings)
}

/// Reading the entry to its end checks its CRC, so a damaged file is an error.
fn load(file: &Path, service: Service, mut program: Command) -> anyhow::Result<()> {
    let mut archive = ZipArchive::new(File::open(file)?)?;
    let mut dump = archive.by_name(&format!("{service}.dump"))?;
    let mut child =
        program.args(["--no-owner", "--single-transaction"]).stdin(Stdio::piped()).spawn()?;
    let copied = io::copy(&mut dump, &mut child.stdin.take().context("pg_restore takes no input")?);
    let status = child.wait()?;
    copied.context("the backup is damaged, or pg_restore gave up")?;
    ensure!(status.success(), "pg_restore failed");
    Ok(())
}

fn restore_sandbox_keys(file: &Path, data_dir: &Path) -> anyhow::Result<()> {
    let mut archive = ZipArchive::new(File::open(file)?)?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        if let Some(name) =
            entry.enclosed_name().filter(|name| name.parent() == Some(SANDBOX_KEYS.as_ref()))
        {
            files::create_private_folder(&data_dir.join(SANDBOX_KEYS))?;
            files::replace_private(&data_dir.join(name), &io::read_to_string(entry)?)?;
        }
    }
    Ok(())
}

async fn execute(server: &mut PgConnection, statement: String) -> sqlx::Result<()> {
    sqlx::raw_sql(AssertSqlSafe(statement)).execute(server).await.map(drop)
}
