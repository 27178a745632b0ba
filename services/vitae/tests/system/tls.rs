//! TLS to the gateway, and from the services to their servers.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr};
use std::os::unix::fs::{MetadataExt, chown};
use std::path::Path;

use serde_json::json;
use servers::postgres::Durability;
use servers::{Directory, Recipe, Server, free_port, kafka, programs};
use sqlx::PgPool;

use crate::exports::pdf_text;
use crate::harness::certificates::{self, Certificate};
use crate::harness::{Client, Stack, eventually, fresh_key};

const LOOPBACK: &str = "127.0.0.1";

async fn journey(stack: &Stack) {
    let user = stack.register().await;
    let resume =
        crate::resumes::create(&user, json!({"document": {"basics": {"name": "Mina Holt"}}})).await;
    user.buy("pro-month").await;
    user.wait_for_exports(55).await;
    let pdf = user
        .post(&format!("{resume}/exports"))
        .key(fresh_key())
        .json(json!({"format": "pdf"}))
        .await
        .expect(200);
    assert!(pdf_text(&pdf.bytes).contains("Mina Holt"));
    stack.assert_clean_audit(&[]).await;
}

async fn served_certificate(stack: &Stack) -> Vec<u8> {
    let client = reqwest::Client::builder()
        .no_proxy()
        .tls_certs_only([certificates::authority()])
        .tls_info(true);
    let answer = client.build().unwrap().get(stack.url()).send().await.unwrap();
    answer.extensions().get::<reqwest::tls::TlsInfo>().unwrap().peer_certificate().unwrap().to_vec()
}

#[tokio::test]
async fn the_journey_runs_over_tls_and_a_renewed_certificate_is_served_without_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let first = certificates::issue(folder.path(), LOOPBACK);
    let stack = Stack::private()
        .flag("--tls-cert-file", &first.chain)
        .flag("--tls-key-file", &first.key)
        .start()
        .await;
    let address = stack.url().strip_prefix("https://").unwrap().to_owned();
    let _silent = tokio::net::TcpStream::connect(&address).await.unwrap();
    assert!(Client::new(format!("http://{address}")).get("/").attempt().await.is_err());
    journey(&stack).await;
    assert_eq!(
        stack
            .count("payment", "SELECT count(*) FROM payment_steps WHERE cause = 'notification'")
            .await,
        1
    );

    let page = stack.site().get("/").await.expect(200);
    assert_eq!(page.header("strict-transport-security"), Some("max-age=31536000"));
    assert!(!page.header("content-security-policy").unwrap().contains("unsafe"));
    let user = stack.register().await;
    assert!(
        user.login(&user.phone, &user.password)
            .await
            .header("set-cookie")
            .unwrap()
            .contains("; Secure")
    );

    fs::write(&first.key, "half written").unwrap();
    stack.wait_for_log("keeping the old certificate").await;
    assert_eq!(served_certificate(&stack).await, first.der);
    let renewed = certificates::issue(folder.path(), LOOPBACK);
    eventually("the new certificate", async || {
        (served_certificate(&stack).await == renewed.der).then_some(())
    })
    .await;
}

/// Each of these three takes nothing but TLS at the address that it gives.
async fn postgres(directory: &Directory, authority: &Path) -> (Server, String) {
    let (server, url) = servers::postgres::start(directory, Durability::Disposable).await.unwrap();
    let data = directory.path().join("postgres/data");
    let Certificate { chain, key, .. } = certificates::issue(&data, LOOPBACK);
    for file in [chain, key] {
        chown(file, Some(data.metadata().unwrap().uid()), None).unwrap();
    }
    let db = PgPool::connect(url.as_str()).await.unwrap();
    fs::write(data.join("pg_hba.conf"), "hostssl all all 127.0.0.1/32 scram-sha-256\n").unwrap();
    for statement in ["ALTER SYSTEM SET ssl = on", "SELECT pg_reload_conf()"] {
        sqlx::raw_sql(statement).execute(&db).await.unwrap();
    }
    let in_clear = format!("{url}?sslmode=disable");
    eventually("PostgreSQL to demand TLS", async || PgPool::connect(&in_clear).await.err()).await;
    (server, format!("{url}?sslmode=verify-full&sslrootcert={}", authority.display()))
}

async fn redis(
    directory: &Directory,
    Certificate { chain, key, .. }: &Certificate,
) -> (Server, String) {
    let port = free_port().unwrap();
    let recipe = Recipe::new(
        directory,
        "redis",
        programs::find(&["redis-server", "valkey-server"], "").unwrap(),
    )
    .unwrap();
    let recipe = (recipe.env("LC_ALL", "C"))
        .args([
            "--bind",
            LOOPBACK,
            "--port",
            "0",
            "--tls-port",
            &port.to_string(),
            "--tls-auth-clients",
            "no",
        ])
        .args([
            "--save",
            "",
            "--requirepass",
            "secret",
            "--tls-cert-file",
            chain.to_str().unwrap(),
            "--tls-key-file",
            key.to_str().unwrap(),
        ]);
    let server = Server::launch(directory, recipe).await.unwrap();
    eventually("Redis", async || {
        std::net::TcpStream::connect(SocketAddr::from((Ipv4Addr::LOCALHOST, port))).ok()
    })
    .await;
    (server, format!("rediss://default:secret@{LOOPBACK}:{port}"))
}

async fn kafka(directory: &Directory, certificate: &Certificate) -> (Server, kafka::Access) {
    let (broker, store) =
        (format!("{LOOPBACK}:{}", free_port().unwrap()), directory.path().join("kafka.pem"));
    fs::write(
        &store,
        [&certificate.key, &certificate.chain].map(|file| fs::read(file).unwrap()).concat(),
    )
    .unwrap();
    let add_listener = |settings: String| {
        let login = settings
            .lines()
            .find(|line| line.starts_with("listener.name.clients"))
            .unwrap()
            .replace("clients", "tls");
        let settings = settings
            .replace("listeners=", &format!("listeners=TLS://{broker},"))
            .replace(".map=", ".map=TLS:SASL_SSL,");
        format!(
            "{settings}{login}\nssl.keystore.type=PEM\nssl.keystore.location={}\n",
            store.display()
        )
    };
    let (server, access) = kafka::start_with(directory, add_listener).await.unwrap();
    (server, kafka::Access { broker, ..access })
}

#[tokio::test]
async fn postgresql_redis_and_kafka_are_reached_over_tls_with_credentials_and_are_verified() {
    let scratch = testkit::Scratch::new();
    let directory = scratch.directory().await;
    let certificate = certificates::issue(scratch.path(), LOOPBACK);
    let authority = certificate.authority.to_str().unwrap();
    let ((_postgres, postgres), (_redis, redis), (_kafka, kafka)) = tokio::join!(
        postgres(&directory, &certificate.authority),
        redis(&directory, &certificate),
        kafka(&directory, &certificate)
    );
    let settings = [
        ("VITAE_POSTGRES_URL", &*postgres),
        ("VITAE_REDIS_URL", &redis),
        ("VITAE_REDIS_CA_FILE", authority),
        ("VITAE_KAFKA_BROKERS", &kafka.broker),
        ("VITAE_KAFKA_CA_FILE", authority),
        ("VITAE_KAFKA_USERNAME", kafka::USERNAME),
        ("VITAE_KAFKA_PASSWORD", &kafka.password),
    ];
    let stack = Stack::private().envs(settings).start().await;
    journey(&stack).await;
    // The journey would do without Redis, so it shows nothing of that.
    let token = stack.register().await.order_token().await;
    let key = format!("order-token:{}", token[..32].parse::<uuid::Uuid>().unwrap());
    let pem = Some(fs::read(authority).unwrap());
    let connection = cache::Redis::new(cache::Servers {
        authority: pem,
        ..cache::Servers::single(redis.parse().unwrap())
    })
    .unwrap();
    let is_there = async || {
        redis::cmd("EXISTS").arg(&key).query_async::<bool>(&mut connection.clone()).await.ok()
    };
    assert!(eventually("Redis to answer", is_there).await);
    stack.run(&["backup", scratch.path().join("vitae.backup").to_str().unwrap()]).await;

    let stranger = scratch.path().join("stranger.crt").display().to_string();
    fs::write(
        &stranger,
        rcgen::generate_simple_self_signed(["stranger".into()]).unwrap().cert.pem(),
    )
    .unwrap();
    let postgres = postgres.replace(authority, &stranger);
    let distrusting = [
        ("VITAE_POSTGRES_URL", &*postgres),
        ("VITAE_REDIS_CA_FILE", &stranger),
        ("VITAE_KAFKA_CA_FILE", &stranger),
    ];
    let report = stack.run_refused(&["doctor"], &distrusting).await;
    for server in ["PostgreSQL", "Redis", "Kafka"] {
        assert!(report.contains(&format!("FAULT  {server}: ")), "{report}");
    }
}
