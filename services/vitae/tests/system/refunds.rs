//! Who may refund what, and the races that a refund can be in.

use serde_json::json;

use crate::{
    harness::{Answer, Stack, Tripwire, User, at_once, fresh_key, tally},
    purchase::Purchase,
    resumes::create,
};

/// Exports a new resume, which costs one export.
pub async fn export_one(user: &User) -> Answer {
    let resume = create(user, json!({"document": {"basics": {"name": "Ada"}}})).await;
    user.post(&format!("{resume}/exports")).key(fresh_key()).json(json!({"format": "pdf"})).await
}

/// A granted pack of ten exports, which the next export draws on as the free ones are used up.
async fn only_the_pack_left(stack: &Stack) -> (Purchase, String) {
    let (purchase, payment_no) = Purchase::granted(stack, "wechat").await;
    assert_eq!(tally(&at_once(5, |_| export_one(&purchase.user)).await), [(200, 5)]);
    (purchase, payment_no)
}

#[tokio::test]
async fn ten_refund_requests_at_once_refund_once() {
    let stack = Stack::shared().await;
    for (key_count, expected) in [(10, vec![(202, 1), (409, 9)]), (1, vec![(202, 10)])] {
        let (purchase, payment_no) = Purchase::granted(stack, "wechat").await;
        let path = format!("/orders/{}/refunds", purchase.order_no);
        let answers = at_once(10, |n| {
            purchase.user.post(&path).key((n % key_count).to_string()).json(json!({}))
        })
        .await;
        assert_eq!(tally(&answers), expected);
        assert_eq!(
            answers.iter().filter(|answer| answer.header("idempotent-replayed").is_none()).count(),
            key_count
        );
        purchase.ends("refunded", 5).await;
        assert_eq!(purchase.refunds_at_provider(&payment_no).await, ["990 succeeded"]);
        stack.assert_clean_audit(&[&purchase.user]).await;
    }
}

#[tokio::test]
async fn a_refund_that_overtakes_its_grant_or_top_up_voids_it() {
    let stack = Stack::shared().await;
    for (sku, service) in [("pro-month", "entitlement"), ("top-up-50", "wallet")] {
        let user = stack.register().await;
        let order_no = user.order(sku).await;
        let its_event = format!("NEW.key = '{order_no}'");
        let delay = stack
            .tripwire(&format!("{service}.inbox"), &its_event, "NEW.due_at = 'infinity'")
            .await;
        user.pay(&user.open_payment(&order_no).await).await;
        user.wait_until_paid(&order_no).await;
        user.refund(&order_no).await.expect(202);
        user.wait_for_status(&order_no, "refunded").await;

        let in_inbox = format!("SELECT count(*) FROM inbox WHERE key = '{order_no}'");
        stack.count_reaches(service, &format!("{in_inbox} AND state = 'pending'"), 1).await;
        delay.remove().await;
        let release = sqlx::query("UPDATE inbox SET due_at = now() WHERE key = $1").bind(&order_no);
        release.execute(&stack.db(service).await).await.unwrap();
        stack.count_reaches(service, &format!("{in_inbox} AND state = 'pending'"), 0).await;
        assert_eq!(
            user.get("/entitlements").await.json,
            json!({"member_until": null, "exports_left": 5, "unlimited": false})
        );
        user.wait_for_balance(0).await;
        stack.assert_clean_audit(&[&user]).await;
    }
}

#[tokio::test]
async fn a_refund_racing_an_export_gives_the_file_or_the_money_and_never_both() {
    let stack = Stack::shared().await;

    let (purchase, payment_no) = only_the_pack_left(stack).await;
    let revoking = format!("NEW.cause = 'order:{}' AND NEW.revoked", purchase.order_no);
    let held_back = stack.tripwire("entitlement.grants", &revoking, Tripwire::FAIL).await;
    purchase.ask_for_refund().await;
    export_one(&purchase.user).await.expect(200);
    held_back.remove().await;
    let order = purchase.user.wait_for_status(&purchase.order_no, "paid").await;
    assert_eq!(order.json["refund_failure"], "purchase_used");
    purchase.ends("paid", 9).await;
    assert_eq!(purchase.refunds_at_provider(&payment_no).await, [""; 0]);
    stack.assert_clean_audit(&[&purchase.user]).await;

    let (purchase, payment_no) = only_the_pack_left(stack).await;
    let provider_down = purchase.fault("refund", "fail", 1000).await;
    purchase.ask_for_refund().await;
    provider_down.strikes(1).await;
    export_one(&purchase.user).await.problem(402, "no-exports-left");
    provider_down.end().await;
    purchase.ends("refunded", 0).await;
    assert_eq!(purchase.refunds_at_provider(&payment_no).await, ["990 succeeded"]);
    stack.assert_clean_audit(&[&purchase.user]).await;
}

#[tokio::test]
async fn a_used_or_old_purchase_is_refunded_only_by_an_operator() {
    let stack = Stack::shared().await;
    let (purchase, _) = only_the_pack_left(stack).await;
    let (user, order_no) = (&purchase.user, &purchase.order_no);
    user.refund(&user.order("pro-year").await).await.problem(409, "order-not-refundable");
    export_one(user).await.expect(200);
    user.refund(order_no).await.problem(409, "purchase-used");
    let age =
        sqlx::query("UPDATE orders SET paid_at = paid_at - interval '8 days' WHERE order_no = $1")
            .bind(order_no);
    age.execute(&stack.db("order").await).await.unwrap();
    user.refund(order_no).await.problem(409, "refund-window-over");

    let force =
        stack.operator().await.post(&format!("/admin/orders/{order_no}/refunds")).key(fresh_key());
    force.json(json!({"reason": "goodwill"})).await.expect(202);
    purchase.ends("refunded", 0).await;
    let lost =
        format!("SELECT sum(exports_lost) FROM entitlement_ledger WHERE user_id = {}", user.id);
    assert_eq!(stack.count("entitlement", &lost).await, 1);
    stack.assert_clean_audit(&[user]).await;
}

#[tokio::test]
async fn a_provider_payment_racing_a_cancel_is_granted_or_refunded() {
    let stack = Stack::shared().await;
    let race = |_| async move {
        let purchase = Purchase::new(stack).await;
        let payment_no = purchase.open("wechat").await;
        let (paid, cancel) =
            tokio::join!(purchase.control(&payment_no, "pay", json!({})), purchase.cancel());
        match (paid.status, cancel.status) {
            (200, 409) => purchase.ends_granted().await,
            (409, 200) => purchase.ends("closed", 5).await,
            both => panic!("{both:?}: the provider settles the race, so exactly one wins"),
        }
        purchase.user
    };
    let users = at_once(8, race).await;
    stack.assert_clean_audit(&users.iter().collect::<Vec<_>>()).await;
}
