//! docker-compose.yml, held against the binary. No container is built or run.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::process::{Command, Output};

use futures_util::future::try_join_all;
use serde_json::Value;
use servers::postgres::Durability;
use servers::{Probe, Recipe, Server, free_port, programs};
use testkit::Scratch;

use crate::harness::Client;

const VITAE: &str = env!("CARGO_BIN_EXE_vitae");
const SECRETS: [&str; 3] = ["POSTGRES_PASSWORD", "REDIS_PASSWORD", "VITAE_CLUSTER_SECRET"];
const ANY_SECRET: &str = "0f1e2d3c4b5a69788796a5b4c3d2e1f0";

/// Resolves the file in an empty folder, so that a developer's own .env plays no part.
fn compose_config(variables: &[(&str, &str)]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    Command::new(programs::find(&["docker-compose"], "`./dev test` installs it.").unwrap())
        .args(["--file", concat!(env!("CARGO_MANIFEST_DIR"), "/../../docker-compose.yml")])
        .arg("--project-directory")
        .arg(folder.path())
        .args(["config", "--format", "json"])
        .env_clear()
        .env("HOME", folder.path())
        .envs(variables.iter().copied())
        .output()
        .unwrap()
}

/// The containers that run the binary, with the sandbox on.
fn containers(secrets: [&str; 3]) -> BTreeMap<String, Value> {
    let mut variables = vec![("COMPOSE_PROFILES", "sandbox"), ("VITAE_SANDBOX", "true")];
    variables.extend(SECRETS.into_iter().zip(secrets));
    let output = compose_config(&variables);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let config: Value = serde_json::from_slice(&output.stdout).unwrap();
    let all = config["services"].as_object().unwrap().clone().into_iter();
    all.filter(|(_, container)| container.get("build").is_some()).collect()
}

fn command(container: &Value) -> Vec<String> {
    serde_json::from_value(container["command"].clone()).unwrap()
}

fn environment(container: &Value) -> BTreeMap<String, String> {
    serde_json::from_value(container["environment"].clone()).unwrap()
}

#[test]
fn no_secret_has_a_default() {
    for missing in SECRETS {
        let others = SECRETS.into_iter().filter(|name| *name != missing);
        let output = compose_config(&others.map(|name| (name, ANY_SECRET)).collect::<Vec<_>>());
        assert!(!output.status.success());
        assert!(String::from_utf8_lossy(&output.stderr).contains(missing));
    }
}

#[test]
fn every_service_has_a_container_and_every_variable_is_a_setting() {
    let containers = containers([ANY_SECRET; 3]);
    for service in contracts::Service::ALL {
        assert_eq!(command(&containers[service.name()]), ["serve", service.name()]);
    }
    for (name, container) in &containers {
        let help = Command::new(VITAE).args(command(container)).arg("--help").output().unwrap();
        let help = String::from_utf8(help.stdout).unwrap();
        let words: Vec<_> = help.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        for variable in environment(container).keys() {
            assert!(words.contains(&variable.as_str()), "{name} does not read {variable}");
        }
    }
}

/// Each container becomes a process. Only the addresses, the volume's path and Kafka's login differ.
#[tokio::test]
async fn its_commands_and_variables_make_a_cluster_that_sells() {
    let scratch = Scratch::new();
    let directory = scratch.directory().await;
    let ((_postgres, postgres), (_redis, redis), (_kafka, kafka)) = tokio::try_join!(
        servers::postgres::start(&directory, Durability::Disposable),
        servers::redis::start(&directory),
        servers::kafka::start(&directory),
    )
    .unwrap();
    let containers =
        containers([postgres.password().unwrap(), redis.password().unwrap(), ANY_SECRET]);

    let loopback = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let addresses: BTreeMap<_, _> =
        containers.keys().map(|name| (name.as_str(), loopback(free_port().unwrap()))).collect();
    let mut changes = vec![
        ("0.0.0.0:9090".to_owned(), "127.0.0.1:0".to_owned()),
        ("0.0.0.0".to_owned(), "127.0.0.1".to_owned()),
        ("/var/lib/vitae".to_owned(), scratch.path().join("volume").display().to_string()),
        ("localhost:8080".to_owned(), addresses["gateway"].to_string()),
        ("postgres:5432/".to_owned(), format!("{}/", loopback(postgres.port().unwrap()))),
        ("redis:6379".to_owned(), loopback(redis.port().unwrap()).to_string()),
        ("kafka:9092".to_owned(), kafka.broker.clone()),
    ];
    changes.extend(
        addresses.iter().map(|(name, address)| (format!("{name}:8080"), address.to_string())),
    );
    std::fs::create_dir(scratch.path().join("volume")).unwrap();

    let recipe = |name: &str| {
        let mut recipe =
            Recipe::new(&directory, name, VITAE).unwrap().args(command(&containers[name]));
        recipe = recipe.without_env("VITAE_").env("AWS_EC2_METADATA_DISABLED", "true");
        for (variable, value) in environment(&containers[name]) {
            let value = changes.iter().fold(value, |value, (from, to)| value.replace(from, to));
            recipe = recipe.env(variable, value);
        }
        recipe = recipe
            .env("VITAE_KAFKA_USERNAME", servers::kafka::USERNAME)
            .env("VITAE_KAFKA_PASSWORD", &kafka.password);
        recipe.env("VITAE_PORT", addresses[name].port().to_string())
    };
    Server::run_once(&directory, recipe("migrate")).await.unwrap();
    let starts = addresses.iter().filter(|(name, _)| **name != "migrate").map(|(name, address)| {
        Server::start(&directory, recipe(name).ready_when(Probe::http(*address, "/readyz")))
    });
    let _services = try_join_all(starts).await.unwrap();

    let user = Client::new(format!("http://{}", addresses["gateway"])).register().await;
    user.buy("exports-10").await;
    user.wait_for_exports(15).await;
}
