use contracts::Service;
use vitae_user::commands;

use crate::settings::Settings;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    action: Action,
    /// The phone of an existing account.
    phone: String,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Action {
    Grant,
    Revoke,
}

pub async fn run(Arguments { action, phone, settings }: Arguments) -> anyhow::Result<()> {
    let vault = super::open_vault(&settings, Service::User).await?;
    let user = commands::find(&vault, &settings.user, &phone).await?;
    commands::set_operator(&vault, user, action == Action::Grant).await?;
    Ok(super::print(match action {
        Action::Grant => format!("User {user} is an operator from their next sign-in."),
        Action::Revoke => format!("User {user} is no longer an operator, and is signed out."),
    })?)
}
