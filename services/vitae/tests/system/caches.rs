//! What the caches spare the databases, and the product on each kind of Redis and on none.

use std::time::Duration;

use serde_json::json;
use testkit::RedisGroup;

use crate::copies::create_cook;
use crate::exports::{export, resume_of};
use crate::harness::{Stack, User, at_once, eventually, tally};
use crate::offers;

const CATALOGUE_LOADS: &str = r#"vitae_cache_reads_total{cache="products",from="source"}"#;

/// Counts in PostgreSQL itself each query that reads the table, from now on.
async fn count_reads(stack: &Stack, service: &str, table: &str) {
    let statements = format!(
        "CREATE SEQUENCE reads; SELECT nextval('reads');
         ALTER TABLE {table} RENAME TO counted;
         CREATE VIEW {table} AS SELECT * FROM counted WHERE (SELECT nextval('reads')) > 0"
    );
    stack.sql(service, &statements).await;
}

async fn reads(stack: &Stack, service: &str) -> i64 {
    stack.count(service, "SELECT last_value - 1 FROM reads").await
}

#[tokio::test]
async fn a_rush_on_the_catalogue_and_on_unknown_links_hardly_reaches_the_databases() {
    let stack = Stack::private().start().await;
    let (api, operator) = (stack.api(), stack.operator().await);
    assert_eq!(stack.metric("order", CATALOGUE_LOADS).await, 1.0, "it is warmed up at the start");
    let link = operator
        .post(&format!("{}/shares", create_cook(&operator).await))
        .json(json!({}))
        .await
        .text("token");

    count_reads(&stack, "order", "product_prices").await;
    operator.post("/admin/caches/purge").json(json!({"reason": "a test"})).await.expect(204);
    for _ in 0..2 {
        assert_eq!(tally(&at_once(500, |_| api.get("/products")).await), [(200, 500)]);
    }
    assert_eq!(reads(&stack, "order").await, 1);

    count_reads(&stack, "resume", "resume_shares").await;
    let began = std::time::Instant::now();
    for batch in 0..100 {
        assert_eq!(
            tally(&at_once(100, |n| api.get(&format!("/shared/{batch}-{n}"))).await),
            [(404, 100)]
        );
    }
    let (queries, catch_ups) =
        (reads(&stack, "resume").await, began.elapsed().div_duration_f32(cache::Known::LAG));
    println!("10,000 unknown links: {queries} queries in {:?}", began.elapsed());
    assert!((1..=2 + catch_ups as i64).contains(&queries) && queries < 500, "{queries}");

    for _ in 0..30 {
        assert_eq!(tally(&at_once(10, |_| api.get(&format!("/shared/{link}"))).await), [(200, 10)]);
    }
    // The gateway passes on ten reads of the catalogue a second at most, and those are sampled.
    eventually("the catalogue and the link's render to be the hot keys", async || {
        api.get("/products").await.expect(200);
        api.get(&format!("/shared/{link}")).await.expect(200);
        let instances = operator.get("/admin/caches").await.expect(200).json;
        let keys = instances["items"].as_array()?.iter().filter_map(|it| it["keys"].as_array());
        let hot = keys.flatten().filter(|key| key["hot"] == true).map(|key| &key["cache"]);
        (hot.collect::<Vec<_>>() == ["products", "renders"]).then_some(())
    })
    .await;
}

async fn sign_in_buy_and_export(user: &User) {
    user.sign_in().await.get("/products").await.expect(200);
    let before = user.get("/entitlements").await.json["exports_left"].as_u64().unwrap();
    user.buy("exports-10").await;
    let path = resume_of(user, "Ada").await;
    assert!(export(user, &path, "pdf").await.expect(200).bytes.starts_with(b"%PDF"));
    user.wait_for_exports(before + 9).await;
    let token =
        user.post(&format!("{path}/shares")).json(json!({})).await.expect(201).text("token");
    user.get(&format!("/shared/{token}")).await.expect(200);
}

#[tokio::test]
async fn with_redis_frozen_or_dead_people_sign_in_buy_and_export_and_a_new_price_shows() {
    let redis = testkit::redis().await;
    let stack = Stack::private().env("VITAE_REDIS_URL", redis.url()).start().await;
    let (user, operator) = (stack.register().await, stack.operator().await);
    offers::save(&operator, "trio", 100, None).await.expect(204);
    redis.pause().await;
    sign_in_buy_and_export(&user).await;
    redis.stop().await;
    sign_in_buy_and_export(&user).await;
    offers::save(&operator, "trio", 200, None).await.expect(204);
    offers::wait_for_listing(&user, "trio", "/price/amount", 200).await;
    assert!(
        stack.metric("order", r#"vitae_cache_failed_deletes_total{cache="products"}"#).await > 0.0
    );

    // It comes back with the old list, and the delete that it missed is made.
    redis.restart().await;
    tokio::time::sleep(offers::PRICE_BOUND + Duration::from_secs(2)).await;
    offers::wait_for_listing(&user, "trio", "/price/amount", 200).await;
}

/// Vitae works without Redis too, so this also looks for what it should have put there.
async fn uses_redis(stack: &Stack, group: &RedisGroup, operator: &User, sku: &str) {
    let count = async |pattern| group.keys(pattern).await.concat().len();
    let tokens = count("*token*").await;
    eventually("a token to reach Redis", async || {
        operator.order_token().await;
        (count("*token*").await > tokens).then_some(())
    })
    .await;
    let renders = count("cache:renders:*").await;
    eventually("a render to reach Redis", async || {
        sign_in_buy_and_export(&stack.register().await).await;
        (count("cache:renders:*").await > renders).then_some(())
    })
    .await;
    offers::save(operator, sku, 100, Some(1)).await.expect(204);
    operator.order(sku).await;
    assert_eq!(
        stack
            .count("order", &format!("SELECT count(*) FROM lock_fences WHERE name = 'offer:{sku}'"))
            .await,
        1
    );
}

#[tokio::test]
async fn it_runs_on_a_redis_cluster() {
    let group = RedisGroup::cluster().await;
    let dead = RedisGroup::url(servers::free_port().unwrap());
    let nodes = format!("127.0.0.1:{}, 127.0.0.1:{}", group.entries[0], group.entries[1]);
    let settings = [
        ("VITAE_REDIS_URL", &*dead),
        ("VITAE_REDIS_OTHER_NODES", &nodes),
        ("VITAE_REDIS_CLUSTER", "true"),
    ];
    let stack = Stack::private().envs(settings).start().await;
    let operator = stack.operator().await;
    uses_redis(&stack, &group, &operator, "first").await;
    at_once(40, |_| operator.order_token()).await;
    assert!(group.keys("*").await.iter().all(|keys| !keys.is_empty()));
    assert!(!stack.log().contains("CROSSSLOT"));
}

#[tokio::test]
async fn it_runs_under_a_sentinel_through_a_failover() {
    let mut group = RedisGroup::sentinel().await;
    let stack = (Stack::private().env("VITAE_REDIS_URL", RedisGroup::url(group.entries[0])))
        .env("VITAE_REDIS_SENTINEL_MASTER", RedisGroup::MASTER)
        .env("VITAE_REDIS_SENTINEL_PASSWORD", RedisGroup::SENTINEL_PASSWORD)
        .start()
        .await;
    let operator = stack.operator().await;
    uses_redis(&stack, &group, &operator, "first").await;
    group.fail_over().await;
    uses_redis(&stack, &group, &operator, "second").await;
}
