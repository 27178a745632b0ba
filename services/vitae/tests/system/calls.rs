//! What one request costs the services behind it when they fail or are slow.

use serde_json::json;

use crate::exports::{export, resume_of};
use crate::harness::{Shape, Stack, Tripwire, at_once, fresh_key, fresh_phone, tally};

#[tokio::test]
async fn one_request_causes_three_calls_to_a_service_that_fails() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    user.top_up().await;
    let order_no = user.order("exports-10").await;
    let broken = stack
        .tripwire("wallet.wallet_holds", &format!("NEW.user_id = {}", user.id), Tripwire::FAIL)
        .await;
    user.pay_from_wallet(&order_no).await.expect(503);
    assert_eq!(broken.hits().await, 3);
    broken.remove().await;
    user.pay_from_wallet(&order_no).await.expect(201);
}

/// The gateway may repeat an export, and the resume service its reservation: but not both.
#[tokio::test]
async fn one_request_causes_three_calls_to_a_frozen_service_and_its_queue_is_bounded() {
    let setup = Stack::private().shape(Shape::Cluster).without_kms();
    let stack = setup
        .envs([
            ("VITAE_CALL_TIMEOUT", "2s"),
            ("VITAE_MAX_IN_FLIGHT", "4"),
            ("VITAE_REQUEST_TIMEOUT", "10s"),
        ])
        .start()
        .await;
    let user = stack.register().await;
    let path = resume_of(&user, "Ada").await;
    stack.pause("entitlement");
    export(&user, &path, "docx").await.expect(503);
    let unanswered = r#"vitae_calls_total{to="entitlement",outcome="unanswered"}"#;
    assert_eq!(stack.metric("resume", unanswered).await, 3.0);

    let rush = at_once(20, |_| user.get("/entitlements"));
    let meanwhile = async {
        let all_shed = async || {
            (stack.metric("gateway", "vitae_shed_requests_total").await == 16.0).then_some(())
        };
        testkit::eventually("all but four to be turned away", all_shed).await;
        user.order("exports-10").await;
        stack.resume("entitlement");
    };
    let (answers, ()) = tokio::join!(rush, meanwhile);
    assert_eq!(tally(&answers), [(200, 4), (503, 16)]);
    assert!(
        answers.iter().all(|answer| answer.status == 200 || answer.header("retry-after").is_some())
    );
}

#[tokio::test]
async fn a_crowded_checkout_turns_newcomers_away_and_lets_the_others_finish() {
    let stack = Stack::private().env("VITAE_MAX_CHECKOUTS", "1").start().await;
    let user = stack.register().await;
    let (order_no, early_token) = (user.order("exports-10").await, user.order_token().await);
    let hold = json!({"target": order_no, "call": "prepay", "effect": "hold_reply"});
    let hold = stack.site().post("/sandbox/faults").json(hold).await.expect(201);
    let hold = format!("/sandbox/faults/{}", hold.text("id"));
    let meanwhile = async {
        let is_held = async || (stack.site().get(&hold).await.json["hits"] == 1).then_some(());
        testkit::eventually("the provider to hold its reply", is_held).await;
        user.post("/order-tokens").await.problem(503, "overloaded");
        user.post("/orders").key(&early_token).json(json!({"sku": "exports-10"})).await.expect(201);
        stack.site().delete(&hold).await.expect(204);
    };
    tokio::join!(user.open_payment(&order_no), meanwhile);
    user.order_token().await;
}

#[tokio::test]
async fn a_double_click_on_send_code_is_turned_away_at_the_gateway() {
    let stack = Stack::private().env("VITAE_RATE_LIMITS", "on").start().await;
    let form = json!({"phone": fresh_phone(), "purpose": "register"});
    let mut answers =
        at_once(2, |_| stack.api().post("/auth/sms-codes").key(fresh_key()).json(form.clone()))
            .await;
    answers.sort_by_key(|answer| answer.status);
    answers.pop().unwrap().problem(429, "repeated-request");
    answers.remove(0).expect(202);
}
