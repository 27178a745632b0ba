//! `vitae up`: the whole product from one command, in one process or as a cluster on this host.

mod cluster;
mod private_servers;
pub mod run_file;
mod supervise;

use std::ffi::OsString;
use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroU8;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::future::join_all;
use servers::{Directory, Server};
use tokio::net::TcpListener;

use crate::settings::Settings;
use crate::signals::stop_requested;
use crate::wiring::{self, Running, databases, keys, sandbox, tls::Tls};
use run_file::RunFile;

pub struct Up {
    pub settings: Settings,
    /// For a cluster: how many processes of each service, with Kafka between them.
    pub replicas: Option<NonZeroU8>,
    /// Every setting that was given, as variables for those processes.
    pub environment: Vec<(String, OsString)>,
}

/// What has been started. Fields drop in order, so an early exit also stops the services first.
struct Stack {
    run_file: RunFile,
    in_process: Option<Running>,
    services: Vec<Server>,
    private_servers: Vec<Server>,
    stop_notice: Duration,
    _directory: Directory,
}

pub async fn run(up: Up) -> Result<()> {
    let mut stop_requested = Box::pin(stop_requested()?);
    let mut stack = tokio::select! {
        stack = start(up) => stack?,
        () = &mut stop_requested => return Ok(()),
    };
    println!("Vitae is ready at {}", stack.run_file.url());

    let children = stack.services.iter_mut().chain(&mut stack.private_servers);
    let supervision = children.map(|child| supervise::keep_running(child, &stack.run_file));
    let supervision = async {
        join_all(supervision).await;
        std::future::pending().await
    };
    tokio::select! {
        () = supervision => {}
        () = stop_requested => {}
    }

    if let Some(running) = stack.in_process {
        running.stop(stack.stop_notice).await;
    }
    cluster::stop(stack.services).await;
    join_all(stack.private_servers.into_iter().map(Server::stop)).await;
    drop(stack.run_file);
    Ok(())
}

async fn start(Up { mut settings, replicas, environment }: Up) -> Result<Stack> {
    sandbox::refuse_real_keys(&settings)?;
    let scheme = if Tls::load(&settings)?.is_some() { "https" } else { "http" };
    // Before the port: the gateway of a killed run may still hold it, and locking ends that run.
    let directory = Directory::lock(&settings.data_dir).await?;
    RunFile::remove(&directory);
    settings.data_dir = directory.path().to_owned();
    sandbox::keep_directory_apart(&settings)?;

    let wanted = SocketAddr::new(settings.host, settings.port);
    let listener = TcpListener::bind(wanted).await.with_context(|| {
        format!("cannot listen on {wanted} (--host and --port choose another address)")
    })?;
    let address = reachable(listener.local_addr()?);
    settings.port = address.port();
    let url = format!("{scheme}://{address}");
    settings.public_url.get_or_insert(url.parse()?);

    let private_servers =
        private_servers::start(&directory, &mut settings, replicas.is_some()).await?;
    databases::migrate(&settings).await?;
    sandbox::mark_directory(&settings)?;
    open_keys(&settings).await?;

    let (in_process, services, metrics) = if let Some(replicas) = replicas {
        let instances = cluster::plan(&settings, replicas, &listener)?;
        let services =
            cluster::start(&directory, &settings, environment, &instances, listener).await?;
        (None, services, instances.into_iter().map(|it| (it.name, reachable(it.metrics))).collect())
    } else {
        let metrics =
            settings.observing.metrics_address.get_or_insert((Ipv4Addr::LOCALHOST, 0).into());
        if metrics.port() == 0 {
            metrics.set_port(servers::free_port()?);
        }
        let metrics = [("vitae".to_owned(), reachable(*metrics))].into();
        (Some(wiring::start(&settings, &settings.services(), listener).await?), Vec::new(), metrics)
    };
    let children = services.iter().chain(&private_servers);
    let run_file = RunFile::create(&directory, url, &settings, children, &metrics)?;
    let stop_notice = settings.tuning.stop_notice.unwrap_or_default();
    Ok(Stack {
        run_file,
        in_process,
        services,
        private_servers,
        stop_notice,
        _directory: directory,
    })
}

/// Before any service starts, so that one message tells of a wrong master key or of a wait for KMS.
async fn open_keys(settings: &Settings) -> Result<()> {
    let master = settings.master_key().await;
    for service in keys::KEYED {
        let db = databases::connect(&settings.database_url(service)?, 2).await?;
        keys::open_patiently(&db, &master)
            .await
            .with_context(|| format!("cannot open the {service} service's keys"))?;
        db.close().await;
    }
    Ok(())
}

/// Where this host reaches a listener; one on every interface is reached by loopback.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    address
}
