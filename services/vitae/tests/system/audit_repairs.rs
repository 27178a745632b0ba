//! What the audit repairs, it repairs once, however many audits run; and nothing that is in doubt.

use serde_json::{Value, json};

use crate::harness::{Stack, Tripwire, User, at_once};

#[tokio::test]
async fn each_repair_is_made_once() {
    let stack = Stack::private().env("VITAE_AUDIT_REPAIRS", "off").start().await;
    missed_settlement(&stack).await;
    missed_refund(&stack).await;
    lost_payment_event(&stack).await;
    unapplied_payment(&stack).await;
    lost_grant(&stack).await;
    lost_top_up(&stack).await;
    sleeping_saga(&stack).await;
    dead_letter(&stack).await;
    stack.assert_clean_audit(&[]).await;
    repair_that_fails(&stack).await;
}

#[tokio::test]
async fn no_money_is_moved_where_the_books_contradict_each_other() {
    let stack = Stack::shared().await;
    grant_in_doubt(stack).await;
    payment_in_doubt(stack).await;
}

async fn is_found_and_repaired(stack: &Stack, user: &User, kind: &str) {
    let found = stack.audit(&[user], &["--no-repair"]).await;
    assert!(found.code == 1 && found.kinds("findings").contains(&kind), "{kind}: {found:?}");
    let audits =
        at_once(2, |_| stack.audit(std::slice::from_ref(&user), &["--settle", "100"])).await;
    assert!(audits.iter().all(|audit| audit.code == 0), "{kind}: {audits:?}");
    assert!(
        audits.iter().any(|audit| audit.kinds("repaired").contains(&kind)),
        "{kind}: {audits:?}"
    );
    stack.assert_clean_audit(&[user]).await;
}

async fn exports_left(user: &User) -> Value {
    user.get("/entitlements").await.json["exports_left"].take()
}

async fn sandbox(stack: &Stack, payment_no: &str, verb: &str, body: Value) {
    stack
        .site()
        .post(&format!("/sandbox/payments/{payment_no}/{verb}"))
        .json(body)
        .await
        .expect(if verb == "pay" { 200 } else { 202 });
}

async fn refunds_at_provider(stack: &Stack, payment_no: &str) -> usize {
    stack.site().get(&format!("/sandbox/payments/{payment_no}")).await.json["refunds"]
        .as_array()
        .unwrap()
        .len()
}

/// A new buyer's order and its open payment.
async fn at_checkout(stack: &Stack, sku: &str) -> (User, String, String) {
    let user = stack.register().await;
    let order_no = user.order(sku).await;
    let payment_no = user.open_payment(&order_no).await;
    (user, order_no, payment_no)
}

async fn after_paying(stack: &Stack) -> (User, String, String) {
    let (user, order_no, payment_no) = at_checkout(stack, "exports-10").await;
    user.pay(&payment_no).await;
    stack.assert_clean_audit(&[&user]).await;
    (user, order_no, payment_no)
}

/// The service's inbox takes the order's next event of this kind for one that it has already handled.
async fn swallow(stack: &Stack, service: &str, order_no: &str, kind: &str) -> Tripwire {
    let condition =
        format!("NEW.key = '{order_no}' AND NEW.kind = '{kind}' AND NEW.state = 'pending'");
    stack
        .tripwire(
            &format!("{service}.inbox"),
            &condition,
            "IF hit = 1 THEN NEW.state = 'done'; END IF",
        )
        .await
}

async fn swallowed(stack: &Stack, service: &str, order_no: &str, kind: &str) {
    let done = format!(
        "SELECT count(*) FROM inbox WHERE key = '{order_no}' AND kind = '{kind}' AND state = 'done'"
    );
    stack.count_reaches(service, &done, 1).await;
}

async fn missed_settlement(stack: &Stack) {
    let (user, _, payment_no) = at_checkout(stack, "exports-10").await;
    let unwatched = format!(
        "WITH stopped AS (UPDATE payments SET check_at = NULL WHERE payment_no = '{payment_no}' AND claimed_until < now() RETURNING 1)
         SELECT count(*) FROM stopped"
    );
    stack.count_reaches("payment", &unwatched, 1).await;
    sandbox(stack, &payment_no, "pay", json!({"notifications": 0})).await;
    is_found_and_repaired(stack, &user, "settlement_missing").await;
    assert_eq!(exports_left(&user).await, 15);
}

async fn missed_refund(stack: &Stack) {
    let (user, order_no, payment_no) = after_paying(stack).await;
    let idle = format!(
        "SELECT count(*) FROM payments WHERE payment_no = '{payment_no}' AND check_at IS NULL"
    );
    stack.count_reaches("payment", &idle, 1).await;
    sandbox(stack, &payment_no, "refund", json!({"notify": false})).await;
    is_found_and_repaired(stack, &user, "refund_missing").await;
    assert_eq!(user.get(&format!("/orders/{order_no}")).await.json["status"], "refunded");
    assert_eq!(
        (exports_left(&user).await, refunds_at_provider(stack, &payment_no).await),
        (json!(5), 1)
    );
}

async fn lost_payment_event(stack: &Stack) {
    let (user, order_no, payment_no) = at_checkout(stack, "exports-10").await;
    swallow(stack, "order", &order_no, "PaymentSucceeded").await;
    user.pay(&payment_no).await;
    swallowed(stack, "order", &order_no, "PaymentSucceeded").await;
    is_found_and_repaired(stack, &user, "payment_unapplied").await;
    assert_eq!(
        (exports_left(&user).await, refunds_at_provider(stack, &payment_no).await),
        (json!(15), 0)
    );

    swallow(stack, "order", &order_no, "PaymentRefunded").await;
    sandbox(stack, &payment_no, "refund", json!({})).await;
    swallowed(stack, "order", &order_no, "PaymentRefunded").await;
    is_found_and_repaired(stack, &user, "refund_not_followed").await;
    assert_eq!(exports_left(&user).await, 5);
}

async fn unapplied_payment(stack: &Stack) {
    let (user, order_no, payment_no) = at_checkout(stack, "exports-10").await;
    swallow(stack, "payment", &order_no, "PaymentRejected").await;
    user.cancel(&order_no).await.expect(200);
    sandbox(stack, &payment_no, "pay", json!({"late": true})).await;
    swallowed(stack, "payment", &order_no, "PaymentRejected").await;
    is_found_and_repaired(stack, &user, "payment_unapplied").await;
    assert_eq!(
        (exports_left(&user).await, refunds_at_provider(stack, &payment_no).await),
        (json!(5), 1)
    );
}

async fn lost_grant(stack: &Stack) {
    let (user, order_no, _) = after_paying(stack).await;
    let erase = format!(
        "DELETE FROM grants WHERE cause = 'order:{order_no}'; DELETE FROM entitlement_ledger WHERE cause = 'order:{order_no}';
         UPDATE entitlements SET exports_left = 5 WHERE user_id = {}",
        user.id
    );
    stack.sql("entitlement", &erase).await;
    is_found_and_repaired(stack, &user, "grant_missing").await;
    assert_eq!(exports_left(&user).await, 15);
}

async fn lost_top_up(stack: &Stack) {
    let (user, order_no, payment_no) = at_checkout(stack, "top-up-50").await;
    swallow(stack, "wallet", &order_no, "OrderPaid").await;
    user.pay(&payment_no).await;
    swallowed(stack, "wallet", &order_no, "OrderPaid").await;
    is_found_and_repaired(stack, &user, "grant_missing").await;
    assert_eq!(user.get("/wallet").await.json["balance"]["amount"], 5000);
}

/// Starts a refund that has been asleep for an hour, and would sleep for ever.
pub async fn start_sleeping_refund(stack: &Stack, user: &User, order_no: &str) {
    let sleep = "IF hit = 1 THEN NEW.due_at = 'infinity'; NEW.updated_at = now() - interval '1 hour'; END IF";
    stack.tripwire("order.refund_sagas", &format!("NEW.order_no = '{order_no}'"), sleep).await;
    user.refund(order_no).await.expect(202);
}

async fn sleeping_saga(stack: &Stack) {
    let (user, order_no, payment_no) = after_paying(stack).await;
    start_sleeping_refund(stack, &user, &order_no).await;
    is_found_and_repaired(stack, &user, "saga_stuck").await;
    assert_eq!(
        (exports_left(&user).await, refunds_at_provider(stack, &payment_no).await),
        (json!(5), 1)
    );
}

/// A buyer whose grant is a dead letter, and who can be granted nothing until the tripwire is removed.
pub async fn behind_dead_letter(stack: &Stack) -> (User, String, Tripwire) {
    let (user, order_no, payment_no) = at_checkout(stack, "exports-10").await;
    let poison = stack
        .tripwire("entitlement.grants", &format!("NEW.cause = 'order:{order_no}'"), Tripwire::FAIL)
        .await;
    // The first failure is the last.
    stack
        .tripwire(
            "entitlement.inbox",
            &format!("NEW.key = '{order_no}' AND NEW.failures = 1"),
            "NEW.state = 'dead'",
        )
        .await;
    user.pay(&payment_no).await;
    stack
        .count_reaches(
            "entitlement",
            &format!("SELECT count(*) FROM inbox WHERE key = '{order_no}' AND state = 'dead'"),
            1,
        )
        .await;
    (user, order_no, poison)
}

async fn dead_letter(stack: &Stack) {
    let (user, _, poison) = behind_dead_letter(stack).await;
    poison.remove().await;
    is_found_and_repaired(stack, &user, "event_stuck").await;
    assert_eq!(exports_left(&user).await, 15);
}

async fn repair_that_fails(stack: &Stack) {
    let (user, order_no, _poison) = behind_dead_letter(stack).await;
    let replay = format!("NEW.key = '{order_no}' AND NEW.kind = 'OrderPaid' AND NEW.failures = 0");
    let count = format!("INSERT INTO tcc_branches VALUES ('replay:{order_no}:' || hit, 'tried')");
    stack.tripwire("entitlement.inbox", &replay, &count).await;
    for _ in 0..3 {
        assert!(stack.audit(&[&user], &[]).await.kinds("findings").contains(&"event_stuck"));
    }
    let replays = format!("SELECT count(*) FROM tcc_branches WHERE id LIKE 'replay:{order_no}:%'");
    assert_eq!(stack.count("entitlement", &replays).await, 1);
}

async fn is_left_alone(stack: &Stack, user: &User, kinds: &[&str]) {
    let audited = stack.audit(&[user], &["--settle", "100"]).await;
    assert_eq!(audited.kinds("findings"), kinds);
    assert!(
        audited.json["findings"]
            .as_array()
            .unwrap()
            .iter()
            .all(|finding| finding["repair"].is_null()),
        "{audited:?}"
    );
    assert_eq!(exports_left(user).await, 15);
}

async fn grant_in_doubt(stack: &Stack) {
    let (user, order_no, _) = after_paying(stack).await;
    stack.sql("entitlement", &format!("DELETE FROM grants WHERE cause = 'order:{order_no}'")).await;
    is_left_alone(stack, &user, &["entitlement_differs", "grant_missing"]).await;
}

async fn payment_in_doubt(stack: &Stack) {
    let (user, order_no, payment_no) = after_paying(stack).await;
    stack.sql("payment", &format!("UPDATE settlements SET recorded_at = now() - interval '1 hour' WHERE payment_no = '{payment_no}'")).await;
    stack
        .sql("order", &format!("UPDATE orders SET status = 'closed' WHERE order_no = '{order_no}'"))
        .await;
    is_left_alone(stack, &user, &["grant_without_cause", "payment_unapplied"]).await;
    assert_eq!(refunds_at_provider(stack, &payment_no).await, 0);
}
