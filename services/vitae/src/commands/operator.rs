use contracts::Service;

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
    let (db, master) =
        (super::open_database(&settings, Service::User).await?, settings.master_key().await);
    let user =
        vitae_user::set_operator(&db, &master, &settings.user, &phone, action == Action::Grant)
            .await?;
    match action {
        Action::Grant => println!("User {user} is an operator from their next sign-in."),
        Action::Revoke => println!(
            "User {user} is no longer an operator, once their sign-in ends within 15 minutes."
        ),
    }
    Ok(())
}
