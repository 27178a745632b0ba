use anyhow::Result;
use servers::postgres::Durability;
use servers::{Directory, Server, kafka, postgres, redis};

use crate::settings::Settings;

/// Starts each server that the settings give no address for, and fills its address in.
pub async fn start(
    directory: &Directory,
    settings: &mut Settings,
    cluster: bool,
) -> Result<Vec<Server>> {
    let wants_kafka = cluster && settings.kafka_brokers.is_none();
    let (redis, kafka, postgres) = tokio::try_join!(
        start_if(settings.redis_url.is_none(), &mut settings.redis_url, redis::start(directory)),
        start_if(wants_kafka, &mut settings.kafka_brokers, kafka::start(directory)),
        start_if(
            settings.postgres_url.is_none(),
            &mut settings.postgres_url,
            postgres::start(directory, Durability::Durable)
        ),
    )?;
    Ok([postgres, redis, kafka].into_iter().flatten().collect())
}

async fn start_if<Address>(
    wanted: bool,
    setting: &mut Option<Address>,
    start: impl Future<Output = Result<(Server, Address)>>,
) -> Result<Option<Server>> {
    if !wanted {
        return Ok(None);
    }
    let (server, address) = start.await?;
    tracing::info!(pid = server.pid(), "started a private {}", server.name());
    *setting = Some(address);
    Ok(Some(server))
}
