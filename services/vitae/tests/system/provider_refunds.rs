//! Refunds at the provider: each step repeated, failed and with its reply lost, and those that
//! the provider starts.

use nix::sys::signal::Signal;
use serde_json::json;

use crate::harness::{Stack, at_once};
use crate::providers::with_each_provider;
use crate::purchase::{FREE_EXPORTS, Purchase};

const REFUNDED: [&str; 4] = ["pending", "succeeded", "refund pending", "refund succeeded"];

async fn ends_refunded_once(stack: &Stack, purchase: &Purchase, payment_no: &str) {
    purchase.ends("refunded", FREE_EXPORTS).await;
    assert_eq!(purchase.steps(payment_no).await, REFUNDED);
    assert_eq!(purchase.refunds_at_provider(payment_no).await, ["990 succeeded"]);
    stack.assert_clean_audit(&[&purchase.user]).await;
}

#[tokio::test]
async fn a_refund_is_paid_once_whatever_becomes_of_its_first_call() {
    let effects = ["fail", "lose_reply", "hold_reply", "bad_signature", "lose_notification"];
    with_each_provider(async |stack, method| {
        at_once(effects.len(), async |index| {
            let (purchase, payment_no) = Purchase::granted(stack, method).await;
            let fault = purchase.fault("refund", effects[index], 1).await;
            purchase.ask_for_refund().await;

            ends_refunded_once(stack, &purchase, &payment_no).await;
            assert_eq!(fault.hits().await, 1, "{method} {}", effects[index]);
        })
        .await;
    })
    .await;
}

#[tokio::test]
async fn a_refund_that_only_a_query_can_confirm_outlasts_failed_and_lost_queries() {
    with_each_provider(async |stack, method| {
        let (purchase, payment_no) = Purchase::granted(stack, method).await;
        purchase.fault("refund", "lose_notification", 1).await;
        let failed = purchase.fault("refund_query", "fail", 1).await;
        let lost = purchase.fault("refund_query", "lose_reply", 1).await;
        purchase.ask_for_refund().await;

        ends_refunded_once(stack, &purchase, &payment_no).await;
        assert_eq!((failed.hits().await, lost.hits().await), (1, 1));
    })
    .await;
}

#[tokio::test]
async fn a_refund_waits_on_a_short_balance_and_ends_once_it_is_topped_up() {
    with_each_provider(async |stack, method| {
        let (purchase, payment_no) = Purchase::granted(stack, method).await;
        let short = purchase.fault("refund", "short_balance", 1000).await;
        purchase.ask_for_refund().await;

        short.strikes(2).await;
        purchase.ends("refunding", FREE_EXPORTS).await;
        assert_eq!(purchase.steps(&payment_no).await, REFUNDED[..3]);
        short.end().await;
        ends_refunded_once(stack, &purchase, &payment_no).await;
    })
    .await;
}

#[tokio::test]
async fn a_failed_refund_restores_the_grant_and_can_be_asked_for_again() {
    with_each_provider(async |stack, method| {
        for (effect, at_provider) in
            [("refuse", &["990 succeeded"][..]), ("refund_fails", &["990 failed", "990 succeeded"])]
        {
            let (purchase, payment_no) = Purchase::granted(stack, method).await;
            purchase.fault("refund", effect, 1).await;
            purchase.ask_for_refund().await;
            let failed = ["pending", "succeeded", "refund pending", "refund failed"];
            purchase.takes_steps(&payment_no, &failed).await;
            purchase.ends_granted().await;

            purchase.ask_for_refund().await;
            purchase.ends("refunded", FREE_EXPORTS).await;
            assert_eq!(purchase.steps(&payment_no).await[4..], REFUNDED[2..]);
            assert_eq!(purchase.refunds_at_provider(&payment_no).await, at_provider);
            stack.assert_clean_audit(&[&purchase.user]).await;
        }
    })
    .await;
}

#[tokio::test]
async fn a_refund_or_dispute_that_starts_at_the_provider_takes_the_grant_back() {
    let stack = Stack::shared().await;
    for (method, action) in [("wechat", "refund"), ("stripe", "refund"), ("stripe", "dispute")] {
        let (purchase, payment_no) = Purchase::granted(stack, method).await;
        purchase.control(&payment_no, action, json!({})).await.expect(202);

        purchase.ends("refunded", FREE_EXPORTS).await;
        assert_eq!(purchase.steps(&payment_no).await, ["pending", "succeeded", "refund succeeded"]);
        assert_eq!(purchase.refunds_at_provider(&payment_no).await, ["990 succeeded"]);
        stack.assert_clean_audit(&[&purchase.user]).await;
    }
}

#[tokio::test]
async fn already_refunded_at_the_provider_unannounced_is_success() {
    with_each_provider(async |stack, method| {
        let (purchase, payment_no) = Purchase::granted(stack, method).await;
        // Vitae must not learn of the refund before the buyer has asked for one.
        let blind = [
            purchase.fault("query", "fail", 1000).await,
            purchase.fault("refund_query", "fail", 1000).await,
        ];
        purchase.control(&payment_no, "refund", json!({"notify": false})).await.expect(202);
        purchase.ask_for_refund().await;
        purchase.takes_steps(&payment_no, &REFUNDED[..3]).await;
        for fault in blind {
            fault.end().await;
        }

        ends_refunded_once(stack, &purchase, &payment_no).await;
    })
    .await;
}

#[tokio::test]
async fn a_waiting_refund_and_an_unreported_payment_both_outlive_a_kill() {
    let mut stack = Stack::private().start().await;
    let (refunding, refunded_no) = Purchase::granted(&stack, "stripe").await;
    let short = refunding.fault("refund", "short_balance", 1000).await;
    refunding.ask_for_refund().await;
    short.strikes(1).await;
    let paying = Purchase::new(&stack).await;
    let paid_no = paying.open("wechat").await;
    let blind = paying.fault("query", "fail", 1000).await;
    paying.control(&paid_no, "pay", json!({"notifications": 0})).await.expect(200);

    stack.end(Signal::SIGKILL).await;
    stack.restart().await;
    short.end().await;
    blind.end().await;

    let payments = stack.db("payment").await;
    ends_refunded_once(&stack, &Purchase { payments, ..refunding }, &refunded_no).await;
    paying.ends_granted().await;
}
