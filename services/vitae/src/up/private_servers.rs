use anyhow::Result;
use futures_util::future::OptionFuture;
use servers::postgres::Durability;
use servers::{Directory, Server, kafka, postgres, redis};

use crate::settings::Settings;

/// Starts each server that the settings give no address for, and fills its address in.
pub async fn start(
    directory: &Directory,
    settings: &mut Settings,
    cluster: bool,
) -> Result<Vec<Server>> {
    let has_topology =
        settings.access.redis_cluster || settings.access.redis_sentinel_master.is_some();
    anyhow::ensure!(
        settings.redis_url.is_some() || !has_topology,
        "Redis Cluster and Sentinel need --redis-url"
    );
    let (redis, kafka, postgres) = tokio::try_join!(
        start_if(settings.redis_url.is_none(), redis::start(directory)),
        start_if(cluster && settings.kafka_brokers.is_none(), kafka::start(directory)),
        start_if(settings.postgres_url.is_none(), postgres::start(directory, Durability::Durable)),
    )?;
    let mut started = Vec::new();
    for (server, setting) in
        [(postgres, &mut settings.postgres_url), (redis, &mut settings.redis_url)]
    {
        if let Some((server, url)) = server {
            *setting = Some(url);
            started.push(server);
        }
    }
    if let Some((server, kafka::Access { broker, password })) = kafka {
        settings.kafka_brokers = Some(broker);
        settings.access.kafka_username = Some(kafka::USERNAME.to_owned());
        settings.access.kafka_password = Some(password);
        started.push(server);
    }
    for server in &started {
        tracing::info!(pid = server.pid(), "started a private {}", server.name());
    }
    Ok(started)
}

async fn start_if<T>(wanted: bool, start: impl Future<Output = Result<T>>) -> Result<Option<T>> {
    OptionFuture::from(wanted.then_some(start)).await.transpose()
}
