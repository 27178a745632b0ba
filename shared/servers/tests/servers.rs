// Clippy allows `unwrap` in a test, but does not see the helpers here as tests.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use redis::TypedCommands;
use sqlx::{Connection, PgConnection};
use testkit::Scratch;
use url::Url;
use vitae_servers::postgres::{self, Durability::Disposable};
use vitae_servers::{Directory, Probe, Recipe, Server, kafka, programs};

async fn connect(url: &Url) -> sqlx::Result<PgConnection> {
    PgConnection::connect(url.as_str()).await
}

async fn write_a_row(url: &Url) {
    let mut db = connect(url).await.unwrap();
    sqlx::query("CREATE TABLE kept AS SELECT 7 AS n").execute(&mut db).await.unwrap();
}

async fn assert_the_row_is_kept(url: &Url) {
    let mut db = connect(url).await.unwrap();
    let kept: i32 = sqlx::query_scalar("SELECT n FROM kept").fetch_one(&mut db).await.unwrap();
    assert_eq!(kept, 7);
}

/// Leaves the server as a killed owner would: neither stopped nor reaped.
fn abandon(server: Server, signal: Option<Signal>) {
    kill(Pid::from_raw(server.pid().cast_signed()), signal).unwrap();
    std::mem::forget(server);
}

#[tokio::test]
async fn postgres_runs_on_a_long_odd_path_below_a_closed_folder_and_wants_its_password() {
    let scratch = Scratch::new();
    fs::set_permissions(scratch.path(), fs::Permissions::from_mode(0o700)).unwrap();
    let path = scratch.path().join("简历 it's here").join("deep".repeat(40));
    let directory = Directory::lock(&path).await.unwrap();

    let (_server, mut url) = postgres::start(&directory, Disposable).await.unwrap();

    write_a_row(&url).await;
    assert_eq!(scratch.path().metadata().unwrap().permissions().mode() & 0o777, 0o700);
    url.set_password(Some("guess")).unwrap();
    assert!(connect(&url).await.unwrap_err().to_string().contains("password"));
}

#[tokio::test]
async fn postgres_keeps_its_data_when_left_running_paused_or_a_zombie() {
    let scratch = Scratch::new();
    let (mut server, mut url) =
        postgres::start(&scratch.directory().await, Disposable).await.unwrap();
    write_a_row(&url).await;

    for signal in [None, Some(Signal::SIGSTOP), Some(Signal::SIGKILL)] {
        abandon(server, signal);
        let directory = scratch.directory().await;
        assert!(connect(&url).await.is_err(), "the old server still answers after {signal:?}");
        (server, url) = postgres::start(&directory, Disposable).await.unwrap();
        assert_the_row_is_kept(&url).await;
    }
}

#[tokio::test]
async fn a_setup_that_was_cut_short_is_done_again() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path().join("postgres/data.new/base")).unwrap();
    let (_server, url) = postgres::start(&scratch.directory().await, Disposable).await.unwrap();
    write_a_row(&url).await;
    assert_the_row_is_kept(&url).await;
}

#[tokio::test]
async fn a_stranger_with_a_recorded_pid_is_left_alone() {
    let scratch = Scratch::new();
    let mut stranger = Command::new("sleep").arg("600").process_group(0).spawn().unwrap();
    fs::create_dir(scratch.path().join("run")).unwrap();
    fs::write(scratch.path().join("run/redis.pid"), format!("{} 9\n", stranger.id())).unwrap();

    let _started = vitae_servers::redis::start(&scratch.directory().await).await.unwrap();

    let ended = stranger.try_wait().unwrap();
    stranger.kill().unwrap();
    stranger.wait().unwrap();
    assert_eq!(ended, None);
}

#[tokio::test]
async fn redis_keeps_its_keys_through_a_kill_and_wants_its_password() {
    let scratch = Scratch::new();
    let open = |url: &str| redis::Client::open(url).unwrap().get_connection();
    let (server, url) = vitae_servers::redis::start(&scratch.directory().await).await.unwrap();
    open(url.as_str()).unwrap().set("key", "kept").unwrap();
    abandon(server, Some(Signal::SIGKILL));

    let (_server, url) = vitae_servers::redis::start(&scratch.directory().await).await.unwrap();

    assert_eq!(open(url.as_str()).unwrap().get("key").unwrap().as_deref(), Some("kept"));
    let anonymous = open(&format!("redis://127.0.0.1:{}", url.port().unwrap()));
    assert!(anonymous.and_then(|mut redis| redis.get("key")).is_err());
}

#[tokio::test]
async fn kafka_starts_again_on_its_old_log_after_a_kill() {
    let scratch = Scratch::new();
    let identity =
        || fs::read_to_string(scratch.path().join("kafka/data/meta.properties")).unwrap();
    let (server, _) = kafka::start(&scratch.directory().await).await.unwrap();
    let before = identity();
    abandon(server, Some(Signal::SIGKILL));

    let (_server, access) = kafka::start(&scratch.directory().await).await.unwrap();

    std::net::TcpStream::connect(access.broker).unwrap();
    assert_eq!(identity(), before);
}

#[tokio::test]
async fn a_directory_has_one_owner_at_a_time() {
    let scratch = Scratch::new();
    let first = scratch.directory().await;
    let refusal = Directory::lock(scratch.path()).await.err().unwrap().to_string();
    assert!(refusal.contains(&format!("in use by process {}", std::process::id())), "{refusal}");
    drop(first);
    Directory::lock(scratch.path()).await.unwrap();
}

#[tokio::test]
async fn a_server_that_fails_to_start_is_reported_in_its_own_words() {
    let scratch = Scratch::new();
    let directory = scratch.directory().await;
    let recipe = Recipe::new(&directory, "broken", "sh")
        .unwrap()
        .args(["-c", "echo the disk is full >&2; exit 3"])
        .ready_when(Probe::PidFile(scratch.path().join("never.pid")));
    let failure = Server::start(&directory, recipe).await.err().unwrap().to_string();
    assert!(
        failure.contains("exit status: 3") && failure.contains("the disk is full"),
        "{failure}"
    );
}

#[test]
fn a_missing_program_is_named_with_the_way_to_get_it() {
    let message = programs::find(&["no-such-server"], "Install it.").unwrap_err().to_string();
    assert_eq!(message, "the program no-such-server was not found on PATH. Install it.");
}
