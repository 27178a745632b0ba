//! `./dev compare`: each pattern beside its alternatives, on real servers.

mod caches;
mod contention;
mod ids;
mod locks;
mod retries;
mod stores;
mod table;
mod transactions;

use std::{fs, path::PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use self::stores::Stores;

#[derive(clap::Args)]
pub struct Arguments {
    /// All of them, if none is named.
    #[arg(value_name = "COMPARISON", ignore_case = true)]
    comparisons: Vec<Comparison>,
    /// Where the charts go.
    #[arg(long, value_name = "FOLDER", default_value = "benchmarks/runs/charts")]
    into: PathBuf,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Comparison {
    Locks,
    Contention,
    Transactions,
    Ids,
    Retries,
    Caches,
}

pub async fn run(Arguments { comparisons, into }: Arguments) -> Result<()> {
    fs::create_dir_all(&into)?;
    let chosen = if comparisons.is_empty() { Comparison::value_variants() } else { &comparisons };
    for comparison in chosen {
        println!("== {comparison:?}");
        let stores = &Stores::start().await?;
        let tables = match comparison {
            Comparison::Locks => locks::compare(stores).await?,
            Comparison::Contention => contention::compare(stores).await?,
            Comparison::Transactions => transactions::compare(stores).await?,
            Comparison::Ids => ids::compare(stores).await?,
            Comparison::Retries => retries::compare().await,
            Comparison::Caches => caches::compare(stores).await?,
        };
        for table in tables {
            let file = into.join(table.name).with_extension("svg");
            fs::write(&file, table.chart())?;
            println!("{table}{}\n", file.display());
        }
    }
    Ok(())
}
