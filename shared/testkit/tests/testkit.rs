use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use redis::AsyncTypedCommands;
use tokio::net::TcpStream;
use vitae_testkit::{Proxy, Scratch, database, eventually, moto, redis};

#[tokio::test]
async fn each_database_starts_empty() {
    for db in [database().await, database().await] {
        sqlx::query("CREATE TABLE only_once ()").execute(&db).await.unwrap();
    }
}

#[tokio::test]
async fn redis_can_be_crashed_restarted_and_flushed() {
    let redis = redis().await;
    let mut before = redis.connection().await;
    before.set("key", "kept").await.unwrap();
    redis.stop().await;
    assert!(before.get("key").await.is_err());

    redis.restart().await;
    let mut after = redis.connection().await;
    assert_eq!(after.get("key").await.unwrap().as_deref(), Some("kept"));
    redis.flush().await;
    assert_eq!(after.get("key").await.unwrap(), None);
}

#[tokio::test]
async fn a_cut_link_drops_old_and_new_connections_until_it_is_restored() {
    let redis = redis().await;
    let link = Proxy::to(redis.url()).await;
    let client = redis::Client::open(link.url()).unwrap();
    let mut open = client.get_multiplexed_async_connection().await.unwrap();
    open.ping().await.unwrap();

    link.cut().await;
    assert!(open.ping().await.is_err());
    assert!(client.get_multiplexed_async_connection().await.is_err());

    link.restore();
    client.get_multiplexed_async_connection().await.unwrap().ping().await.unwrap();
}

#[tokio::test]
async fn moto_makes_a_new_kms_key_each_time() {
    let moto = moto().await;
    assert_ne!(moto.create_kms_key().await, moto.create_kms_key().await);
}

/// Runs a second copy of itself, which starts a server and is then killed.
#[tokio::test]
async fn a_server_does_not_outlive_a_killed_test_process() {
    const VICTIM: &str = "TESTKIT_VICTIM";
    if std::env::var_os(VICTIM).is_some() {
        let scratch = Scratch::new();
        let directory = scratch.directory().await;
        let (_server, url) = servers::redis::start(&directory).await.unwrap();
        eprintln!("{} {}", url.port().unwrap(), scratch.path().display());
        std::io::stdin().read_line(&mut String::new()).unwrap();
        return;
    }
    let mut victim = Command::new(std::env::current_exe().unwrap())
        .args(["a_server_does_not_outlive_a_killed_test_process", "--nocapture"])
        .env(VICTIM, "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let line = BufReader::new(victim.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    let (port, folder) = line.split_once(' ').unwrap();
    let address = format!("127.0.0.1:{port}");
    TcpStream::connect(&address).await.unwrap();

    victim.kill().unwrap();
    victim.wait().unwrap();

    eventually("the folder to go", async || (!Path::new(folder).exists()).then_some(())).await;
    assert!(TcpStream::connect(&address).await.is_err());
}
