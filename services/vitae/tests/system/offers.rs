//! Limited offers, and changes to the catalogue.

use redis::AsyncCommands;
use serde_json::json;

use crate::harness::{Answer, Stack, User, at_once, eventually, tally};

/// How long an instance may show an old price, as docs/reliability.md states.
pub const PRICE_BOUND: std::time::Duration = std::time::Duration::from_secs(5);

pub async fn save(operator: &User, sku: &str, fen: i64, stock: Option<i32>) -> Answer {
    let product = json!({
        "kind": "exports", "grants": {"days": 0, "exports": 3}, "prices": [{"amount": fen, "currency": "CNY"}],
        "on_sale": true, "stock": stock, "reason": "launch week",
    });
    operator.put(&format!("/admin/products/{sku}")).json(product).await
}

/// Tries again when told to, as a client should.
async fn order(buyer: &User, sku: &str) -> Answer {
    let token = buyer.order_token().await;
    let place = async || {
        Some(buyer.post("/orders").key(&token).json(json!({"sku": sku})).await)
            .filter(|it| it.status != 503)
    };
    eventually("a final answer", place).await
}

pub async fn wait_for_listing(user: &User, sku: &str, field: &str, wanted: i64) {
    eventually(&format!("{sku} to show {wanted}"), async || {
        let products = user.get("/products").await.json["items"].as_array().cloned()?;
        (products.iter().find(|product| product["sku"] == sku)?.pointer(field)? == wanted)
            .then_some(())
    })
    .await;
}

#[tokio::test]
async fn two_hundred_buyers_for_ten_offers_get_exactly_ten_also_with_redis_down() {
    let redis = testkit::redis().await;
    let setup =
        Stack::private().env("VITAE_ARGON2_MEMORY_KIB", "64").env("VITAE_REDIS_URL", redis.url());
    let (stack, mut buyers) = (setup.start().await, Vec::new());
    for _ in 0..10 {
        buyers.extend(at_once(20, |_| stack.register()).await);
    }
    let operator = stack.operator().await;
    for (sku, fences) in [("with-redis", 1), ("without-redis", 0)] {
        save(&operator, sku, 100, Some(10)).await.expect(204);
        let answers = at_once(200, |n| order(&buyers[n], sku)).await;
        assert_eq!(tally(&answers), [(201, 10), (409, 190)]);
        for (buyer, won) in buyers.iter().zip(&answers).filter(|(_, answer)| answer.status == 201) {
            buyer.pay(&buyer.open_payment(&won.text("order_no")).await).await;
        }
        stack
            .count_reaches(
                "order",
                &format!("SELECT count(*) FROM orders WHERE sku = '{sku}' AND status = 'paid'"),
                10,
            )
            .await;
        let locked =
            format!("SELECT count(*) FROM lock_fences WHERE name = 'offer:{sku}' AND token >= 10");
        assert_eq!(stack.count("order", &locked).await, fences);
        stack.assert_clean_audit(&[]).await;
        if fences == 1 {
            redis.stop().await;
        }
    }
}

#[tokio::test]
async fn a_setting_moves_the_locks_to_each_other_store() {
    let zookeeper = testkit::zookeeper().await;
    let redis = [testkit::redis().await, testkit::redis().await, testkit::redis().await];
    let redlock = redis.each_ref().map(|server| server.url()).join(", ");
    let stores = [
        ("redlock", redlock),
        ("ZooKeeper", zookeeper.address.to_string()),
        ("postgres", String::new()),
    ];
    for (store, servers) in stores {
        let setup = Stack::private().env("VITAE_LOCKS", store).env("VITAE_LOCK_SERVERS", servers);
        let stack = setup.env("VITAE_ARGON2_MEMORY_KIB", "64").start().await;
        // This would keep every buyer out of a lock in the site's own Redis.
        stack
            .redis()
            .await
            .hset::<_, _, _, ()>("lock:offer:few", "owner", "another")
            .await
            .unwrap();
        let buyers = at_once(8, |_| stack.register()).await;
        save(&stack.operator().await, "few", 100, Some(3)).await.expect(204);
        assert_eq!(tally(&at_once(8, |n| order(&buyers[n], "few")).await), [(201, 3), (409, 5)]);
        assert_eq!(
            stack.count("order", "SELECT count(*) FROM lock_fences WHERE token >= 3").await,
            1,
            "{store}"
        );
    }
}

#[tokio::test]
async fn an_offer_is_one_a_person_and_unpaid_stock_returns() {
    let stack = Stack::shared().await;
    let (operator, first, second) =
        (stack.operator().await, stack.register().await, stack.register().await);
    save(&operator, "pair", 100, Some(2)).await.expect(204);
    let mut answers = at_once(10, |_| order(&first, "pair")).await;
    assert_eq!(tally(&answers), [(201, 1), (409, 9)]);
    answers.retain(|answer| answer.status == 201);
    order(&first, "pair").await.problem(409, "offer-already-taken");
    let expiring = order(&second, "pair").await.expect(201).text("order_no");
    order(&operator, "pair").await.problem(409, "sold-out");
    save(&operator, "pair", 100, Some(1)).await.problem(409, "invalid-product");
    wait_for_listing(&first, "pair", "/stock_left", 0).await;

    first.cancel(&answers[0].text("order_no")).await.expect(200);
    let expire =
        sqlx::query("UPDATE orders SET expires_at = now() WHERE order_no = $1").bind(&expiring);
    expire.execute(&stack.db("order").await).await.unwrap();
    wait_for_listing(&first, "pair", "/stock_left", 2).await;
    order(&first, "pair").await.expect(201);
    stack.assert_clean_audit(&[&first, &second]).await;
}

#[tokio::test]
async fn the_list_comes_from_the_cache_and_a_charge_never_does() {
    let stack = Stack::private().start().await;
    let operator = stack.operator().await;
    save(&operator, "trio", 100, None).await.expect(204);
    wait_for_listing(&operator, "trio", "/price/amount", 100).await;
    save(&operator, "trio", 200, None).await.expect(204);
    wait_for_listing(&operator, "trio", "/price/amount", 200).await;
    save(&operator, "trio", 0, None).await.problem(422, "invalid-product");

    let stale = json!([{"sku": "trio", "kind": "exports", "grants": {"days": 0, "exports": 3}, "stock_left": null,
                        "price": {"amount": 1, "currency": "CNY"}, "prices": []}]);
    eventually("the list that Redis holds to be shown", async || {
        redis::cmd("SET")
            .arg("cache:products:all")
            .arg(format!("W={stale}"))
            .exec_async(&mut stack.redis().await)
            .await
            .unwrap();
        (operator.get("/products").await.json["items"] == stale).then_some(())
    })
    .await;
    assert_eq!(order(&operator, "trio").await.json["total"]["amount"], 200);
}
