//! A backup is one ZIP: a manifest, a `pg_dump` of each database, and a sandbox's keys. All dumps are
//! of one instant, so restoring it is like starting again after a crash. The master key is never in it.

mod instant;
pub mod restore;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, ensure};
use chrono::{DateTime, Utc};
use contracts::Service;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use url::Url;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{settings::Settings, up::run_file, wiring::databases};

const FORMAT: u32 = 1;
const MANIFEST: &str = "manifest.json";
const SANDBOX_KEYS: &str = "sandbox";

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    taken_at: DateTime<Utc>,
    databases: Vec<String>,
    /// The names of the master keys that open it.
    masters: Vec<String>,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// The file to write, which must not exist.
    file: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

pub async fn run(Arguments { file, mut settings }: Arguments) -> anyhow::Result<()> {
    ensure!(!file.exists(), "{} exists; name a new file", file.display());
    run_file::find_servers(&mut settings)?;
    // No migration runs while this is held.
    let mut server = databases::lock_server(&settings).await?;
    let services = databases::existing(&mut server).await?;
    ensure!(services.contains(&Service::User), "this PostgreSQL server has no Vitae to back up");
    let urls: Vec<_> =
        services.iter().map(|&service| settings.database_url(service)).collect::<Result<_, _>>()?;

    let mut snapshots = instant::of_all(&urls).await?;
    let mut manifest = Manifest {
        format: FORMAT,
        taken_at: Utc::now(),
        databases: Vec::new(),
        masters: Vec::new(),
    };
    let mut dumps = Vec::new();
    for ((service, url), snapshot) in services.iter().zip(&urls).zip(&mut snapshots) {
        if *service == Service::User {
            manifest.masters = crypto::masters_of(&mut snapshot.holder).await?;
        }
        let mut dump = postgres_program("pg_dump", url)?;
        dump.args([
            "--format=custom",
            "--no-owner",
            "--no-privileges",
            "--snapshot",
            &snapshot.name,
        ]);
        manifest.databases.push(service.to_string());
        dumps.push(dump);
    }
    let keys = services.contains(&Service::Sandbox).then(|| settings.data_dir.join(SANDBOX_KEYS));
    let path = std::path::absolute(&file)?;
    let written = tokio::task::spawn_blocking(move || {
        write(&path, &manifest, dumps, keys).map(|()| manifest)
    })
    .await?;
    let manifest = written.with_context(|| format!("cannot write {}", file.display()))?;
    Ok(super::print(format!(
        "Wrote {}. Restoring it takes the master key {}, which is not in it.",
        file.display(),
        manifest.masters.join(" or "),
    ))?)
}

/// The file has mode 0600, and gets its name only once it is whole.
fn write(
    path: &Path,
    manifest: &Manifest,
    dumps: Vec<Command>,
    sandbox_keys: Option<PathBuf>,
) -> anyhow::Result<()> {
    let folder = path.parent().context("it is in no folder")?;
    let mut archive = ZipWriter::new(NamedTempFile::new_in(folder)?);
    let stored =
        SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
    archive.start_file(MANIFEST, stored)?;
    archive.write_all(&serde_json::to_vec_pretty(manifest)?)?;
    for (name, mut dump) in manifest.databases.iter().zip(dumps) {
        archive.start_file(format!("{name}.dump"), stored)?;
        let mut child = dump.stdout(Stdio::piped()).spawn()?;
        io::copy(&mut child.stdout.take().context("pg_dump has no output")?, &mut archive)?;
        ensure!(child.wait()?.success(), "pg_dump failed on the {name} database");
    }
    for key_file in sandbox_keys.iter().flat_map(fs::read_dir).flatten() {
        let key_file = key_file?;
        archive.start_file(format!("{SANDBOX_KEYS}/{}", key_file.file_name().display()), stored)?;
        archive.write_all(&fs::read(key_file.path())?)?;
    }
    let file = archive.finish()?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    Ok(fs::File::open(folder)?.sync_all()?)
}

/// The password goes in a variable, because every user can read a command line.
fn postgres_program(name: &str, database: &Url) -> anyhow::Result<Command> {
    let (mut command, mut url) =
        (Command::new(servers::postgres::client_program(name)?), database.clone());
    if let Some(password) = database.password() {
        command.env("PGPASSWORD", &*percent_decode_str(password).decode_utf8()?);
        url.set_password(None).ok().context("the PostgreSQL URL has no host")?;
    }
    command.args(["--no-password", "--dbname", url.as_str()]);
    Ok(command)
}
