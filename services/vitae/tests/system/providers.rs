//! Opening, checking and closing payments while the provider loses, delays or refuses things.

use std::collections::HashSet;

use serde_json::json;

use crate::harness::{Client, Stack, at_once, eventually};
use crate::purchase::{FREE_EXPORTS, PROVIDERS, Purchase};

const LATE_AND_REFUNDED: [&str; 6] =
    ["pending", "closing", "closed", "succeeded", "refund pending", "refund succeeded"];

/// Runs a scenario with each provider, side by side.
pub async fn with_each_provider(scenario: impl AsyncFn(&'static Stack, &'static str)) {
    let stack = Stack::shared().await;
    at_once(PROVIDERS.len(), |index| scenario(stack, PROVIDERS[index])).await;
}

#[tokio::test]
async fn asking_many_times_at_once_opens_one_attempt_with_one_link() {
    let purchase = Purchase::new(Stack::shared().await).await;
    for (method, link) in
        [("wechat", "code_url"), ("wechat_h5", "checkout_url"), ("stripe", "checkout_url")]
    {
        let answers = at_once(20, |_| purchase.ask_to_pay(method)).await.into_iter();
        let attempts =
            answers.map(|it| it.expect(201)).map(|it| (it.text("payment_no"), it.text(link)));
        assert_eq!(attempts.collect::<HashSet<_>>().len(), 1, "{method}");
    }
    assert_eq!(purchase.at_providers().await.len(), 3);
}

#[tokio::test]
async fn a_lost_notification_is_made_up_for_by_a_query_with_no_one_asking() {
    with_each_provider(async |stack, method| {
        let purchase = Purchase::new(stack).await;
        let payment_no = purchase.open(method).await;
        let lost = purchase.fault("query", "lose_reply", 1).await;
        let paid = purchase.control(&payment_no, "pay", json!({"notifications": 0})).await;

        purchase.takes_steps(&payment_no, &["pending", "succeeded"]).await;
        purchase.ends_granted().await;
        assert_eq!(lost.hits().await, 1);
        assert_eq!(purchase.transaction_ids().await, [paid.text("transaction_id")]);
        assert_eq!(purchase.at_providers().await[0]["notifications"], json!([]));
        stack.assert_clean_audit(&[&purchase.user]).await;
    })
    .await;
}

#[tokio::test]
async fn an_answer_with_a_bad_signature_is_not_believed() {
    let purchase = Purchase::new(Stack::shared().await).await;
    let payment_no = purchase.open("wechat").await;
    let probes = purchase.fault("query", "bad_signature", 1000).await;
    purchase.control(&payment_no, "pay", json!({"notifications": 0})).await.expect(200);

    probes.strikes(probes.hits().await + 2).await;
    assert_eq!(purchase.steps(&payment_no).await, ["pending"]);
    probes.end().await;
    purchase.ends_granted().await;
}

#[tokio::test]
async fn a_notification_before_the_prepay_reply_is_recorded() {
    with_each_provider(async |stack, method| {
        let purchase = Purchase::new(stack).await;
        let held = purchase.fault("prepay", "hold_reply", 1000).await;
        let pay_meanwhile = async {
            let booked =
                eventually("the prepay", async || purchase.at_providers().await.pop()).await;
            let payment_no = booked["payment_no"].as_str().unwrap().to_owned();
            let paid = purchase.control(&payment_no, "pay", json!({})).await;
            assert_eq!(paid.json["acknowledged"], 1);
            held.end().await;
            payment_no
        };
        let (answer, payment_no) = tokio::join!(purchase.ask_to_pay(method), pay_meanwhile);

        let answer = answer.expect(201);
        assert_eq!([answer.text("payment_no"), answer.text("status")], [&payment_no, "succeeded"]);
        purchase.ends_granted().await;
        assert_eq!(purchase.steps(&payment_no).await, ["pending", "succeeded"]);
        stack.assert_clean_audit(&[&purchase.user]).await;
    })
    .await;
}

#[tokio::test]
async fn a_lost_prepay_reply_leads_to_the_same_payment() {
    with_each_provider(async |stack, method| {
        let purchase = Purchase::new(stack).await;
        let lost = purchase.fault("prepay", "lose_reply", 1).await;
        let payment_no = purchase.open(method).await;

        let booked = purchase.at_providers().await;
        assert_eq!((lost.hits().await, booked.len()), (1, 1));
        assert_eq!(booked[0]["payment_no"], payment_no);
    })
    .await;
}

#[tokio::test]
async fn a_failed_or_refused_prepay_does_not_strand_the_order() {
    with_each_provider(async |stack, method| {
        let purchase = Purchase::new(stack).await;
        purchase.fault("prepay", "refuse", 1).await;
        let refused = purchase.ask_to_pay(method).await.expect(422);
        assert_eq!(refused.text("type"), "/problems/payment-refused");

        // Stripe replays this 500 for the same key.
        purchase.fault("prepay", "fail", 1).await;
        let payment_no = purchase.open(method).await;
        purchase.control(&payment_no, "pay", json!({})).await.expect(200);
        purchase.ends_granted().await;
        assert_eq!(purchase.at_providers().await.len(), 1);
    })
    .await;
}

#[tokio::test]
async fn a_cancel_closes_the_attempt_whatever_becomes_of_the_first_close() {
    with_each_provider(async |stack, method| {
        for effect in ["lose_reply", "hold_reply", "fail", "refuse"] {
            let purchase = Purchase::new(stack).await;
            let payment_no = purchase.open(method).await;
            let fault = purchase.fault("close", effect, 1).await;
            assert_eq!(purchase.cancel().await.expect(200).text("status"), "closed");

            purchase.takes_steps(&payment_no, &["pending", "closing", "closed"]).await;
            assert_eq!(fault.hits().await, 1, "{method} {effect}");
            purchase.control(&payment_no, "pay", json!({})).await.expect(409);
        }
    })
    .await;
}

#[tokio::test]
async fn a_payment_just_before_the_close_stands_and_the_cancel_is_refused() {
    with_each_provider(async |stack, method| {
        let purchase = Purchase::new(stack).await;
        let payment_no = purchase.open(method).await;
        purchase.fault("close", "pay_first", 1).await;

        purchase.cancel().await.expect(409);
        purchase.ends_granted().await;
        assert_eq!(purchase.steps(&payment_no).await, ["pending", "closing", "succeeded"]);
        stack.assert_clean_audit(&[&purchase.user]).await;
    })
    .await;
}

#[tokio::test]
async fn a_payment_just_after_the_close_is_refunded_even_with_its_notification_lost() {
    with_each_provider(async |stack, method| {
        let purchase = Purchase::new(stack).await;
        let payment_no = purchase.open(method).await;
        purchase.cancel().await.expect(200);
        purchase.takes_steps(&payment_no, &LATE_AND_REFUNDED[..3]).await;
        let late = json!({"late": true, "notifications": 0});
        purchase.control(&payment_no, "pay", late).await.expect(200);

        purchase.takes_steps(&payment_no, &LATE_AND_REFUNDED).await;
        assert_eq!(purchase.refunds_at_provider(&payment_no).await, ["990 succeeded"]);
        purchase.ends("closed", FREE_EXPORTS).await;
        stack.assert_clean_audit(&[&purchase.user]).await;
    })
    .await;
}

#[tokio::test]
async fn expiry_closes_the_attempt_and_a_payment_after_it_is_refunded() {
    with_each_provider(async |stack, method| {
        let purchase = Purchase::new(stack).await;
        let payment_no = purchase.open(method).await;
        let expire = sqlx::query("UPDATE orders SET expires_at = now() WHERE order_no = $1");
        expire.bind(&purchase.order_no).execute(&stack.db("order").await).await.unwrap();
        purchase.ends("closed", FREE_EXPORTS).await;
        purchase.takes_steps(&payment_no, &LATE_AND_REFUNDED[..3]).await;

        purchase.control(&payment_no, "pay", json!({})).await.expect(409);
        purchase.control(&payment_no, "pay", json!({"late": true})).await.expect(200);
        purchase.takes_steps(&payment_no, &LATE_AND_REFUNDED).await;
        assert_eq!(purchase.refunds_at_provider(&payment_no).await, ["990 succeeded"]);
        purchase.ends("closed", FREE_EXPORTS).await;
        stack.assert_clean_audit(&[&purchase.user]).await;
    })
    .await;
}

#[tokio::test]
async fn paying_with_one_provider_closes_the_attempt_with_the_other() {
    let purchase = Purchase::new(Stack::shared().await).await;
    let (wechat, stripe) = (purchase.open("wechat").await, purchase.open("stripe").await);
    purchase.control(&wechat, "pay", json!({})).await.expect(200);

    purchase.takes_steps(&stripe, &["pending", "closing", "closed"]).await;
    purchase.control(&stripe, "pay", json!({})).await.expect(409);
}

#[tokio::test]
async fn paid_with_both_providers_at_once_one_payment_is_kept_and_one_refunded() {
    let stack = Stack::shared().await;
    let purchase = Purchase::new(stack).await;
    let numbers = [purchase.open("wechat").await, purchase.open("stripe").await];
    for paid in
        at_once(2, |index| purchase.control(&numbers[index], "pay", json!({"late": true}))).await
    {
        paid.expect(200);
    }

    let refunded = "SELECT payment_no FROM payment_refunds WHERE payment_no = ANY ($1) AND status = 'succeeded'";
    let refunded: String = eventually("a refund", async || {
        sqlx::query_scalar(refunded)
            .bind(&numbers[..])
            .fetch_optional(&purchase.payments)
            .await
            .unwrap()
    })
    .await;
    let kept = numbers.iter().find(|number| **number != refunded).unwrap();
    purchase.ends_granted().await;
    assert_eq!(purchase.transaction_ids().await.len(), 2);
    assert_eq!(purchase.refunds_at_provider(&refunded).await, ["990 succeeded"]);
    assert_eq!(purchase.steps(kept).await.last().unwrap(), "succeeded");
    stack.assert_clean_audit(&[&purchase.user]).await;
}

#[tokio::test]
async fn a_hosted_page_takes_the_payment_and_leads_back_to_the_order() {
    let stack = Stack::shared().await;
    for method in ["wechat_h5", "stripe"] {
        let purchase = Purchase::new(stack).await;
        let url = purchase.ask_to_pay(method).await.expect(201).text("checkout_url");
        let page = Client::new(url.clone()).get("").await.expect(200);
        let html = String::from_utf8(page.bytes).unwrap();
        assert!(html.contains("CNY 9.90") && html.contains("<form"), "{html}");

        let browser =
            reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        let submitted = browser.build().unwrap().post(url).send().await.unwrap();
        let back = submitted.headers()["location"].to_str().unwrap();
        assert!(back.starts_with(&stack.url()) && back.contains(&purchase.order_no), "{back}");
        purchase.ends_granted().await;
    }
}

#[tokio::test]
async fn a_half_set_provider_stops_the_start_and_names_what_is_missing() {
    let setup = Stack::private().without_sandbox().env("VITAE_STRIPE_SECRET_KEY", "sk_test_secret");
    let said = setup.env("VITAE_STRIPE_BASE_URL", "http://127.0.0.1:1").refusal().await;
    assert!(said.contains("it also needs VITAE_STRIPE_WEBHOOK_SECRET"), "{said}");
    assert!(!said.contains("sk_test_secret"));
}
