//! Backing up while serving, and restoring.

use std::fs;

use nix::sys::signal::Signal;
use serde_json::json;
use servers::postgres::Durability;
use sqlx::{AssertSqlSafe, PgPool};

use crate::harness::{Load, Stack, eventually};
use crate::purchase::Purchase;

/// An event that was inside Kafka at the backup is sent again by the audit, once it is this late.
const DEADLINE: (&str, &str) = ("VITAE_AUDIT_DEADLINE", "10s");

async fn assert_audit_ends_clean(stack: &Stack) {
    let audited = stack.audit(&[], &["--settle", "100"]).await;
    assert_eq!(audited.code, 0, "{:#}", audited.json);
}

#[tokio::test]
async fn a_backup_under_load_brings_back_every_resume_and_balance_after_a_wipe() {
    let mut stack = Stack::private().without_kms().envs([DEADLINE]).start().await;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("vitae.backup").display().to_string();
    let load = Load::start(&stack).await;
    let before = load.go_on().await;
    stack.run(&["backup", &file]).await;
    load.go_on().await;
    load.stop().await;
    assert!(stack.run_refused(&["backup", &file], &[]).await.contains("exists"));
    stack.end(Signal::SIGTERM).await;
    assert!(stack.run_refused(&["restore", &file], &[]).await.contains("overwrites none"));

    let key_file = stack.data_dir().join("master.key");
    let key = fs::read_to_string(&key_file).unwrap();
    let mut bytes = fs::read(&file).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains(key.trim()));
    fs::remove_dir_all(stack.data_dir()).unwrap();
    assert!(
        stack.run_refused(&["restore", &file], &[]).await.contains("master key in place first")
    );
    fs::create_dir(stack.data_dir()).unwrap();
    fs::write(&key_file, key).unwrap();
    let (damaged, middle) = (format!("{file}.damaged"), bytes.len() / 2);
    bytes[middle..middle + 300].fill(0);
    fs::write(&damaged, bytes).unwrap();
    assert!(stack.run_refused(&["restore", &damaged], &[]).await.contains("cannot restore"));
    stack.run(&["restore", &file]).await;

    stack.restart().await;
    for customer in before {
        customer.come_back().await;
    }
    assert_audit_ends_clean(&stack).await;
}

#[tokio::test]
async fn what_the_providers_did_since_the_backup_is_repaired_from_their_books() {
    let scratch = testkit::Scratch::new();
    let (_postgres, url) =
        servers::postgres::start(&scratch.directory().await, Durability::Disposable).await.unwrap();
    let mut stack =
        Stack::private().envs([DEADLINE, ("VITAE_POSTGRES_URL", url.as_str())]).start().await;
    let (refunded, _) = Purchase::granted(&stack, "wechat").await;
    let waiting = Purchase::new(&stack).await;
    let (opened, device) = (waiting.open("stripe").await, waiting.user.sign_in().await);
    let file = scratch.path().join("vitae.backup").display().to_string();
    stack.run(&["backup", &file]).await;

    refunded.ask_for_refund().await;
    refunded.ends("refunded", 5).await;
    waiting.control(&opened, "pay", json!({})).await.expect(200);
    let lost =
        [Purchase::granted(&stack, "wechat").await, Purchase::granted(&stack, "stripe").await];
    let device = device.refreshed().await.refreshed().await;
    stack.assert_clean_audit(&[]).await;
    stack.end(Signal::SIGTERM).await;
    let server = PgPool::connect(url.as_str()).await.unwrap();
    for service in ["user", "wallet", "order", "payment", "entitlement", "resume", "audit"] {
        sqlx::raw_sql(AssertSqlSafe(format!("DROP DATABASE vitae_{service} WITH (FORCE)")))
            .execute(&server)
            .await
            .unwrap();
    }
    drop(fs::remove_dir_all(stack.data_dir().join("kafka")));
    stack.run(&["restore", &file]).await;
    stack.restart().await;

    assert_audit_ends_clean(&stack).await;
    refunded.ends("refunded", 5).await;
    waiting.ends_granted().await;
    assert!(
        waiting
            .user
            .get(&format!("/orders/{}", waiting.order_no))
            .await
            .text("receipt_no")
            .as_str()
            > "R01000000"
    );
    for (purchase, payment_no) in &lost {
        let is_back = async || {
            (purchase.refunds_at_provider(payment_no).await == ["990 succeeded"]).then_some(())
        };
        eventually("the lost payment to go back", is_back).await;
    }
    device.refreshed().await.refreshed().await;
    stack.assert_clean_audit(&[]).await;
}
