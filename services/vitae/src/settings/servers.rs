//! Clients of Redis and Kafka, as the settings describe them. PostgreSQL's URL says all by itself.

use std::path::PathBuf;

use anyhow::Context;
use cache::Topology;
use messaging::kafka::Kafka;
use url::Position;

use super::Settings;

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct Access {
    /// --redis-url is a node of a Redis Cluster.
    #[arg(long, env = "VITAE_REDIS_CLUSTER", value_parser = clap::builder::BoolishValueParser::new())]
    pub redis_cluster: bool,

    /// --redis-url is a sentinel that watches the master of this name. The URL's login is the master's.
    #[arg(long, env = "VITAE_REDIS_SENTINEL_MASTER")]
    pub redis_sentinel_master: Option<String>,

    /// The sentinels' own password, if they have one.
    #[arg(long, env = "VITAE_REDIS_SENTINEL_PASSWORD", hide_env_values = true)]
    pub redis_sentinel_password: Option<String>,

    /// Further nodes or sentinels, as host:port,host:port.
    #[arg(long, env = "VITAE_REDIS_OTHER_NODES", value_delimiter = ',')]
    pub redis_other_nodes: Vec<String>,

    /// The authority of a rediss:// server's certificate, in PEM; those that the system trusts if unset.
    #[arg(long, env = "VITAE_REDIS_CA_FILE")]
    pub redis_ca_file: Option<PathBuf>,

    /// Reach Kafka over TLS.
    #[arg(long, env = "VITAE_KAFKA_TLS", value_parser = clap::builder::BoolishValueParser::new())]
    pub kafka_tls: bool,

    /// The authority of the brokers' certificates, in PEM. It turns TLS on.
    #[arg(long, env = "VITAE_KAFKA_CA_FILE")]
    pub kafka_ca_file: Option<PathBuf>,

    /// Sign in to Kafka with SASL, as this user.
    #[arg(long, env = "VITAE_KAFKA_USERNAME")]
    pub kafka_username: Option<String>,

    /// That user's password.
    #[arg(long, env = "VITAE_KAFKA_PASSWORD", hide_env_values = true)]
    pub kafka_password: Option<String>,

    /// The SASL mechanism.
    #[arg(long, env = "VITAE_KAFKA_MECHANISM", default_value = "PLAIN", ignore_case = true,
        value_parser = ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"])]
    pub kafka_mechanism: String,
}

impl Settings {
    pub fn redis(&self) -> anyhow::Result<cache::Redis> {
        let read = |path: &PathBuf| {
            std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
        };
        let authority = self.access.redis_ca_file.as_ref().map(read).transpose()?;
        let (access, first) =
            (&self.access, self.redis_url.as_ref().context("set VITAE_REDIS_URL")?);
        let topology = match (access.redis_cluster, access.redis_sentinel_master.clone()) {
            (true, None) => Topology::Cluster,
            (false, Some(master)) => {
                Topology::Sentinel { master, password: access.redis_sentinel_password.clone() }
            }
            (false, None) if access.redis_other_nodes.is_empty() => Topology::Single,
            _ => anyhow::bail!(
                "for several Redis servers, set either --redis-cluster or --redis-sentinel-master"
            ),
        };
        let mut urls = vec![first.clone()];
        for node in
            access.redis_other_nodes.iter().map(|node| node.trim()).filter(|node| !node.is_empty())
        {
            let url = format!(
                "{}{node}{}",
                &first[..Position::BeforeHost],
                &first[Position::AfterPort..]
            );
            urls.push(
                url.parse()
                    .with_context(|| format!("{node} in --redis-other-nodes is not host:port"))?,
            );
        }
        Ok(cache::Redis::new(cache::Servers { urls, topology, authority })?)
    }

    pub fn kafka(&self) -> anyhow::Result<Option<Kafka>> {
        let (Some(brokers), access) = (&self.kafka_brokers, &self.access) else { return Ok(None) };
        let mut kafka = Kafka::new(brokers, &self.tuning.kafka_topic, self.tuning.kafka_partitions);
        if access.kafka_tls || access.kafka_ca_file.is_some() {
            kafka = kafka.over_tls(access.kafka_ca_file.as_deref());
        }
        Ok(Some(match (&access.kafka_username, &access.kafka_password) {
            (Some(name), Some(password)) => {
                kafka.with_login(&access.kafka_mechanism.to_uppercase(), name, password)
            }
            (None, None) => kafka,
            _ => {
                anyhow::bail!("set both VITAE_KAFKA_USERNAME and VITAE_KAFKA_PASSWORD, or neither")
            }
        }))
    }
}
