//! What keeps an operator from a mistake: refusals at the start, and `vitae doctor`.

use messaging::kafka::Kafka;
use nix::sys::signal::Signal;
use url::Url;

use crate::harness::{Shape, Stack, certificates};

const UP: [&str; 3] = ["up", "--port", "0"];

#[tokio::test]
async fn the_sandbox_mixes_with_neither_real_keys_nor_real_data() {
    for variable in ["VITAE_STRIPE_SECRET_KEY", "VITAE_ALIBABA_ACCESS_KEY_ID"] {
        let refusal = Stack::private().without_kms().env(variable, "sk_live_1").refusal().await;
        assert!(refusal.contains("--sandbox does not mix"), "{refusal}");
    }
    for (setup, other_mode, holds) in [
        (Stack::private(), "false", "a sandbox's"),
        (Stack::private().without_sandbox(), "true", "real"),
    ] {
        let mut stack = setup.shape(Shape::Single).start().await;
        let (run, other_mode) = (stack.run_json(), ("VITAE_SANDBOX", other_mode));
        let server = ("VITAE_POSTGRES_URL", run["databases"]["user"].as_str().unwrap());
        let refusal = stack.run_refused(&["migrate"], &[other_mode, server]).await;
        assert!(
            refusal.contains(&format!("this PostgreSQL server holds {holds} data")),
            "{refusal}"
        );
        stack.end(Signal::SIGTERM).await;
        let refusal = stack.run_refused(&UP, &[other_mode]).await;
        assert!(refusal.contains(&format!("this data directory holds {holds} data")), "{refusal}");
    }
}

#[tokio::test]
async fn migrations_take_turns_and_an_older_binary_refuses_newer_data() {
    let scratch = testkit::Scratch::new();
    let durability = servers::postgres::Durability::Disposable;
    let (_postgres, url) =
        servers::postgres::start(&scratch.directory().await, durability).await.unwrap();
    let vitae = |arguments: &[&str]| {
        let mut command = tokio::process::Command::new(env!("CARGO_BIN_EXE_vitae"));
        command
            .env_clear()
            .env("VITAE_POSTGRES_URL", url.as_str())
            .args(arguments)
            .kill_on_drop(true)
            .output()
    };
    for output in crate::harness::at_once(4, |_| vitae(&["migrate"])).await {
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    }

    let wallet = sqlx::PgPool::connect(url.join("vitae_wallet").unwrap().as_str()).await.unwrap();
    let newer = "INSERT INTO _sqlx_migrations VALUES (9999, 'from the future', now(), true, '', 0)";
    sqlx::query(newer).execute(&wallet).await.unwrap();
    for arguments in [&["migrate"][..], &["serve", "wallet", "--port", "0"], &["audit"]] {
        let output = vitae(arguments).await.unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success()
                && said.contains("wallet database was migrated by a newer Vitae"),
            "{output:?}"
        );
    }
}

#[tokio::test]
async fn the_private_servers_let_no_one_in_without_their_passwords() {
    let run = Stack::shared().await.run_json();
    let guessed = |url: &serde_json::Value| {
        let mut url: Url = url.as_str().unwrap().parse().unwrap();
        url.set_password(Some("guess")).unwrap();
        url
    };
    let refusal =
        sqlx::PgPool::connect(guessed(&run["databases"]["user"]).as_str()).await.unwrap_err();
    assert!(refusal.to_string().contains("password authentication failed"), "{refusal}");
    let nameless = format!("redis://127.0.0.1:{}", guessed(&run["redis_url"]).port().unwrap());
    let refusal = redis::cmd("PING")
        .exec_async(
            &mut cache::Redis::new(cache::Servers::single(nameless.parse().unwrap())).unwrap(),
        )
        .await
        .unwrap_err();
    assert!(refusal.to_string().contains("NOAUTH"), "{refusal}");

    let scratch = testkit::Scratch::new();
    let (_kafka, access) = servers::kafka::start(&scratch.directory().await).await.unwrap();
    let kafka = Kafka::new(&access.broker, "any", 1);
    let [known, guessing] = [&*access.password, "guess"]
        .map(|it| kafka.clone().with_login("PLAIN", servers::kafka::USERNAME, it));
    known.check().await.unwrap();
    assert!(matches!(tokio::join!(kafka.check(), guessing.check()), (Err(_), Err(_))));
}

#[tokio::test]
async fn the_doctor_passes_a_sound_site_and_names_each_fault_with_its_fix() {
    let stack = Stack::private().without_kms().start().await;
    let report = stack.run(&["doctor"]).await;
    for subject in [
        "PostgreSQL",
        "Redis",
        "the resume service's keys",
        "WeChat Pay",
        "Stripe",
        "Twilio",
        "Alibaba",
        "the clock, against 127",
    ] {
        assert!(report.contains(&format!("ok     {subject}")), "{subject}: {report}");
    }

    let folder = tempfile::tempdir().unwrap();
    let certificate = certificates::issue(folder.path(), "other.invalid");
    let wrong_key = folder.path().join("master.key");
    std::fs::write(&wrong_key, "ab".repeat(32)).unwrap();
    let dead_port = servers::free_port().unwrap();
    let mistakes = [
        ("VITAE_MASTER_KEY_FILE", wrong_key.to_str().unwrap()),
        ("VITAE_REDIS_URL", &format!("redis://127.0.0.1:{dead_port}")),
        ("VITAE_PUBLIC_URL", "http://vitae.invalid"),
        ("VITAE_TLS_CERT_FILE", certificate.chain.to_str().unwrap()),
        ("VITAE_TLS_KEY_FILE", certificate.key.to_str().unwrap()),
    ];
    let report = stack.run_refused(&["doctor"], &mistakes).await;
    for subject in ["Redis", "the user service's keys", "the public address", "the certificate"] {
        assert!(report.contains(&format!("FAULT  {subject}: ")), "{subject}: {report}");
    }
    assert_eq!(report.matches("FAULT").count(), report.matches("Fix: ").count());

    // As a real site would be set up, but with the sandbox for providers, and with wrong secrets.
    let (wechat, elsewhere) = (stack.wechat(), folder.path().to_str().unwrap());
    let base_url = wechat["base_url"].as_str().unwrap();
    let mistakes = [
        ("VITAE_DATA_DIR", elsewhere),
        ("VITAE_STRIPE_BASE_URL", base_url),
        ("VITAE_STRIPE_SECRET_KEY", "sk_test_guess"),
        ("VITAE_STRIPE_WEBHOOK_SECRET", "whsec_guess"),
        ("VITAE_TWILIO_BASE_URL", base_url),
        ("VITAE_TWILIO_ACCOUNT_SID", "AC1"),
        ("VITAE_TWILIO_AUTH_TOKEN", "guess"),
        ("VITAE_TWILIO_FROM", "+15005550006"),
    ];
    let report = stack.run_refused(&["doctor"], &mistakes).await;
    assert!(report.contains("FAULT  Stripe: ") && report.contains("FAULT  Twilio: "), "{report}");
}
