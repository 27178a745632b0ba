//! What a stolen dump, Redis or log gives away.

use std::{collections::HashSet, process::Command};

use base64::prelude::*;
use serde_json::json;

use crate::harness::{Shape, Stack};

async fn all_of_redis(stack: &Stack) -> String {
    let everything = "local all = {}
                      for _, key in ipairs(redis.call('keys', '*')) do
                        table.insert(all, key)
                        table.insert(all, redis.call('type', key).ok == 'string' and redis.call('get', key) or redis.call('dump', key))
                      end
                      return all";
    let parts: Vec<Vec<u8>> =
        redis::Script::new(everything).invoke_async(&mut stack.redis().await).await.unwrap();
    String::from_utf8_lossy(&parts.concat()).into_owned()
}

fn dump(url: &str) -> String {
    let postgres = servers::programs::find(&["postgres"], "").unwrap().canonicalize().unwrap();
    let output = Command::new(postgres.with_file_name("pg_dump")).arg(url).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// As text, and as a dump or JSON would write its bytes.
fn spellings(secret: &str) -> [String; 3] {
    let hex = secret.bytes().map(|byte| format!("{byte:02x}")).collect();
    [
        secret.to_owned(),
        hex,
        BASE64_STANDARD_NO_PAD.encode(&secret.as_bytes()[..secret.len() / 3 * 3]),
    ]
}

#[tokio::test]
async fn no_phone_or_password_is_in_a_dump_in_redis_or_in_a_log() {
    let stack = Stack::private().env("VITAE_LOG", "info,vitae=trace,sqlx=debug").start().await;
    let user = stack.register().await;
    let login = |password: &str| {
        stack.api().post("/auth/login").json(json!({"phone": user.phone, "password": password}))
    };
    login(&user.password).await.expect(200);
    login(&format!("{} mistyped", user.password)).await.expect(401);
    user.buy("pro-month").await;
    user.order_token().await;
    stack.count_reaches("user", "SELECT count(*) FROM sms_queue WHERE state = 'sent'", 1).await;

    let run = stack.run_json();
    let dumps = run["databases"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, url)| (name.clone(), dump(url.as_str().unwrap())));
    let mut places: Vec<_> = dumps.collect();
    let server_logs = ["postgres", "redis"].map(|name| {
        std::fs::read_to_string(stack.data_dir().join(format!("logs/{name}.log"))).unwrap()
    });
    places.extend([
        ("redis".into(), all_of_redis(&stack).await),
        ("logs".into(), stack.log() + &server_logs.concat()),
    ]);

    let secrets = [user.phone.as_str(), &user.phone[3..], &user.password].map(spellings).concat();
    let leaks =
        places.iter().filter(|(_, text)| secrets.iter().any(|secret| text.contains(secret)));
    // The sandbox plays the phone network, so finding the number there shows that the search works.
    assert_eq!(leaks.map(|(name, _)| name.as_str()).collect::<Vec<_>>(), ["sandbox"]);
    assert!(stack.log().contains("/api/v1/auth/login"));
}

#[tokio::test]
async fn each_account_has_its_own_salt_and_nonce_and_a_moved_phone_does_not_open() {
    let stack = Stack::shared().await;
    let (owner, thief) = (stack.register().await, stack.register().await);
    let db = stack.db("user").await;
    let parts = "SELECT split_part(password_hash, '$', 5), substring(phone_sealed FROM 3 FOR 12) FROM users";
    let rows: Vec<(String, Vec<u8>)> = sqlx::query_as(parts).fetch_all(&db).await.unwrap();
    let (salts, nonces): (HashSet<_>, HashSet<_>) = rows.iter().cloned().unzip();
    assert_eq!((salts.len(), nonces.len()), (rows.len(), rows.len()));

    let steal = "UPDATE users SET phone_sealed = (SELECT phone_sealed FROM users WHERE user_id = $1::bigint)
                 WHERE user_id = $2::bigint";
    sqlx::query(steal).bind(&owner.id).bind(&thief.id).execute(&db).await.unwrap();
    thief.get("/me").await.problem(500, "internal");
}

#[tokio::test]
async fn the_master_key_is_in_kms_or_in_a_file_as_set_and_never_both() {
    let stack = Stack::shared().await;
    let in_kms = Shape::under_test() == Shape::Cluster;
    let masters = sqlx::query_scalar("SELECT DISTINCT left(master, 11) FROM data_keys");
    let masters: Vec<String> = masters.fetch_all(&stack.db("user").await).await.unwrap();
    assert_eq!(masters, [if in_kms { "arn:aws:kms" } else { "file" }]);
    assert_eq!(stack.data_dir().join("master.key").exists(), !in_kms);
}

#[tokio::test]
async fn a_kms_that_is_down_stops_the_start_and_no_key_file_takes_its_place() {
    let moto = testkit::moto().await;
    let link = testkit::Proxy::to(moto.url()).await;
    link.cut().await;
    let setup =
        Stack::private().shape(Shape::Single).env("VITAE_KMS_KEY_ID", moto.create_kms_key().await);
    let setup =
        moto.environment().into_iter().fold(setup, |setup, (name, value)| setup.env(name, value));
    let message = setup.env("AWS_ENDPOINT_URL", link.url()).refusal().await;
    assert!(message.contains("cannot start user: AWS KMS"), "{message}");
}
