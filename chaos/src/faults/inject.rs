//! Does a fault to the run's own processes and links, and returns when it is over.

use std::{fs, time::Duration};

use anyhow::Result;
use testkit::Proxy;
use tokio::time::{Instant, sleep};

use super::Fault;
use crate::cluster::Cluster;

const SLOW_REPLY: Duration = Duration::from_millis(700);
/// Less than the five minutes within which a provider's signature is accepted.
const CLOCK_BACK_SECONDS: i64 = 120;
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// Other faults can keep all work away from a crash point, or from Redis, for a while.
const PATIENCE: Duration = Duration::from_secs(30);

impl Fault {
    /// Gives the fault that was done: a crash point that no work reaches becomes a plain kill.
    pub async fn inject(self, cluster: &Cluster, lasting: Duration) -> Result<Self> {
        let spoil = async |link: &Proxy| {
            sleep(lasting).await;
            link.restore();
        };
        let (links, processes) = (&cluster.links, &cluster.processes);
        match &self {
            Self::Kill(name) => processes[name].kill(lasting / 2).await?,
            Self::Pause(name) => processes[name].pause(lasting).await?,
            Self::FlushRedis => flush_redis(cluster).await?,
            Self::KmsOutage(name) => {
                links["kms"].cut().await;
                tokio::join!(processes[name].kill(Duration::ZERO), spoil(&links["kms"])).0?;
            }
            Self::Cut(name) => drop(tokio::join!(links[name].cut(), spoil(&links[name]))),
            Self::Slow(name) => {
                links[name].delay_replies(SLOW_REPLY);
                spoil(&links[name]).await;
            }
            Self::LoseReplies(name) => {
                // A transaction is many replies, and must often get as far as its commit.
                links[name].lose_replies(if name == "postgres" { 20 } else { 2 });
                spoil(&links[name]).await;
            }
            Self::ClockBack(name) => {
                cluster.set_clock(name, -CLOCK_BACK_SECONDS)?;
                sleep(lasting).await;
                processes[name].kill(Duration::ZERO).await?;
                sleep(lasting).await;
                cluster.set_clock(name, 0)?;
            }
            Self::Crash { service, point } => {
                let instances = [1, 2].map(|number| format!("{service}-{number}"));
                if !crash(cluster, service, point).await? {
                    processes[&instances[0]].kill(Duration::ZERO).await?;
                    return Ok(Self::Kill(instances[0].clone()));
                }
                for instance in &instances {
                    processes[instance].revive().await?;
                }
            }
        }
        Ok(self)
    }
}

/// Whether a process reached the point. It takes the file with it.
async fn crash(cluster: &Cluster, service: &str, point: &str) -> Result<bool> {
    let (file, began) =
        (cluster.sabotage_folder(service).join(format!("crash-{point}")), Instant::now());
    while fs::File::create_new(&file).is_err() {
        anyhow::ensure!(began.elapsed() < 10 * PATIENCE, "cannot create {}", file.display());
        sleep(LOOK_EVERY).await;
    }
    let began = Instant::now();
    while file.exists() && began.elapsed() < PATIENCE {
        sleep(LOOK_EVERY).await;
    }
    let is_reached = fs::remove_file(&file).is_err();
    sleep(LOOK_EVERY).await;
    Ok(is_reached)
}

async fn flush_redis(cluster: &Cluster) -> Result<()> {
    let (client, began) = (redis::Client::open(cluster.redis.as_str())?, Instant::now());
    let flush = async || {
        redis::cmd("FLUSHALL")
            .exec_async(&mut client.get_multiplexed_async_connection().await?)
            .await
    };
    loop {
        match flush().await {
            Err(_) if began.elapsed() < PATIENCE => sleep(LOOK_EVERY).await,
            outcome => return Ok(outcome?),
        }
    }
}
