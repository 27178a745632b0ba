//! Runs a command with `DATABASE_URL` naming a throw-away database, made from the given SQL files.
//! `./dev sqlx` uses it.

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

#[tokio::main]
async fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let parts: Vec<_> = arguments.splitn(2, |argument| argument == "--").collect();
    let [files, [program, program_arguments @ ..]] = parts[..] else {
        bail!("usage: with_database FILE.sql... -- COMMAND...");
    };

    let url = vitae_testkit::database_url().await;
    let mut db = PgConnection::connect(url.as_str()).await?;
    for file in files {
        let sql = std::fs::read_to_string(file).with_context(|| format!("cannot read {file}"))?;
        let applied = sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut db).await;
        applied.with_context(|| format!("cannot apply {file}"))?;
    }

    let status =
        Command::new(program).args(program_arguments).env("DATABASE_URL", url.as_str()).status()?;
    ensure!(status.success(), "{program} failed");
    Ok(())
}
