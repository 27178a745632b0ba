//! Every setting. Each service declares its own; those of the machinery around them are here.

mod locking;
mod servers;
pub mod sources;
mod tuning;

use std::{net::IpAddr, path::PathBuf, str::FromStr, time::Duration};

use anyhow::Context;
use clap::{ArgAction, builder::BoolishValueParser};
use contracts::Service;
use crypto::MasterKey;
use url::Url;

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct Settings {
    /// A TOML file of settings, named as these flags are. Flags and variables win over it.
    #[arg(long, env = "VITAE_CONFIG")]
    pub config: Option<PathBuf>,

    /// Where the private servers, the master key and run.json are kept.
    #[arg(long, env = "VITAE_DATA_DIR", default_value = "data")]
    pub data_dir: PathBuf,

    /// The address to listen on.
    #[arg(long, env = "VITAE_HOST", default_value = "127.0.0.1", value_parser = parse_host)]
    pub host: IpAddr,

    /// The port to listen on; 0 picks a free one.
    #[arg(long, env = "VITAE_PORT", default_value_t = 8080)]
    pub port: u16,

    /// Let several gateways on this host listen on one port. Linux spreads connections over them.
    #[arg(long, env = "VITAE_SHARE_PORT", value_parser = BoolishValueParser::new())]
    pub share_port: bool,

    /// Where browsers and providers reach Vitae; the address it listens on if unset.
    #[arg(long, env = "VITAE_PUBLIC_URL")]
    pub public_url: Option<Url>,

    /// Serve HTTPS with this certificate chain, in PEM. A renewed one is picked up within seconds.
    #[arg(long, env = "VITAE_TLS_CERT_FILE")]
    pub tls_cert_file: Option<PathBuf>,

    /// That certificate's private key, in PEM.
    #[arg(long, env = "VITAE_TLS_KEY_FILE")]
    pub tls_key_file: Option<PathBuf>,

    /// Use stand-ins for every provider. Anyone can then "pay" and read every SMS.
    #[arg(long, env = "VITAE_SANDBOX", value_parser = BoolishValueParser::new())]
    pub sandbox: bool,

    /// `off` lifts the rate limits, for load tests.
    #[arg(long, env = "VITAE_RATE_LIMITS", default_value = "on", value_name = "on|off", hide_possible_values = true,
        action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    pub rate_limits: bool,

    /// A PostgreSQL server. Each service has a database there, named vitae_<service>.
    #[arg(long, env = "VITAE_POSTGRES_URL", hide_env_values = true)]
    pub postgres_url: Option<Url>,

    /// A Redis or Valkey server, a sentinel, or a node of a cluster.
    #[arg(long, env = "VITAE_REDIS_URL", hide_env_values = true)]
    pub redis_url: Option<Url>,

    /// Kafka's bootstrap servers, as host:port,host:port.
    #[arg(long, env = "VITAE_KAFKA_BROKERS")]
    pub kafka_brokers: Option<String>,

    /// The other services of a cluster, as user=http://host:port,… Name one again for each instance.
    #[arg(long, env = "VITAE_PEERS", value_delimiter = ',')]
    pub peers: Vec<PeerAddress>,

    /// What the services of a cluster prove themselves to each other with.
    #[arg(long, env = "VITAE_CLUSTER_SECRET", hide_env_values = true)]
    pub cluster_secret: Option<String>,

    /// The master key's file; master.key in the data directory if unset.
    #[arg(long, env = "VITAE_MASTER_KEY_FILE", conflicts_with = "kms_key_id")]
    pub master_key_file: Option<PathBuf>,

    /// Keep the master key in AWS KMS: its id, ARN or alias. The usual AWS_* variables apply.
    #[arg(long, env = "VITAE_KMS_KEY_ID")]
    pub kms_key_id: Option<String>,

    /// Rotate the keys when they are this old, and destroy the replaced ones an hour later.
    #[arg(long, env = "VITAE_KEY_ROTATION", value_parser = humantime::parse_duration)]
    pub key_rotation: Option<Duration>,

    #[command(flatten, next_help_heading = "Reaching Redis and Kafka")]
    pub access: servers::Access,
    #[command(flatten, next_help_heading = "Gateway")]
    pub gateway: vitae_gateway::Settings,
    #[command(flatten, next_help_heading = "Accounts and SMS")]
    pub user: vitae_user::Settings,
    #[command(flatten, next_help_heading = "Orders")]
    pub order: vitae_order::Settings,
    #[command(flatten, next_help_heading = "Payment providers")]
    pub payment: vitae_payment::Settings,
    #[command(flatten, next_help_heading = "Exports")]
    pub entitlement: vitae_entitlement::Settings,
    #[command(flatten)]
    pub resume: vitae_resume::Settings,
    #[command(flatten, next_help_heading = "Audit")]
    pub audit: vitae_audit::Settings,
    #[command(flatten, next_help_heading = "Calls and events")]
    pub tuning: tuning::Tuning,
    #[command(flatten, next_help_heading = "Locks")]
    pub locking: locking::Locking,
    #[command(flatten, next_help_heading = "Logs, metrics and traces")]
    pub observing: crate::observing::Settings,
}

impl Settings {
    pub fn services(&self) -> Vec<Service> {
        Service::ALL
            .iter()
            .copied()
            .filter(|&service| self.sandbox || service != Service::Sandbox)
            .collect()
    }

    pub fn database_url(&self, service: Service) -> anyhow::Result<Url> {
        let mut url = self.postgres_url.clone().context("set VITAE_POSTGRES_URL")?;
        url.set_path(&format!("vitae_{service}"));
        Ok(url)
    }

    /// The addresses of the payment and SMS providers that are set up.
    pub fn providers(&self) -> Vec<&Url> {
        [self.payment.providers(), self.user.sms.providers()].concat()
    }

    pub fn is_https(&self) -> bool {
        self.tls_cert_file.is_some()
            || self.public_url.as_ref().is_some_and(|url| url.scheme() == "https")
    }

    pub fn peer_urls(&self, service: Service) -> Vec<Url> {
        self.peers
            .iter()
            .filter(|peer| peer.service == service)
            .map(|peer| peer.url.clone())
            .collect()
    }

    pub async fn master_key(&self) -> MasterKey {
        match &self.kms_key_id {
            Some(key_id) => MasterKey::kms(key_id.clone()).await,
            None => MasterKey::File(
                self.master_key_file.clone().unwrap_or_else(|| self.data_dir.join("master.key")),
            ),
        }
    }
}

#[derive(Clone)]
pub struct PeerAddress {
    service: Service,
    url: Url,
}

impl FromStr for PeerAddress {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (service, url) = text.split_once('=').ok_or("expected SERVICE=URL")?;
        Ok(Self {
            service: service.trim().parse()?,
            url: url.parse().map_err(|error| format!("{url}: {error}"))?,
        })
    }
}

fn parse_host(text: &str) -> Result<IpAddr, std::net::AddrParseError> {
    if text.eq_ignore_ascii_case("localhost") {
        Ok(std::net::Ipv4Addr::LOCALHOST.into())
    } else {
        text.parse()
    }
}
