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

/// The one user, who signs in with SASL PLAIN.
pub const USERNAME: &str = "vitae";

pub struct Access {
    /// `host:port`
    pub broker: String,
    pub password: String,
}

pub async fn start(directory: &Directory) -> Result<(Server, Access)> {
    start_with(directory, |settings| settings).await
}

/// `amend` may change the text of server.properties.
pub async fn start_with(
    directory: &Directory,
    amend: impl Fn(String) -> String,
) -> Result<(Server, Access)> {
    let classpath = libraries()?.join("*");
    let java = programs::find(&["java"], ADVICE)?;
    let folder = directory.folder("kafka")?;
    let password = files::stored_secret(&folder.join("password"))?;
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
            &amend(settings(port, controller_port, data, &password)),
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
    Ok((
        Server::start(directory, recipe).await?,
        Access { broker: format!("127.0.0.1:{port}"), password },
    ))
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

/// With no replica to hold a copy, each message is flushed before it is acknowledged. Every user
/// of the machine can reach loopback, so both listeners ask for the password.
fn settings(port: u16, controller_port: u16, data: &str, password: &str) -> String {
    let login = format!(
        r#"org.apache.kafka.common.security.plain.PlainLoginModule required username="{USERNAME}" password="{password}" user_{USERNAME}="{password}";"#
    );
    format!(
        "process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:{controller_port}
listeners=CLIENTS://127.0.0.1:{port},CONTROLLER://127.0.0.1:{controller_port}
advertised.listeners=CLIENTS://127.0.0.1:{port}
controller.listener.names=CONTROLLER
inter.broker.listener.name=CLIENTS
listener.security.protocol.map=CONTROLLER:SASL_PLAINTEXT,CLIENTS:SASL_PLAINTEXT
sasl.enabled.mechanisms=PLAIN
sasl.mechanism.controller.protocol=PLAIN
sasl.mechanism.inter.broker.protocol=PLAIN
listener.name.controller.plain.sasl.jaas.config={login}
listener.name.clients.plain.sasl.jaas.config={login}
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
