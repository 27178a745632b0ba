use contracts::Service;
use transactions::recovery;
use uuid::Uuid;

use crate::settings::Settings;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    action: Action,
    /// order, wallet or entitlement.
    service: Service,
    /// A request's X-Request-Id, an event's id or a refund's id.
    request_id: Uuid,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Action {
    Show,
    Undo,
    Redo,
}

pub async fn run(
    Arguments { action, service, request_id, settings }: Arguments,
) -> anyhow::Result<()> {
    anyhow::ensure!(
        service.has_recovery_log(),
        "only order, wallet and entitlement keep a recovery log"
    );
    let db = super::open_database(&settings, service).await?;
    Ok(super::print(match action {
        Action::Show => serde_json::to_string_pretty(&recovery::read(&db, request_id).await?)?,
        Action::Undo => format!("Undone, as request {}.", recovery::undo(&db, request_id).await?),
        Action::Redo => format!("Redone, as request {}.", recovery::redo(&db, request_id).await?),
    })?)
}
