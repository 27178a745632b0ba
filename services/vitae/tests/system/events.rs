//! A paid order is granted, once, through any outage between the services.

use nix::sys::signal::Signal;

use crate::harness::{Shape, Stack, Tripwire};

#[tokio::test]
async fn with_kafka_down_a_paid_order_is_granted_once_kafka_is_back() {
    let stack = Stack::private().shape(Shape::Cluster).start().await;
    let user = stack.register().await;
    user.top_up().await;

    stack.pause("kafka");
    let (by_wallet, by_wechat) = (user.order("exports-10").await, user.order("pro-month").await);
    user.pay_from_wallet(&by_wallet).await.expect(201);
    user.pay(&user.open_payment(&by_wechat).await).await;
    testkit::eventually("a send to fail", async || {
        stack.log().contains("Kafka did not acknowledge").then_some(())
    })
    .await;
    assert_eq!(user.get("/entitlements").await.json["exports_left"], 5);

    stack.kill("kafka").await;
    user.wait_for_exports(65).await;
    stack.assert_clean_audit(&[]).await;
    assert_eq!(
        stack.count("entitlement", "SELECT count(*) FROM grants WHERE cause LIKE 'order:%'").await,
        2
    );
    assert_eq!(user.get("/entitlements").await.json["exports_left"], 65);
}

#[tokio::test]
async fn an_event_left_in_the_outbox_by_a_kill_is_delivered_after_the_restart() {
    let mut stack = Stack::private().start().await;
    let user = stack.register().await;
    let relay_stuck =
        stack.tripwire("order.outbox", "NEW.claimed_until > '-infinity'", Tripwire::FAIL).await;
    user.buy("pro-month").await;
    relay_stuck.tripped().await;
    assert_eq!(user.get("/entitlements").await.json["exports_left"], 5);

    stack.end(Signal::SIGKILL).await;
    relay_stuck.remove().await;
    stack.restart().await;
    user.wait_for_exports(55).await;
    stack.assert_clean_audit(&[]).await;
}

#[tokio::test]
async fn each_paid_order_extends_the_membership_and_has_a_receipt_and_one_sms() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let unpaid = user.order("pro-year").await;
    user.get(&format!("/orders/{unpaid}/receipt")).await.problem(404, "not-found");
    let (month, _) = tokio::join!(user.buy("pro-month"), user.buy("pro-year"));
    user.wait_for_exports(655).await;
    let until: chrono::DateTime<chrono::Utc> =
        user.get("/entitlements").await.text("member_until").parse().unwrap();
    assert_eq!((until - chrono::Utc::now()).num_days(), 31 + 366 - 1);

    let receipt_no = user.get(&format!("/orders/{month}")).await.text("receipt_no");
    let receipt = crate::exports::pdf_text(
        &user.get(&format!("/orders/{month}/receipt")).await.expect(200).bytes,
    );
    assert!([&receipt_no, &month, "29.00"].iter().all(|fact| receipt.contains(fact)), "{receipt}");
    stack
        .count_reaches(
            "user",
            &format!(
                "SELECT count(*) FROM sms_queue WHERE user_id = {} AND state = 'sent'",
                user.id
            ),
            2,
        )
        .await;
    let inbox = stack.site().get(&format!("/sandbox/sms?phone=%2B{}", &user.phone[1..])).await;
    assert_eq!(
        String::from_utf8(inbox.bytes).unwrap().matches(&format!("Receipt {receipt_no}")).count(),
        1
    );
}

#[tokio::test]
async fn a_receipt_sms_that_twilio_fails_to_take_is_sent_later() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let outage = stack
        .tripwire(
            "sandbox.sandbox_messages",
            &format!("NEW.recipient = '{}'", user.phone),
            Tripwire::FAIL,
        )
        .await;
    user.buy("exports-10").await;
    outage.tripped().await;
    outage.remove().await;
    let retried = format!(
        "SELECT count(*) FROM sms_queue WHERE user_id = {} AND state = 'sent' AND tries > 1",
        user.id
    );
    stack.count_reaches("user", &retried, 1).await;
}
