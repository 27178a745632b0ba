//! When audits run, how much they cover, and what they say when they cannot check.

use serde_json::json;
use url::Url;

use crate::harness::{Stack, Tripwire, eventually};

/// Lets a database take connections, or throws every client out of it.
async fn set_reachable(stack: &Stack, service: &str, is_reachable: bool) {
    stack
        .sql("resume", &format!("ALTER DATABASE vitae_{service} ALLOW_CONNECTIONS {is_reachable}"))
        .await;
    let evict = format!(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = 'vitae_{service}'"
    );
    stack.sql("resume", &evict).await;
}

#[tokio::test]
async fn an_audit_that_cannot_reach_a_database_or_a_provider_exits_2() {
    let mut stack = Stack::private().start().await;
    stack.register().await.buy("exports-10").await;
    let operator = stack.operator().await;
    stack.assert_clean_audit(&[]).await;

    let mut server: Url = stack.run_json()["databases"]["audit"].as_str().unwrap().parse().unwrap();
    server.set_path("postgres");
    let by_settings = ["audit", "--data-dir", "/nowhere", "--postgres-url", server.as_str()];
    let output = stack.command().args(by_settings).output().await.unwrap();
    assert_eq!(
        (output.status.code(), &*String::from_utf8_lossy(&output.stdout)),
        (Some(0), "No findings.\n")
    );

    for (service, cause) in [
        ("audit", "vitae_audit"),
        ("entitlement", "vitae_entitlement"),
        ("sandbox", "out of reach"),
    ] {
        set_reachable(&stack, service, false).await;
        let audited = stack.audit(&[], &["--settle", "100"]).await;
        assert!(
            audited.code == 2 && audited.json["errors"].to_string().contains(cause),
            "{service}: {audited:?}"
        );
        if service == "entitlement" {
            let id = operator
                .post("/admin/audits")
                .json(json!({"reason": "A check"}))
                .await
                .expect(202)
                .text("id");
            let ended = async || {
                Some(operator.get("/admin/audits").await.json["items"][0].take())
                    .filter(|run| run["state"] != "running")
            };
            let run = eventually("the run to end", ended).await;
            assert_eq!((&run["id"], &run["state"]), (&json!(id), &json!("failed")));
        }
        set_reachable(&stack, service, true).await;
    }
    stack.assert_clean_audit(&[]).await;

    stack.end(nix::sys::signal::Signal::SIGTERM).await;
    assert_eq!(stack.audit(&[], &[]).await.code, 2);
    let output =
        stack.command().args(["audit", "--config", "/nowhere.toml"]).output().await.unwrap();
    assert_eq!(output.status.code(), Some(2));
}

#[tokio::test]
async fn a_full_audit_reads_a_mismatch_twice_and_reaches_every_row() {
    let stack = Stack::private().env("VITAE_AUDIT_DELAY", "1h").start().await;
    let user = stack.register().await;
    user.buy("exports-10").await;
    stack.assert_clean_audit(&[]).await;

    // The first reading has seen the wallet when it stops at this lock, and the wallet is put right meanwhile.
    stack.sql("wallet", "UPDATE wallets SET balance = 1").await;
    let mut lock = stack.db("entitlement").await.begin().await.unwrap();
    sqlx::query("LOCK export_reservations").execute(&mut *lock).await.unwrap();
    let put_right = async {
        let waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE 'SELECT user_id, r.id%'";
        stack.count_reaches("resume", waiting, 1).await;
        stack.sql("wallet", "UPDATE wallets SET balance = 0").await;
        lock.commit().await.unwrap();
    };
    let only = [&user];
    assert_eq!(tokio::join!(stack.audit(&only, &[]), put_right).0.code, 0);
    assert_eq!(stack.count("audit", "SELECT count(*) FROM findings").await, 0);

    // More rows than a batch holds, of which only the last is wrong.
    let wallets = "INSERT INTO wallets (user_id, currency, swept, created_at)
                   SELECT n, 'CNY', true, CASE n WHEN 450 THEN now() - interval '2 hours' ELSE now() END FROM generate_series(1, 450) n;
                   ALTER TABLE wallets DROP CONSTRAINT wallets_balance_check;
                   UPDATE wallets SET balance = -1 WHERE user_id > 450";
    stack.sql("wallet", wallets).await;
    let orders = "INSERT INTO orders (bucket, order_no, user_id, token_id, sku, kind, days, exports, amount, currency, status, expires_at)
                  SELECT n, (1000 + n)::text, n, gen_random_uuid(), 'exports-10', 'exports', 0, 10, 990, 'CNY',
                         CASE n WHEN 450 THEN 'paid' ELSE 'closed' END, now() FROM generate_series(1, 450) n";
    stack.sql("order", orders).await;
    // The jobs that would tidy these two away cannot.
    stack.tripwire("order.order_steps", "NEW.step = 'expire'", Tripwire::FAIL).await;
    stack.sql("order", "UPDATE orders SET status = 'pending', expires_at = now() - interval '1 hour' WHERE order_no = '1449'").await;
    stack.tripwire("entitlement.tcc_branches", "true", Tripwire::FAIL).await;
    let reservation = "INSERT INTO export_charges SELECT 1, user_id, gen_random_uuid(), '', cause FROM grants LIMIT 1;
                       INSERT INTO export_reservations VALUES (gen_random_uuid(), 1, now() - interval '1 hour')";
    stack.sql("entitlement", reservation).await;

    let audited = stack.audit(&[], &[]).await;
    let expected = [
        "balance_negative",
        "grant_missing",
        "order_overdue",
        "order_without_payment",
        "reservation_overdue",
        "wallet_differs",
        "wallet_orphaned",
    ];
    assert_eq!((audited.code, audited.kinds("findings")), (1, expected.to_vec()));
}

#[tokio::test]
async fn an_event_has_its_order_checked_and_repaired_with_no_one_asking() {
    let stack = Stack::private()
        .env("VITAE_AUDIT_DELAY", "1s")
        .env("VITAE_AUDIT_INTERVAL", "1h")
        .start()
        .await;
    let user = stack.register().await;
    stack.tripwire("entitlement.inbox", "true", "IF hit = 1 THEN NEW.state = 'done'; END IF").await;
    user.buy("exports-10").await;

    user.wait_for_exports(15).await;
    let repaired = "SELECT count(*) FROM findings WHERE kind = 'grant_missing' AND repaired_at IS NOT NULL AND closed_at IS NOT NULL";
    stack.count_reaches("audit", repaired, 1).await;
    stack.count_reaches("audit", "SELECT count(*) FROM audit_checks", 0).await;
    assert_eq!(stack.count("audit", "SELECT count(*) FROM audit_runs").await, 0);
}

#[tokio::test]
async fn the_schedule_checks_what_is_recent_and_now_and_then_everything() {
    let stack = Stack::private()
        .env("VITAE_AUDIT_DELAY", "1h")
        .env("VITAE_AUDIT_INTERVAL", "1s")
        .start()
        .await;
    let (old, recent) = (stack.register().await, stack.register().await);
    old.wait_for_exports(5).await;
    recent.wait_for_exports(5).await;
    for (service, table, column) in
        [("user", "users", "created_at"), ("entitlement", "entitlement_ledger", "at")]
    {
        stack
            .sql(
                service,
                &format!(
                    "UPDATE {table} SET {column} = now() - interval '1 day' WHERE user_id = {}",
                    old.id
                ),
            )
            .await;
    }
    stack.sql("wallet", &format!("UPDATE wallets SET swept = true, created_at = now() - interval '1 day' WHERE user_id = {}", old.id)).await;
    let runs_after = |time: &str| {
        format!(
            "SELECT least(count(*), 1) FROM audit_runs WHERE report IS NOT NULL AND requested_at > '{time}'"
        )
    };
    stack.count_reaches("audit", &runs_after(&chrono::Utc::now().to_rfc3339()), 1).await;

    stack.sql("entitlement", "UPDATE entitlements SET exports_left = 6").await;
    let found = |user: &str| {
        format!("SELECT count(*) FROM findings WHERE closed_at IS NULL AND user_id = {user}")
    };
    stack.count_reaches("audit", &runs_after(&chrono::Utc::now().to_rfc3339()), 1).await;
    assert_eq!(
        (
            stack.count("audit", &found(&recent.id)).await,
            stack.count("audit", &found(&old.id)).await
        ),
        (1, 0)
    );

    stack.sql("audit", "UPDATE audit_progress SET full_at = now() - interval '1 day'").await;
    stack.count_reaches("audit", &found(&old.id), 1).await;
    stack.sql("entitlement", "UPDATE entitlements SET exports_left = 5").await;
    stack.count_reaches("audit", "SELECT count(*) FROM findings WHERE closed_at IS NULL", 0).await;
}
