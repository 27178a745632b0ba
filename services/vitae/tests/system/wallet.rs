//! Topping up, paying from the wallet, and the recovery log.

use serde_json::{Value, json};

use crate::harness::{Stack, at_once};

#[tokio::test]
async fn twelve_orders_each_paid_three_times_at_once_from_a_wallet_that_covers_five() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    user.top_up().await;
    let orders = at_once(12, |_| user.order("exports-10")).await;
    let answers = at_once(36, |n| user.pay_from_wallet(&orders[n % 12])).await;
    assert!(answers.iter().all(|answer| [201, 402, 409].contains(&answer.status)), "{answers:?}");

    let listed = user.get("/orders").await.json["items"].as_array().cloned().unwrap();
    assert_eq!(
        listed
            .iter()
            .filter(|order| order["sku"] == "exports-10" && order["status"] == "paid")
            .count(),
        5
    );
    user.wait_for_balance(5000 - 5 * 990).await;
    user.wait_for_exports(55).await;
    stack.assert_clean_audit(&[&user]).await;
}

#[tokio::test]
async fn a_wallet_payment_racing_a_cancel_ends_one_way_or_the_other() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    user.top_up().await;
    let mut paid = 0;
    for _ in 0..5 {
        let order_no = user.order("exports-10").await;
        let (payment, cancel) =
            tokio::join!(user.pay_from_wallet(&order_no), user.cancel(&order_no));
        assert!(
            [(201, 409), (409, 200)].contains(&(payment.status, cancel.status)),
            "{payment:?} {cancel:?}"
        );
        paid += u16::from(payment.status == 201);
    }
    user.wait_for_balance(5000 - 990 * i64::from(paid)).await;
    user.wait_for_exports(5 + 10 * u64::from(paid)).await;
    stack.assert_clean_audit(&[&user]).await;
}

#[tokio::test]
async fn a_wallet_pays_only_what_it_can_and_its_statement_shows_each_movement() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let order_no = user.order("pro-month").await;
    user.pay_from_wallet(&order_no).await.problem(402, "insufficient-balance");
    let top_up = user.top_up().await;
    user.pay_from_wallet(&user.order("top-up-50").await).await.problem(422, "method-not-available");
    let in_dollars = user
        .post("/orders")
        .key(user.order_token().await)
        .json(json!({"sku": "exports-10", "currency": "USD"}));
    user.pay_from_wallet(&in_dollars.await.text("order_no"))
        .await
        .problem(422, "currency-not-accepted");

    assert_eq!(user.pay_from_wallet(&order_no).await.expect(201).text("status"), "succeeded");
    user.refund(&top_up).await.problem(409, "purchase-used");
    for refunded in [&order_no, &top_up] {
        user.refund(refunded).await.expect(202);
        user.wait_for_status(refunded, "refunded").await;
    }
    let statement = user.get("/wallet/movements").await.json["items"].as_array().cloned().unwrap();
    let lines: Vec<_> =
        statement.iter().map(|line| json!([line["kind"], line["amount"]["amount"]])).collect();
    assert_eq!(
        json!(lines),
        json!([["top_up_revoked", -5000], ["refund", 2900], ["purchase", -2900], ["top_up", 5000]])
    );
    stack.assert_clean_audit(&[&user]).await;
}

#[tokio::test]
async fn one_request_is_undone_and_redone_from_the_recovery_log() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    user.top_up().await;
    let order_no = user.order("pro-month").await;
    let payment = user.pay_from_wallet(&order_no).await.expect(201);
    let recover = async |action: &str, service: &str| {
        let mut command = tokio::process::Command::new(env!("CARGO_BIN_EXE_vitae"));
        command.args(["recovery", action, service, payment.header("x-request-id").unwrap()]);
        command.arg("--data-dir").arg(stack.data_dir()).output().await.unwrap()
    };
    let log: Vec<Value> = serde_json::from_slice(&recover("show", "wallet").await.stdout).unwrap();
    assert_eq!([&log[0]["step"], &log[log.len() - 1]["step"]], ["start", "end"]);
    assert!(
        log.iter()
            .any(|entry| entry["before"]["balance"] == 5000 && entry["after"]["balance"] == 2100)
    );

    user.wait_for_exports(55).await;
    for (action, status, balance) in [("undo", "pending", 5000), ("redo", "paid", 2100)] {
        for service in ["wallet", "order"] {
            assert!(recover(action, service).await.status.success());
            assert!(!recover(action, service).await.status.success(), "{action} works only once");
        }
        user.wait_for_status(&order_no, status).await;
        user.wait_for_balance(balance).await;
    }
    stack.assert_clean_audit(&[&user]).await;
}
