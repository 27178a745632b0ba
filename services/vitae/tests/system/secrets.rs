//! What a stolen dump, Redis or log gives away.

use std::{collections::HashSet, fs, path::Path, process::Command};

use base64::prelude::*;
use serde_json::json;

use crate::credentials::{Authenticator, NEW_PASSWORD, reset_form};
use crate::erasure::{erase, reaches};
use crate::harness::{Device, Shape, Stack, User, fresh_key, fresh_phone};
use crate::resumes::{create, edit};

/// In every piece of text that a person types.
const MARK: &str = "Quillfeather";
const ADDRESS: &str = "203.0.113.77";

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
    let output = Command::new(servers::postgres::client_program("pg_dump").unwrap())
        .arg(url)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn all_files(folder: &Path) -> String {
    let read = |entry: fs::DirEntry| match fs::read(entry.path()) {
        // Logs and indexes are allocated ahead, and so are mostly empty.
        Ok(bytes) => bytes
            .chunks(4096)
            .filter(|block| *block != [0; 4096])
            .map(String::from_utf8_lossy)
            .collect(),
        Err(_) => all_files(&entry.path()),
    };
    folder.read_dir().into_iter().flatten().flatten().map(read).collect()
}

/// As text, and as a dump or JSON would write its bytes.
fn spellings(secret: &str) -> Vec<String> {
    let in_base64 = |skipped: usize| {
        let rest = &secret.as_bytes()[skipped..];
        BASE64_STANDARD_NO_PAD.encode(&rest[..rest.len() / 3 * 3])
    };
    vec![secret.to_owned(), hex::encode(secret), in_base64(0), in_base64(1), in_base64(2)]
}

/// Gives the secrets that it came by, beside those with the mark.
async fn use_resumes(stack: &Stack, user: &User) -> Vec<String> {
    let file = json!({"basics": {"name": MARK, "email": format!("{MARK}@example.org"), "image": crate::imports::GIF}, "talks": [MARK]});
    user.post("/resumes/read").body(file.to_string()).await.expect(200);
    user.post("/resumes/import").body(format!("{{{MARK}")).await.expect(422);
    let path = format!(
        "/resumes/{}",
        user.post("/resumes/import").body(file.to_string()).await.text("id")
    );
    create(user, json!({"title": MARK})).await;
    user.post("/resumes").key(fresh_key()).json(json!({"language": MARK})).await.expect(422);
    let document =
        edit(user, &path, |it| it["notes"] = MARK.into()).await.expect(200).json["document"].take();
    user.post("/resumes/preview").json(json!({"document": document})).await.expect(200);
    user.post("/resumes/check")
        .json(json!({"document": document, "posting": MARK}))
        .await
        .expect(200);
    user.post(&format!("{path}/versions")).json(json!({"name": MARK})).await.expect(201);
    user.post(&format!("{path}/copies"))
        .key(MARK)
        .json(json!({"title": format!("{MARK} 2")}))
        .await
        .expect(201);
    for format in ["pdf", "docx", "json-resume", "markdown"] {
        user.post(&format!("{path}/exports"))
            .key(fresh_key())
            .json(json!({"format": format}))
            .await
            .expect(200);
    }
    let token =
        user.post(&format!("{path}/shares")).json(json!({"password": MARK})).await.text("token");
    let key = stack
        .api()
        .post(&format!("/shared/{token}/keys"))
        .json(json!({"password": MARK}))
        .await
        .text("key");
    for page in [
        format!("/r/{token}"),
        format!("/api/v1/shared/{token}"),
        format!("/api/v1/shared/{token}/pdf"),
    ] {
        stack.site().get(&page).header("share-key", &key).await.expect(200);
    }
    let photo = document["basics"]["photo"]["jpeg"].as_str().unwrap()[..60].to_owned();
    vec![token, key, photo, "%PDF-1.7\n%".into(), "word/document.xml".into()]
}

async fn use_money(stack: &Stack, user: &User) -> String {
    user.top_up().await;
    user.pay_from_wallet(&user.order("exports-10").await).await.expect(201);
    let order_no = user.order("pro-month").await;
    let open =
        user.post(&format!("/orders/{order_no}/payments")).header("x-forwarded-for", ADDRESS);
    user.pay(&open.json(json!({"method": "wechat_h5"})).await.expect(201).text("payment_no")).await;
    user.wait_until_paid(&order_no).await;
    user.get(&format!("/orders/{order_no}/receipt")).await.expect(200);
    user.refund(&order_no).await.expect(202);
    user.wait_for_status(&order_no, "refunded").await;

    let operator = stack.operator().await;
    operator.post("/admin/search").json(json!({"query": user.phone})).await.expect(200);
    operator
        .post(&format!("/admin/users/{}/phone", user.id))
        .json(json!({"reason": "A call"}))
        .await
        .expect(200);
    operator
        .post("/admin/bulk-grants?name=gift&reason=Thanks")
        .body(format!("phone,exports\n{},1", user.phone))
        .await
        .expect(202);
    stack.count_reaches("user", "SELECT count(*) FROM sms_queue WHERE state = 'sent'", 3).await;
    order_no
}

async fn use_account(stack: &Stack, user: &User, new_phone: &str) -> Vec<String> {
    user.login(&user.phone, &format!("{MARK} mistyped")).await.expect(401);
    let login =
        user.post("/auth/login").header("user-agent", MARK).header("x-forwarded-for", ADDRESS);
    let grant =
        login.json(json!({"phone": user.phone, "password": user.password})).await.expect(200);
    let cookie = Device::from_grant(user, &grant).refreshed().await.cookie;
    let key = user
        .post("/me/api-keys")
        .json(json!({"name": MARK, "password": user.password}))
        .await
        .text("key");
    user.with_token(&key).get("/resumes").await.expect(200);
    user.get("/me/data").await.expect(200);
    let code = stack.site().sms_code(new_phone, "change_phone").await;
    user.put("/me/phone")
        .json(json!({"phone": new_phone, "code": code, "password": user.password}))
        .await
        .expect(200);
    let app = Authenticator::set_up(user).await;
    user.put("/me/password")
        .json(json!({"password": user.password, "new_password": NEW_PASSWORD}))
        .await
        .expect(204);

    let leaver = stack.register().await;
    let reset = stack
        .api()
        .post("/auth/password-resets")
        .json(reset_form(&stack.site(), &leaver.phone).await)
        .await;
    let leaver = User::from_grant(&stack.site(), &reset, leaver.phone, NEW_PASSWORD.into());
    create(&leaver, json!({"title": MARK})).await;
    reaches(stack, &erase(&leaver, 0).await, "erased").await;
    stack.run(&["keys", "rotate"]).await;
    let signature = cookie.rsplit('.').next().unwrap().to_owned();
    let recovery_code = app.recovery_codes[0].replace('-', "");
    vec![
        grant.text("access_token"),
        signature,
        key,
        app.secret,
        recovery_code,
        user.password.clone(),
        NEW_PASSWORD.into(),
    ]
}

#[tokio::test]
async fn nothing_personal_is_in_any_store_topic_or_log_after_every_flow() {
    let settings =
        [("VITAE_LOG", "info,vitae=trace,sqlx=debug"), ("VITAE_TRUSTED_PROXIES", "127.0.0.1")];
    let collector = crate::observing::Collector::start().await;
    let stack = Stack::private().envs(settings).env("VITAE_OTLP_URL", &collector.url).start().await;
    let (user, new_phone) = (stack.register().await, fresh_phone());
    let mut secrets = use_resumes(&stack, &user).await;
    let order_no = use_money(&stack, &user).await;
    secrets.extend(use_account(&stack, &user, &new_phone).await);
    secrets.push(MARK.into());
    // The sandbox plays the providers, so it has these, and so do the files of the PostgreSQL that it shares.
    let told_to_providers = [&user.phone[3..], &new_phone[3..], ADDRESS].map(str::to_owned);

    // Spans leave in order, so once this one has come, so have the gateway's others.
    stack.api().get("/admin/caches").await.expect(401);
    let traces = testkit::eventually("the last span", async || {
        let sent = String::from_utf8_lossy(&collector.bodies.lock().unwrap().concat()).into_owned();
        sent.contains("/admin/caches").then_some(sent)
    })
    .await;
    let (run, files) = (stack.run_json(), |folder: &str| all_files(&stack.data_dir().join(folder)));
    let databases = run["databases"].as_object().unwrap().iter();
    let mut places: Vec<_> =
        databases.map(|(name, url)| (name.as_str(), dump(url.as_str().unwrap()))).collect();
    places.extend([
        ("redis", all_of_redis(&stack).await + &files("redis")),
        ("kafka", files("kafka")),
        ("logs", stack.log() + &files("logs")),
        ("traces", traces),
        ("metrics", stack.metrics("gateway").await),
        ("postgres", files("postgres/data/pg_wal")),
    ]);
    let holding = |wanted: &[String]| {
        let wanted: Vec<_> = wanted.iter().flat_map(|secret| spellings(secret)).collect();
        let found =
            places.iter().filter(|(_, text)| wanted.iter().any(|secret| text.contains(secret)));
        found.map(|(name, _)| *name).collect::<Vec<_>>()
    };
    for secret in secrets {
        assert_eq!(holding(std::slice::from_ref(&secret)), [""; 0], "{secret}");
    }
    assert_eq!(holding(&told_to_providers), ["sandbox", "postgres"]);
    // What is no secret is found, so the search does reach these places.
    assert_eq!(holding(&[order_no]).contains(&"kafka"), Shape::under_test() == Shape::Cluster);
    assert_eq!(holding(&["/api/v1/shared/{token}".into()]), ["logs", "traces", "metrics"]);
    assert!(holding(&["order-token:".into()]).contains(&"redis"));
}

#[tokio::test]
async fn each_account_has_its_own_salt_and_nonce_and_a_moved_phone_does_not_open() {
    let stack = Stack::shared().await;
    let (owner, thief) = (stack.register().await, stack.register().await);
    let db = stack.db("user").await;
    let parts =
        "SELECT split_part(password_hash, '$', 5), substring(phone_sealed FOR 12) FROM accounts";
    let rows: Vec<(String, Vec<u8>)> = sqlx::query_as(parts).fetch_all(&db).await.unwrap();
    let (salts, nonces): (HashSet<_>, HashSet<_>) = rows.iter().cloned().unzip();
    assert_eq!((salts.len(), nonces.len()), (rows.len(), rows.len()));

    let steal = "UPDATE accounts SET mask_sealed = (SELECT mask_sealed FROM accounts WHERE user_id = $1::bigint)
                 WHERE user_id = $2::bigint";
    sqlx::query(steal).bind(&owner.id).bind(&thief.id).execute(&db).await.unwrap();
    thief.get("/me").await.problem(500, "internal");
}

#[tokio::test]
async fn the_master_key_is_in_kms_or_in_a_file_as_set_and_never_both() {
    let stack = Stack::shared().await;
    let in_kms = Shape::under_test() == Shape::Cluster;
    let masters =
        sqlx::query_scalar("SELECT DISTINCT split_part(master, ':', 1) FROM data_key_wrappings");
    let masters: Vec<String> = masters.fetch_all(&stack.db("user").await).await.unwrap();
    assert_eq!(masters, [if in_kms { "arn" } else { "file" }]);
    assert_eq!(stack.data_dir().join("master.key").exists(), !in_kms);
}
