//! Two of each service, each behind a link that can be spoilt, on servers of the run's own.

use std::{
    collections::BTreeMap,
    fs,
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    process::Output,
};

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use servers::{Directory, Probe, Recipe, Server, free_port, postgres::Durability, programs};
use sqlx::{PgPool, postgres::PgPoolOptions};
use testkit::{Moto, Proxy, Scratch};
use tokio::process::Command;
use url::Url;

use crate::{process::Process, safeguard::Safeguard};

pub const SERVICES: [&str; 8] =
    ["gateway", "user", "wallet", "order", "payment", "entitlement", "resume", "audit"];
/// They make ids from the time. Each reads how far its clock is off from a file.
pub const WITH_OWN_CLOCK: [&str; 3] = ["user-2", "order-2", "payment-2"];

const SETTINGS: [(&str, &str); 9] = [
    ("VITAE_SANDBOX", "true"),
    ("VITAE_RATE_LIMITS", "off"),
    ("VITAE_SMS_DAILY_CAP", "100000000"),
    // A repair would hide the damage.
    ("VITAE_AUDIT_REPAIRS", "off"),
    ("VITAE_ORPHAN_WALLET_GRACE", "20s"),
    ("VITAE_RENDER_PROCESSES", "1"),
    ("VITAE_STOP_NOTICE", "0s"),
    ("VITAE_KAFKA_USERNAME", servers::kafka::USERNAME),
    // Threads would otherwise grow with the machine, in each of 17 processes.
    ("TOKIO_WORKER_THREADS", "2"),
];

pub struct Cluster {
    pub processes: BTreeMap<String, Process>,
    /// By what each leads to. Only the second instances reach `postgres` and `redis` through one.
    pub links: BTreeMap<String, Proxy>,
    pub redis: Url,
    postgres: Url,
    variables: Vec<(String, String)>,
    directory: Directory,
    _kms: Moto,
    _scratch: Scratch,
}

impl Cluster {
    pub async fn start(without: Option<Safeguard>) -> Result<Self> {
        let scratch = Scratch::new();
        let directory = scratch.directory().await;
        // A copy, as a rebuild during the run would change what is restarted.
        fs::copy(std::env::current_exe()?.with_file_name("vitae"), scratch.path().join("vitae"))?;
        let ((postgres_server, postgres), (redis_server, redis), (kafka_server, kafka), kms) = tokio::try_join!(
            // What a killed process has written is not lost, so flushing would prove nothing more.
            servers::postgres::start(&directory, Durability::Disposable),
            servers::redis::start(&directory),
            servers::kafka::start(&directory),
            async { Ok(testkit::moto().await) },
        )?;

        let instances = SERVICES
            .into_iter()
            .flat_map(|service| [format!("{service}-1"), format!("{service}-2")]);
        let (mut links, mut ports) = (BTreeMap::new(), Vec::new());
        for name in instances.chain(["sandbox".to_owned()]) {
            let port = free_port()?;
            links.insert(name.clone(), Proxy::to(format!("http://127.0.0.1:{port}")).await);
            ports.push((name, port));
        }
        let peers = links.iter().filter(|(name, _)| service_of(name) != "gateway");
        let peers: Vec<_> =
            peers.map(|(name, link)| format!("{}={}", service_of(name), link.url())).collect();
        for (name, url) in
            [("postgres", postgres.as_str()), ("redis", redis.as_str()), ("kms", kms.url())]
        {
            links.insert(name.to_owned(), Proxy::to(url).await);
        }

        let (key_id, secret) =
            (kms.create_kms_key().await, format!("{:032x}", rand::random::<u128>()));
        let (data_dir, peers) = (directory.path().to_string_lossy().into_owned(), peers.join(","));
        let chosen = [
            ("AWS_ENDPOINT_URL", links["kms"].url()),
            ("VITAE_KMS_KEY_ID", &key_id),
            ("VITAE_DATA_DIR", &data_dir),
            ("VITAE_PUBLIC_URL", links["gateway-1"].url()),
            ("VITAE_POSTGRES_URL", postgres.as_str()),
            ("VITAE_REDIS_URL", redis.as_str()),
            ("VITAE_KAFKA_BROKERS", &kafka.broker),
            ("VITAE_KAFKA_PASSWORD", &kafka.password),
            ("VITAE_PEERS", &peers),
            ("VITAE_CLUSTER_SECRET", &secret),
        ];
        let variables = SETTINGS.into_iter().chain(kms.environment()).chain(chosen);
        let variables =
            variables.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let processes = BTreeMap::new();
        let mut cluster = Self {
            processes,
            links,
            redis,
            postgres,
            variables,
            directory,
            _kms: kms,
            _scratch: scratch,
        };

        cluster.prepare(without).await?;
        let start = async |(name, port): &(String, u16)| {
            Server::start(&cluster.directory, cluster.recipe(name, *port)?).await
        };
        let services = try_join_all(ports.iter().map(start)).await?;
        let all = services.into_iter().chain([postgres_server, redis_server, kafka_server]);
        cluster.processes =
            all.map(|server| (server.name().to_owned(), Process::new(server))).collect();
        Ok(cluster)
    }

    /// Past every link.
    pub fn database(&self, service: &str) -> Result<PgPool> {
        let url = self.postgres.join(&format!("vitae_{service}"))?;
        Ok(PgPoolOptions::new().max_connections(2).connect_lazy(url.as_str())?)
    }

    /// Runs a `vitae` command as the operator.
    pub async fn command(&self, arguments: &[&str]) -> Result<Output> {
        let mut command = Command::new(self.folder().join("vitae"));
        Ok(command
            .args(arguments)
            .env_clear()
            .envs(self.variables.clone())
            .kill_on_drop(true)
            .output()
            .await?)
    }

    pub fn folder(&self) -> &Path {
        self.directory.path()
    }

    pub fn sabotage_folder(&self, service: &str) -> PathBuf {
        self.folder().join("sabotage").join(service)
    }

    pub fn set_clock(&self, instance: &str, off_by_seconds: i64) -> Result<()> {
        servers::files::replace_private(
            &self.clock_file(instance),
            &format!("{off_by_seconds:+}\n"),
        )
    }

    fn clock_file(&self, instance: &str) -> PathBuf {
        self.folder().join(format!("{instance}.clock"))
    }

    async fn prepare(&self, without: Option<Safeguard>) -> Result<()> {
        let migrated = self.command(&["migrate"]).await?;
        ensure!(migrated.status.success(), "{}", String::from_utf8_lossy(&migrated.stderr));
        crate::check::events::start_listing(self).await?;
        for folder in SERVICES.map(|service| self.sabotage_folder(service)) {
            fs::create_dir_all(&folder)?;
            without.iter().try_for_each(|safeguard| {
                fs::write(folder.join(format!("without-{safeguard}")), "")
            })?;
        }
        if let Some(statements) = without.and_then(Safeguard::drop_constraints) {
            sqlx::raw_sql(statements).execute(&self.database("wallet")?).await?;
        }
        WITH_OWN_CLOCK.into_iter().try_for_each(|instance| self.set_clock(instance, 0))
    }

    fn recipe(&self, name: &str, port: u16) -> Result<Recipe> {
        let metrics = SocketAddr::from((Ipv4Addr::LOCALHOST, free_port()?));
        let recipe = Recipe::new(&self.directory, name, self.folder().join("vitae"))?
            .args(["serve", service_of(name), "--port", &port.to_string()])
            .args(["--metrics-address", &metrics.to_string()])
            .ready_when(Probe::http(metrics, "/readyz"))
            .without_env("VITAE_")
            .without_env("AWS_")
            .env("VITAE_SABOTAGE", self.sabotage_folder(service_of(name)));
        let mut recipe =
            self.variables.iter().fold(recipe, |recipe, (name, value)| recipe.env(name, value));
        if name.ends_with("-2") {
            recipe = recipe
                .env("VITAE_POSTGRES_URL", self.links["postgres"].url())
                .env("VITAE_REDIS_URL", self.links["redis"].url());
        }
        if WITH_OWN_CLOCK.contains(&name) {
            recipe = recipe
                .env("LD_PRELOAD", clock_library()?)
                .env("FAKETIME_TIMESTAMP_FILE", self.clock_file(name))
                .env("FAKETIME_CACHE_DURATION", "1")
                .env("DONT_FAKE_MONOTONIC", "1");
        }
        Ok(recipe)
    }
}

pub fn service_of(instance: &str) -> &str {
    instance.split_once('-').map_or(instance, |(service, _)| service)
}

/// `faketime` would stay as the parent of what it runs, so it is only asked where its library is.
fn clock_library() -> Result<String> {
    let faketime = programs::find(&["faketime"], "`./dev chaos` installs it.")?;
    let said = std::process::Command::new(faketime)
        .args(["-m", "-f", "+0", "printenv", "LD_PRELOAD"])
        .output()?;
    let library = String::from_utf8(said.stdout)?;
    Ok(library.lines().next().context("faketime names no library")?.to_owned())
}
