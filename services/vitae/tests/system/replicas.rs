//! Two of each service: restarts, rebalancing, and what every instance must see.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::copies::create_cook;
use crate::harness::{Load, Shape, Stack, at_once, eventually, processes};
use crate::offers;

async fn two_of_each() -> Stack {
    Stack::private().shape(Shape::Cluster).without_kms().flag("--replicas", "2").start().await
}

#[tokio::test]
async fn a_rolling_restart_fails_no_request() {
    let stack = two_of_each().await;
    let load = Load::start(&stack).await;
    for suffix in ["", "-2"] {
        let names = contracts::Service::ALL.iter().filter(|service| service.name() != "sandbox");
        let names: Vec<_> = names.map(|service| format!("{service}{suffix}")).collect();
        let old: Vec<_> = names.iter().map(|name| stack.pid(name)).collect();
        processes::signal(&old, Signal::SIGTERM);
        for (name, old) in names.iter().zip(old) {
            eventually("a new process", async || (stack.pid(name) != old).then_some(())).await;
            stack.wait_until_serving(name).await;
        }
        load.go_on().await;
    }
    for customer in load.stop().await.iter().step_by(5) {
        customer.come_back().await;
    }
    stack.assert_clean_audit(&[]).await;
}

#[tokio::test]
async fn instances_share_events_changes_and_links_and_one_takes_over_from_a_frozen_one() {
    let stack = two_of_each().await;
    let (operator, buyer) = (stack.operator().await, stack.register().await);

    // Each order instance has cached the list before the price changes.
    offers::save(&operator, "trio", 100, None).await.expect(204);
    for name in ["order", "order-2"] {
        eventually("it to have the list", async || {
            at_once(4, |_| buyer.get("/products")).await;
            (stack.metric(name, r#"vitae_cache_reads_total{cache="products",from="memory"}"#).await
                > 0.0)
                .then_some(())
        })
        .await;
    }
    offers::save(&operator, "trio", 200, None).await.expect(204);
    tokio::time::sleep(offers::PRICE_BOUND).await;
    let price = |list: &Value| {
        list["items"].as_array().unwrap().iter().find(|it| it["sku"] == "trio").unwrap()["price"]
            .clone()
    };
    for answer in at_once(40, |_| buyer.get("/products")).await {
        assert_eq!(price(&answer.json)["amount"], 200);
    }

    // Misses keep both filters caught up, so each would trust its "no".
    let resume = create_cook(&buyer).await;
    for round in 0..3 {
        at_once(8, |n| stack.api().get(&format!("/shared/unknown-{round}-{n}"))).await;
        let token =
            buyer.post(&format!("{resume}/shares")).json(json!({})).await.expect(201).text("token");
        for answer in at_once(8, |_| stack.api().get(&format!("/shared/{token}"))).await {
            answer.expect(200);
        }
    }
    let laid_out = r#"vitae_cache_reads_total{cache="renders",from="source"}"#;
    assert_eq!(
        stack.metric("resume", laid_out).await + stack.metric("resume-2", laid_out).await,
        1.0
    );

    let purge = || operator.post("/admin/caches/purge").json(json!({"reason": "a test"}));
    assert_eq!(operator.get("/admin/caches").await.json["items"].as_array().unwrap().len(), 4);
    purge().await.expect(204);
    stack.pause("resume-2");
    purge().await.problem(503, "not-all-purged");
    stack.resume("resume-2");

    // Twelve orders fall in both instances' partitions, all but surely.
    let mut exports = 5;
    for frozen in ["entitlement", "entitlement-2"] {
        stack.pause(frozen);
        at_once(12, |_| buyer.buy("exports-10")).await;
        exports += 120;
        buyer.wait_for_exports(exports).await;
        stack.resume(frozen);
    }
    stack.assert_clean_audit(&[]).await;
}
