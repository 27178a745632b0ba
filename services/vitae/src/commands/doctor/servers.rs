//! PostgreSQL, Redis and Kafka, and the keys that the databases hold.

use anyhow::ensure;
use contracts::Service;
use servers::programs;

use super::Report;
use crate::{
    commands::{open_database, open_vault},
    settings::Settings,
    wiring::{databases, keys::KEYED, sandbox},
};

pub fn check_programs(report: &mut Report) {
    for names in [&["postgres"][..], &["redis-server", "valkey-server"]] {
        let found = programs::find(names, "").map(drop);
        report.check(
            &format!("{} is installed", names[0]),
            found,
            "Install it, or set the URL of a running server.",
        );
    }
}

pub async fn check(report: &mut Report, settings: &Settings) {
    let ping = async { Ok(redis::cmd("PING").exec_async(&mut settings.redis()?).await?) };
    report
        .ask("Redis", ping, "Start it, or correct VITAE_REDIS_URL and VITAE_REDIS_CA_FILE.")
        .await;
    if let Some(kafka) = settings.kafka().transpose() {
        let fix = "Start it, or correct VITAE_KAFKA_BROKERS, its TLS settings and its credentials.";
        report.ask("Kafka", async { kafka?.check().await }, fix).await;
    }

    let (mut its_time, mut existing) = (None, Vec::new());
    let reach = async {
        let mut server = databases::connect_to_server(settings).await?;
        let ask = sqlx::query_as(
            "SELECT current_setting('server_version_num')::int / 10000, clock_timestamp()",
        );
        let (version, time): (i32, _) = ask.fetch_one(&mut server).await?;
        ensure!(version >= 15, "it is version {version}");
        (its_time, existing) = (Some(time), databases::existing(&mut server).await?);
        Ok(())
    };
    report
        .ask("PostgreSQL", reach, "Start version 15 or later, or correct VITAE_POSTGRES_URL.")
        .await;
    let Some(its_time) = its_time else { return };
    report.clock("PostgreSQL", its_time);

    let schemas = async {
        sandbox::keep_databases_apart(settings, &existing)?;
        for service in settings.services().into_iter().filter(|service| service.has_database()) {
            open_database(settings, service).await?;
        }
        Ok(())
    };
    if report
        .ask(
            "the databases",
            schemas,
            "Run `vitae migrate` with the newest Vitae that has used them.",
        )
        .await
    {
        for service in KEYED {
            check_keys(report, settings, service).await;
        }
    }
}

async fn check_keys(report: &mut Report, settings: &Settings, service: Service) {
    let mut unfinished = Vec::new();
    let open = async {
        let vault = open_vault(settings, service).await?;
        unfinished.extend(vault.status().await?.iter().any(|key| !key.adopted).then_some("rotate"));
        unfinished
            .extend((crypto::masters_of(vault.db()).await?.len() > 1).then_some("finish-move"));
        Ok(())
    };
    let fix = "Set VITAE_MASTER_KEY_FILE or VITAE_KMS_KEY_ID to the key that the data is under; for KMS, also AWS's region and credentials.";
    report.ask(&format!("the {service} service's keys"), open, fix).await;
    for action in unfinished {
        report.note(&format!(
            "A change of the {service} service's keys is unfinished: run `vitae keys {action}`."
        ));
    }
}
