//! One token, one order, whatever happens to Redis.

use nix::sys::signal::Signal;
use redis::AsyncCommands;
use serde_json::json;

use crate::harness::{Answer, Stack, User, at_once, eventually, tally};

async fn order(user: &User, token: &str) -> Answer {
    user.post("/orders").key(token).json(json!({"sku": "pro-month"})).await
}

async fn storm(user: &User, token: &str) -> Vec<Answer> {
    at_once(50, |_| order(user, token)).await
}

async fn assert_one_order(user: &User, answers: &[Answer]) {
    assert_eq!(tally(answers), [(201, answers.len())]);
    assert!(answers.iter().all(|answer| answer.bytes == answers[0].bytes));
    assert_eq!(
        answers
            .iter()
            .filter(|answer| answer.header("idempotent-replayed") != Some("true"))
            .count(),
        1
    );
    assert_eq!(user.get("/orders").await.json["items"].as_array().unwrap().len(), 1);
}

fn redis_key(token: &str) -> String {
    format!("order-token:{}", uuid::Uuid::parse_str(&token[..32]).unwrap())
}

#[tokio::test]
async fn fifty_orders_with_one_token_give_one_order() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let token = user.order_token().await;
    let mut answers = storm(&user, &token).await;
    assert_eq!(stack.redis().await.get::<_, String>(redis_key(&token)).await.unwrap(), "claimed");

    let order_no = answers[0].text("order_no");
    assert_eq!(order_no[order_no.len() - 3..], user.id[user.id.len() - 3..], "the buyer's gene");
    user.cancel(&order_no).await.expect(200);
    answers.push(order(&user, &format!("\"{token}\"")).await);
    assert_one_order(&user, &answers).await;
    user.post("/orders")
        .key(&token)
        .json(json!({"sku": "pro-year"}))
        .await
        .problem(422, "idempotency-key-reused");
}

#[tokio::test]
async fn one_token_gives_one_order_with_redis_flushed_frozen_or_killed() {
    let stack = Stack::private().start().await;
    let flush = async || redis::cmd("FLUSHALL").exec_async(&mut stack.redis().await).await.unwrap();
    let user = stack.register().await;
    let token = user.order_token().await;
    let (mut answers, ()) = tokio::join!(storm(&user, &token), flush());
    flush().await;
    answers.extend(storm(&user, &token).await);
    assert_one_order(&user, &answers).await;

    let user = stack.register().await;
    let token = user.order_token().await;
    flush().await;
    assert_one_order(&user, &storm(&user, &token).await).await;

    let user = stack.register().await;
    stack.pause("redis");
    assert_one_order(&user, &storm(&user, &user.order_token().await).await).await;
    user.get("/products").await.expect(200);
    stack.kill("redis").await;
    let user = stack.register().await;
    assert_one_order(&user, &storm(&user, &user.order_token().await).await).await;
}

#[tokio::test]
async fn with_redis_refusing_connections_a_whole_purchase_works() {
    let redis = testkit::redis().await;
    let mut stack = Stack::private().env("VITAE_REDIS_URL", redis.url()).start().await;
    let user = stack.register().await;
    let token = user.order_token().await;
    redis.stop().await;
    assert_one_order(&user, &storm(&user, &token).await).await;

    stack.end(Signal::SIGTERM).await;
    stack.restart().await;
    let order_no = user.buy("exports-10").await;
    user.refund(&order_no).await.expect(202);
    user.wait_for_status(&order_no, "refunded").await;
}

#[tokio::test]
async fn a_token_whose_claimant_died_still_gives_its_order() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let token = user.order_token().await;
    stack.redis().await.set_ex::<_, _, ()>(redis_key(&token), "claimed", 300).await.unwrap();
    assert_one_order(&user, &storm(&user, &token).await).await;
}

#[tokio::test]
async fn a_token_must_be_the_callers_own_and_a_refusal_does_not_use_it_up() {
    let stack = Stack::shared().await;
    let (user, other) = (stack.register().await, stack.register().await);
    let token = user.order_token().await;
    user.post("/orders")
        .json(json!({"sku": "pro-month"}))
        .await
        .problem(400, "idempotency-key-required");
    order(&user, "invented").await.problem(400, "invalid-order-token");
    order(&user, &token.replacen('.', ".9", 1)).await.problem(400, "invalid-order-token");
    order(&other, &token).await.problem(400, "invalid-order-token");
    user.post("/orders")
        .key(&token)
        .json(json!({"sku": "gold"}))
        .await
        .problem(422, "unknown-product");
    let in_yen = json!({"sku": "pro-month", "currency": "jpy"});
    user.post("/orders").key(&token).json(in_yen).await.problem(422, "currency-not-accepted");

    let order_no = order(&user, &token).await.expect(201).text("order_no");
    other.get(&format!("/orders/{order_no}")).await.problem(404, "not-found");
    other.cancel(&order_no).await.problem(404, "not-found");
    other.pay_from_wallet(&order_no).await.problem(404, "not-found");
    other.refund(&order_no).await.problem(404, "not-found");
}

#[tokio::test]
async fn an_expired_token_repeats_its_order_but_makes_none() {
    let stack = Stack::private().env("VITAE_ORDER_TOKEN_LIFETIME", "5s").start().await;
    let user = stack.register().await;
    let used = user.order_token().await;
    let first = order(&user, &used).await;
    let unused = user.order_token().await;
    let is_gone = async || {
        (!stack.redis().await.exists::<_, bool>(redis_key(&unused)).await.unwrap()).then_some(())
    };
    eventually("the token to expire", is_gone).await;
    order(&user, &unused).await.problem(400, "invalid-order-token");
    assert_one_order(&user, &[first, order(&user, &used).await]).await;
}

#[tokio::test]
async fn orders_are_listed_newest_first_a_page_at_a_time() {
    let user = Stack::shared().await.register().await;
    let placed = [
        user.order("pro-month").await,
        user.order("pro-year").await,
        user.order("exports-10").await,
    ];
    let first = user.get("/orders?limit=2").await;
    let rest = user.get(&format!("/orders?limit=2&cursor={}", first.text("next_cursor"))).await;
    let listed = [&rest.json["items"][0], &first.json["items"][1], &first.json["items"][0]];
    assert_eq!(listed.map(|order| order["order_no"].as_str().unwrap()), placed);
    assert!(rest.json["next_cursor"].is_null());
}
