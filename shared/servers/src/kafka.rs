//! A private Apache Kafka in `DIR/kafka`: one KRaft node, both broker and controller.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{Directory, Probe, Recipe, Server, files, free_port, programs};

const ADVICE: &str = "Install Apache Kafka 4 and Java 17 or later (`./dev up --cluster` does), or \
                      give the address of running brokers.";

/// A small heap and the quick compiler alone: this broker shares its machine.
const JAVA_OPTIONS: [&str; 4] =
    ["-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"];

/// ApiVersions, version 0, which a broker answers only once it serves clients. An answer starts
/// with its length, and is shorter than 64 KiB.
const API_VERSIONS: [u8; 14] = [0, 0, 0, 10, 0, 18, 0, 0, 0, 0, 0, 1, 0xff, 0xff];
const ANY_ANSWER: [u8; 2] = [0, 0];

/// Starts the node, and returns it with its `host:port`.
pub async fn start(directory: &Directory) -> Result<(Server, String)> {
    let classpath = libraries()?.join("*");
    let java = programs::find(&["java"], ADVICE)?;
    let folder = directory.folder("kafka")?;
    let recipe = |class: &str| -> Result<Recipe> {
        let mut recipe = Recipe::new(directory, "kafka", &java)?;
        recipe.folder.clone_from(&folder);
        let log_level = "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn";
        Ok(recipe.env("CLASSPATH", &classpath).args(JAVA_OPTIONS).args([log_level, class]))
    };
    let (port, controller_port) = (free_port()?, free_port()?);
    let configure = |data: &str| {
        files::replace_private(
            &folder.join("server.properties"),
            &settings(port, controller_port, data),
        )
    };

    if !folder.join("data").exists() {
        // Formatted aside and renamed, so that a kill never leaves half a log in place.
        let unfinished = folder.join("data.new");
        if unfinished.exists() {
            fs::remove_dir_all(&unfinished)?;
        }
        configure("data.new")?;
        // Any 16 bytes in URL-safe base64 will do.
        let cluster_id = format!("--cluster-id={:021x}A", rand::random::<u128>() >> 44);
        let format = ["format", "--config=server.properties", &cluster_id];
        Server::run_once(directory, recipe("kafka.tools.StorageTool")?.args(format)).await?;
        fs::rename(unfinished, folder.join("data"))?;
    }

    configure("data")?;
    let recipe = recipe("kafka.Kafka")?.args(["server.properties"]).ready_when(Probe::loopback(
        port,
        &API_VERSIONS,
        &ANY_ANSWER,
    ));
    Ok((Server::start(directory, recipe).await?, format!("127.0.0.1:{port}")))
}

/// The folder of Kafka's jars: from `./dev`, else of the distribution whose script is on PATH.
fn libraries() -> Result<PathBuf> {
    let installed = programs::tools_folder().map(|tools| tools.join("kafka/libs"));
    if let Some(installed) = installed.filter(|folder| folder.is_dir()) {
        return Ok(installed);
    }
    let script =
        programs::find(&["kafka-server-start.sh", "kafka-server-start"], ADVICE)?.canonicalize()?;
    let beside = ["../libs", "../libexec/libs"].map(|libs| script.with_file_name(libs));
    let found = beside.into_iter().find(|folder| folder.is_dir());
    found.with_context(|| format!("Kafka's jars are not beside {}. {ADVICE}", script.display()))
}

/// With no replica to hold a copy, each message is flushed before it is acknowledged.
fn settings(port: u16, controller_port: u16, data: &str) -> String {
    format!(
        "process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:{controller_port}
listeners=PLAINTEXT://127.0.0.1:{port},CONTROLLER://127.0.0.1:{controller_port}
advertised.listeners=PLAINTEXT://127.0.0.1:{port}
controller.listener.names=CONTROLLER
inter.broker.listener.name=PLAINTEXT
listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT
log.dirs={data}
log.flush.interval.messages=1
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
group.initial.rebalance.delay.ms=0
"
    )
}
