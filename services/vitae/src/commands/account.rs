use anyhow::Context;
use contracts::Service;
use secrecy::ExposeSecret;
use vitae_user::commands;

use crate::settings::Settings;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    action: Action,
    /// A phone for reset-password; a user id for erase.
    who: String,
    /// With reset-password: also turn TOTP off.
    #[arg(long)]
    remove_totp: bool,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Action {
    /// Set a random password and print it. Every sign-in ends, and every API key is revoked.
    ResetPassword,
    /// Erase the account for good. What cannot be paid back from its wallet is given up.
    Erase,
}

pub async fn run(
    Arguments { action, who, remove_totp, settings }: Arguments,
) -> anyhow::Result<()> {
    let vault = super::open_vault(&settings, Service::User).await?;
    Ok(super::print(match action {
        Action::ResetPassword => {
            let user = commands::find(&vault, &settings.user, &who).await?;
            let password =
                commands::reset_password(&vault, &settings.user, user, remove_totp).await?;
            format!("The password of user {user} is now:\n{}", password.expose_secret())
        }
        Action::Erase => {
            let id = commands::erase(&vault, who.trim().parse().context("erase takes a user id")?)
                .await?;
            format!("The erasure has begun. Follow it at /erasures/{id}")
        }
    })?)
}
