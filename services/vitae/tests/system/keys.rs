//! Rotating keys, and moving the master key, while people use the product.

use nix::sys::signal::Signal;
use serde_json::json;

use crate::harness::{Load, Stack, Tripwire, eventually};

const PAUSE: &str = "PERFORM pg_sleep(1)";

/// Kills the command while its write is held up in the database.
async fn kill_at(stack: &Stack, arguments: &[&str], tripwire: Tripwire) {
    let mut command = stack.configured_command(arguments).spawn().unwrap();
    tripwire.tripped().await;
    command.kill().await.unwrap();
    tripwire.remove().await;
}

#[tokio::test]
async fn keys_rotate_under_load_through_two_kills_and_the_old_ones_are_then_destroyed() {
    let stack = Stack::private().start().await;
    let early = stack.register().await;
    let (device, order_token) = (early.sign_in().await, early.order_token().await);
    let resume = crate::resumes::create(&early, json!({})).await;
    let load = Load::start(&stack).await;

    for (place, column) in [("user.phone_index", "user_id"), ("resume.owner_keys", "owner")] {
        let condition = format!("NEW.key_version = 2 AND NEW.{column} = {}", early.id);
        kill_at(&stack, &["keys", "rotate"], stack.tripwire(place, &condition, PAUSE).await).await;
        assert!(stack.run(&["keys", "status"]).await.contains("key 2: being rotated to"));
        load.go_on().await;
        let again = json!({"phone": early.phone, "code": stack.sms_code(&early.phone).await, "password": early.password});
        stack.api().post("/auth/register").json(again).await.problem(409, "phone-taken");
        early.sign_in().await.get(&resume).await.expect(200);
    }
    let progress = stack.run(&["keys", "rotate"]).await;
    assert!(
        progress.contains("resume: users' keys rewrapped")
            && progress.contains("resume: rotated to key 2"),
        "{progress}"
    );
    assert_eq!(
        stack.run(&["keys", "destroy"]).await.matches("destroyed [], kept [1, 2]").count(),
        3
    );
    device.post("/orders").key(order_token).json(json!({"sku": "exports-10"})).await.expect(201);
    load.go_on().await;
    let customers = load.stop().await;

    assert_eq!(
        stack.run(&["keys", "destroy", "--now"]).await.matches("destroyed [1], kept [2]").count(),
        3
    );
    eventually("the old token to stop working", async || {
        (device.get("/me").await.status == 401).then_some(())
    })
    .await;
    device.refreshed().await.get(&resume).await.expect(200);
    for customer in &customers {
        customer.come_back().await;
    }
    for table in ["accounts", "phone_index"] {
        assert_eq!(
            stack.count("user", &format!("SELECT count(*) FROM {table}")).await,
            customers.len() as i64 + 1
        );
    }
}

#[tokio::test]
async fn the_master_key_moves_to_kms_under_load_through_a_kill_and_the_file_is_then_useless() {
    let (moto, config) = (testkit::moto().await, tempfile::NamedTempFile::new().unwrap());
    let mut stack = Stack::private()
        .without_kms()
        .envs(moto.environment())
        .env("VITAE_CONFIG", config.path())
        .start()
        .await;
    let (key_id, load) = (moto.create_kms_key().await, Load::start(&stack).await);
    let to_kms = ["keys", "move", "--to-kms-key", &key_id];
    kill_at(&stack, &to_kms, stack.tripwire("order.data_key_wrappings", "true", PAUSE).await).await;
    load.go_on().await;
    assert!(stack.run_refused(&["keys", "rotate"], &[]).await.contains("not finished"));
    stack.run(&to_kms).await;
    std::fs::write(&config, format!("kms_key_id = '{key_id}'")).unwrap();
    assert!(
        stack
            .run_refused(&["keys", "finish-move"], &[])
            .await
            .contains("a running service still uses")
    );
    load.go_on().await;
    let customers = load.stop().await;

    stack.restart().await;
    let finish = async || {
        stack
            .configured_command(&["keys", "finish-move"])
            .output()
            .await
            .unwrap()
            .status
            .success()
            .then_some(())
    };
    eventually("the old processes to be forgotten", finish).await;
    let refusal = stack.run_refused(&["keys", "status"], &[("VITAE_CONFIG", "/dev/null")]).await;
    assert!(
        refusal.contains("is not the one that this data is stored under: arn:aws:kms"),
        "{refusal}"
    );
    std::fs::remove_file(stack.data_dir().join("master.key")).unwrap();
    stack.run(&["keys", "rotate"]).await;
    for customer in customers {
        customer.come_back().await;
    }
}

#[tokio::test]
async fn a_start_waits_for_kms_and_says_so_and_running_services_do_without_it() {
    let moto = testkit::moto().await;
    let (key_id, link) = (moto.create_kms_key().await, testkit::Proxy::to(moto.url()).await);
    link.cut().await;
    let setup = Stack::private().without_kms().envs(moto.environment());
    let mut stack = setup
        .envs([("VITAE_KMS_KEY_ID", &*key_id), ("AWS_ENDPOINT_URL", link.url())])
        .launch("kms-down")
        .await;
    stack.wait_for_log("waiting to start, as AWS KMS is out of reach").await;
    link.restore();
    stack.wait_until_ready().await;

    link.cut().await;
    Load::start(&stack).await.stop().await;
    assert!(!stack.data_dir().join("master.key").exists());
}

#[tokio::test]
async fn a_missing_or_wrong_master_key_is_refused_and_keys_rotate_on_a_schedule() {
    let mut stack = Stack::private().without_kms().env("VITAE_KEY_ROTATION", "5s").start().await;
    let user = stack.register().await;
    let rotated = "SELECT least(count(*), 1) FROM owner_keys JOIN phone_reads ON user_id = owner WHERE key_version > 1";
    stack.count_reaches("user", rotated, 1).await;
    user.sign_in().await;

    stack.end(Signal::SIGTERM).await;
    let (file, up) = (stack.data_dir().join("master.key"), ["up", "--sandbox", "--port", "0"]);
    std::fs::remove_file(&file).unwrap();
    assert!(stack.run_refused(&up, &[]).await.contains("master.key: No such file"));
    assert!(!file.exists());
    std::fs::write(&file, "ab".repeat(32)).unwrap();
    assert!(
        stack.run_refused(&up, &[]).await.contains("is not the one that this data is stored under")
    );
}
