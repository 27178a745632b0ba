//! Starting, stopping and killing `vitae up`.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use nix::sys::signal::Signal;
use serde_json::json;

use crate::harness::{Shape, Stack, User, eventually, processes};

/// The account signs in, its session and order are there, and it can buy again.
async fn assert_nothing_is_lost(stack: &Stack, user: &User, order_no: &str, exports: u64) {
    let form = json!({"phone": user.phone, "password": user.password});
    let login = stack.api().post("/auth/login").json(form).await.expect(200);
    assert_eq!(login.text("user_id"), user.id);
    assert_eq!(user.get(&format!("/orders/{order_no}")).await.expect(200).text("status"), "paid");
    user.buy("exports-10").await;
    user.wait_for_exports(exports + 10).await;
}

fn process_names(stack: &Stack) -> Vec<String> {
    let run = stack.run_json();
    let processes = run["processes"].as_array().unwrap();
    processes.iter().map(|process| process["name"].as_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn sigterm_and_ctrl_c_leave_no_process_and_the_data_is_there_next_time() {
    let mut stack = Stack::private().start().await;
    let user = stack.register().await;
    let order_no = user.buy("exports-10").await;

    for (signal, exports) in [(Signal::SIGTERM, 15), (Signal::SIGINT, 25)] {
        let started = processes::family(stack.pid("vitae"));
        assert!(started.contains(&stack.pid("postgres")));
        assert!(stack.end(signal).await.success());
        assert_eq!(processes::live_among(&started), [0; 0]);
        assert!(!stack.data_dir().join("run.json").exists());

        stack.restart().await;
        assert_nothing_is_lost(&stack, &user, &order_no, exports).await;
    }
}

#[tokio::test]
async fn data_survives_kill_9_of_vitae_alone_and_then_of_everything() {
    let mut stack = Stack::private().start().await;
    let user = stack.register().await;
    let order_no = user.buy("exports-10").await;

    let orphans: Vec<_> = process_names(&stack).iter().map(|name| stack.pid(name)).collect();
    stack.end(Signal::SIGKILL).await;
    stack.restart().await;
    assert_eq!(processes::live_among(&orphans), [0; 0]);
    assert_nothing_is_lost(&stack, &user, &order_no, 15).await;

    processes::signal(&processes::family(stack.pid("vitae")), Signal::SIGKILL);
    stack.restart().await;
    assert_nothing_is_lost(&stack, &user, &order_no, 25).await;
}

#[tokio::test]
async fn every_child_that_dies_is_started_again_at_its_address() {
    let stack = Stack::private().start().await;
    let user = stack.register().await;
    let order_no = user.buy("exports-10").await;
    let before = stack.run_json();

    for name in process_names(&stack).iter().filter(|name| *name != "vitae") {
        stack.kill(name).await;
    }

    let ready =
        async |path| user.get(path).attempt().await.is_ok_and(|answer| answer.status == 200);
    for path in ["/me", "/orders", "/wallet", "/entitlements", "/resumes"] {
        eventually(path, async || ready(path).await.then_some(())).await;
    }
    assert_nothing_is_lost(&stack, &user, &order_no, 15).await;
    for address in ["url", "redis_url", "kafka_brokers", "databases"] {
        assert_eq!(stack.run_json()[address], before[address]);
    }
}

#[tokio::test]
async fn servers_given_by_url_are_used_and_not_started() {
    let (postgres, redis) = (testkit::database_url().await, testkit::redis().await);
    let setup =
        Stack::private().flag("--postgres-url", postgres.as_str()).flag("--redis-url", redis.url());
    let stack = setup.start().await;

    stack.register().await.buy("exports-10").await;

    assert!(!process_names(&stack).iter().any(|name| name == "postgres" || name == "redis"));
    assert!(!stack.data_dir().join("postgres").exists());
}

#[tokio::test]
async fn a_second_up_on_one_directory_is_refused_and_harms_nothing() {
    let first = Stack::shared().await;
    let before = first.run_json();

    let said = Stack::private().flag("--data-dir", first.data_dir()).refusal().await;

    assert!(said.contains(&format!("is in use by process {}", first.pid("vitae"))), "{said}");
    assert_eq!(first.run_json(), before);
    first.site().get("/readyz").await.expect(200);
}

#[tokio::test]
async fn a_taken_port_is_named_before_any_server_starts() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let data = testkit::Scratch::new();

    let setup = Stack::private().flag("--port", address.port().to_string());
    let said = setup.flag("--data-dir", data.path()).refusal().await;

    assert!(said.contains(&address.to_string()) && said.contains("already in use"), "{said}");
    assert!(!data.path().join("logs").exists());
}

#[tokio::test]
async fn a_missing_program_is_named_with_the_way_to_get_it() {
    let empty = testkit::Scratch::new();
    let bare = || Stack::private().env("PATH", empty.path()).env("XDG_CACHE_HOME", empty.path());

    let said = bare().refusal().await;
    assert!(said.contains("redis-server") && said.contains("./dev up"), "{said}");

    let redis = testkit::redis().await;
    let said = bare().shape(Shape::Cluster).flag("--redis-url", redis.url()).refusal().await;
    assert!(said.contains("Kafka") && said.contains("./dev up --cluster"), "{said}");
}

#[tokio::test]
async fn run_json_is_private_and_pg_dump_accepts_its_urls() {
    let stack = Stack::shared().await;
    let mode = stack.data_dir().join("run.json").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
    assert!(stack.log().contains(&format!("Vitae is ready at {}", stack.url())));

    let postgres = servers::programs::find(&["postgres"], "").unwrap().canonicalize().unwrap();
    let databases = stack.run_json()["databases"].as_object().unwrap().clone();
    for service in ["user", "wallet", "order", "payment", "entitlement", "resume"] {
        let url = databases[service].as_str().unwrap();
        let dump = Command::new(postgres.with_file_name("pg_dump")).arg(url).output().unwrap();
        assert!(dump.status.success(), "{}", String::from_utf8_lossy(&dump.stderr));
        assert!(String::from_utf8_lossy(&dump.stdout).contains("CREATE TABLE"), "{service}");
    }
}
