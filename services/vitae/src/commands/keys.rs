use std::{path::PathBuf, time::Duration};

use chrono::Utc;
use contracts::Service;
use crypto::{MasterKey, Vault};

use super::print;
use crate::{
    settings::Settings,
    wiring::keys::{self, GRACE, KEYED},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    action: Action,
    /// With destroy: do not wait out the hour. Tokens and codes from before the rotation stop working.
    #[arg(long)]
    now: bool,
    /// With move: the new master key, in AWS KMS.
    #[arg(long, value_name = "ID")]
    to_kms_key: Option<String>,
    /// With move: the new master key's file, which is made if it is not there.
    #[arg(long, value_name = "PATH", conflicts_with = "to_kms_key")]
    to_key_file: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Action {
    /// List each service's keys.
    Status,
    /// Replace the data, index and token-signing keys, or finish doing so.
    Rotate,
    /// Destroy the keys that were replaced an hour ago or more.
    Destroy,
    /// Let a new master key open the data too. Then restart the services with it.
    Move,
    /// Run with the new master key: no other opens the data from then on.
    FinishMove,
}

type Vaults = [(Service, Vault)];

pub async fn run(
    Arguments { action, now, to_kms_key, to_key_file, settings }: Arguments,
) -> anyhow::Result<()> {
    let mut vaults = Vec::new();
    for service in KEYED {
        vaults.push((service, super::open_vault(&settings, service).await?));
    }
    match (action, to_kms_key, to_key_file) {
        (Action::Status, ..) => status(&vaults).await,
        (Action::Rotate, ..) => rotate(&vaults).await,
        (Action::Destroy, ..) => destroy(&vaults, if now { Duration::ZERO } else { GRACE }).await,
        (Action::Move, Some(key_id), _) => begin_move(&vaults, &MasterKey::kms(key_id).await).await,
        (Action::Move, _, Some(path)) => begin_move(&vaults, &MasterKey::File(path)).await,
        (Action::Move, None, None) => anyhow::bail!("say where to: --to-kms-key or --to-key-file"),
        (Action::FinishMove, ..) => finish_move(&vaults).await,
    }
}

async fn status(vaults: &Vaults) -> anyhow::Result<()> {
    for (service, vault) in vaults {
        print(format!("{service}, under {}", crypto::masters_of(vault.db()).await?.join(" and ")))?;
        for key in vault.status().await? {
            let state = match (key.adopted, key.version == vault.keys().current()) {
                (false, _) => "being rotated to",
                (true, true) => "in use",
                (true, false) => "replaced",
            };
            let made = key.created_at.format("%F %R UTC");
            print(format!(
                "  key {}: {state}, made {made}; users' keys under it: {}",
                key.version, key.owner_keys
            ))?;
        }
    }
    Ok(())
}

/// Every service's new key is staged first, so a rerun can tell which services the killed run had reached.
async fn rotate(vaults: &Vaults) -> anyhow::Result<()> {
    let mut since = Utc::now();
    for (_, vault) in vaults {
        since = vault
            .status()
            .await?
            .iter()
            .filter(|key| !key.adopted)
            .map(|key| key.created_at)
            .fold(since, Ord::min);
    }
    // In reverse, so that the last to finish holds the earliest time.
    for (_, vault) in vaults.iter().rev() {
        vault.stage_unless_made(since).await?;
    }
    for (service, vault) in vaults {
        let finish_only = chrono::DateTime::UNIX_EPOCH;
        keys::rotate(*service, vault, finish_only, |progress| {
            drop(print(format!("{service}: {progress}")))
        })
        .await?;
    }
    Ok(print("Done. In an hour, `vitae keys destroy` removes the old keys.".into())?)
}

async fn destroy(vaults: &Vaults, grace: Duration) -> anyhow::Result<()> {
    for (service, vault) in vaults {
        let destroyed = vault.destroy_replaced(grace).await?;
        let left = Vec::from_iter(vault.status().await?.iter().map(|key| key.version));
        print(format!("{service}: destroyed {destroyed:?}, kept {left:?}"))?;
    }
    Ok(())
}

async fn begin_move(vaults: &Vaults, new: &MasterKey) -> anyhow::Result<()> {
    for (service, vault) in vaults {
        print(format!("{service}: now also under {}", vault.also_wrap_under(new).await?))?;
    }
    Ok(print("Restart the services with the new master key. Then, with it too, run `vitae keys finish-move`.".into())?)
}

async fn finish_move(vaults: &Vaults) -> anyhow::Result<()> {
    for (_, vault) in vaults {
        vault.drop_other_masters().await?;
    }
    Ok(print("No other master key opens the data now. Keep the old one for as long as the backups from before.".into())?)
}
