//! The payment service's internal calls and events, which no public route shows exactly. It runs
//! here with the sandbox alone, and with no relay, so what it publishes stays in its outbox.

use std::{sync::Arc, time::Duration};

use chrono::{TimeDelta, Utc};
use clap::Parser;
use contracts::payment::*;
use contracts::{Currency, Money, OrderNo, PaymentNo, Peers, Platform, Service, UserId};
use messaging::{inbox::Inbox, outbox::Outbox};
use serde_json::{Value, json};
use sqlx::PgPool;
use url::Url;
use uuid::Uuid;

use crate::harness::{Client, at_once, eventually};
use crate::purchase::Fault;

const METHODS: [PaymentMethod; 2] = [PaymentMethod::Wechat, PaymentMethod::Stripe];

struct Rig {
    peers: Peers,
    site: Client,
    db: PgPool,
    _running: (testkit::TestRedis, tempfile::TempDir),
}

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    payment: vitae_payment::Settings,
}

impl Rig {
    async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url: Url = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
        let (redis, keys) = (testkit::redis().await, tempfile::tempdir().unwrap());
        let link =
            web::Link::http("payment", 1, vec![url.clone()], 0.into(), Duration::from_secs(60))
                .unwrap();
        let peers = Peers::new([(Service::Payment, link)].into(), Duration::from_secs(60));
        let platform = |service: Service, db: &PgPool| {
            let redis =
                cache::Redis::new(cache::Servers::single(redis.url().parse().unwrap())).unwrap();
            Platform {
                caches: cache::Caches::new(redis.clone()),
                service,
                db: db.clone(),
                locks: locks::Locks::redis(redis.clone(), Duration::from_secs(15)),
                redis,
                peers: peers.clone(),
                outbox: Outbox::new(db.clone()),
                inbox: Inbox::new(db.clone(), service.subscriptions(), Duration::from_secs(1)),
                jobs: web::Jobs::default(),
                public_url: url.clone(),
                sells: true,
                rate_limits: false,
            }
        };

        let (db, books) = (testkit::database().await, testkit::database().await);
        for (migrators, db) in
            [(vitae_payment::migrators(), &db), (vitae_sandbox::migrators(), &books)]
        {
            for migrator in migrators {
                migrator.run(db).await.unwrap();
            }
        }
        let credentials = vitae_sandbox::Credentials::load_or_create(keys.path(), &url).unwrap();
        let payment = vitae_payment::start(platform(Service::Payment, &db), settings(&credentials));
        let sandbox = vitae_sandbox::start(platform(Service::Sandbox, &books), credentials);
        let router = payment.await.unwrap().merge(sandbox.await.unwrap());
        tokio::spawn(axum::serve(listener, router).into_future());
        Self {
            peers,
            site: Client::new(url.origin().ascii_serialization()),
            db,
            _running: (redis, keys),
        }
    }

    fn order(method: PaymentMethod) -> OpenPayment {
        OpenPayment {
            order_no: Uuid::new_v4().to_string().into(),
            user_id: UserId(1),
            method,
            amount: Money { amount: 2900, currency: Currency::Cny },
            description: "会员, `一个月`\n".repeat(20),
            expires_at: Utc::now() + TimeDelta::minutes(35),
            client_ip: [127, 0, 0, 1].into(),
            return_url: "http://127.0.0.1/".parse().unwrap(),
        }
    }

    async fn paid(&self, method: PaymentMethod) -> (OrderNo, PaymentNo) {
        let order = Self::order(method);
        let payment_no = self.peers.call(&order).await.unwrap().payment_no;
        self.control(&payment_no, "pay", json!({})).await;
        self.follow_up_ends(&payment_no).await;
        (order.order_no, payment_no)
    }

    async fn control(&self, payment_no: &PaymentNo, action: &str, options: Value) {
        let answer =
            self.site.post(&format!("/sandbox/payments/{payment_no}/{action}")).json(options).await;
        assert!(answer.status < 300, "{answer:?}");
    }

    async fn follow_up_ends(&self, payment_no: &PaymentNo) {
        self.reaches(payment_no, "check_at IS NULL").await;
    }

    async fn reaches(&self, payment_no: &PaymentNo, condition: &str) {
        let query =
            Arc::<str>::from(format!("SELECT FROM payments WHERE payment_no = $1 AND {condition}"));
        eventually(condition, async || {
            let row = sqlx::query(sqlx::AssertSqlSafe(query.clone())).bind(payment_no);
            row.fetch_optional(&self.db).await.unwrap()
        })
        .await;
    }

    async fn refund(&self, payment_no: &PaymentNo, request_id: Uuid) -> Refund {
        let request = RefundPayment {
            request_id,
            payment_no: payment_no.clone(),
            reason: "不需要了".repeat(20),
        };
        self.peers.call(&request).await.unwrap()
    }

    async fn refund_ends(&self, payment_no: &PaymentNo, request_id: Uuid) -> Refund {
        let ended = async || {
            Some(self.refund(payment_no, request_id).await)
                .filter(|it| it.status != RefundStatus::Pending)
        };
        eventually("the refund to end", ended).await
    }

    /// The total and `by_provider` of each `PaymentRefunded`.
    async fn announced(&self, order_no: &OrderNo) -> Vec<(i64, bool)> {
        let events =
            "SELECT (payload->'amount'->'amount')::bigint, (payload->'by_provider')::boolean
                      FROM outbox WHERE key = $1 AND kind = 'PaymentRefunded' ORDER BY seq";
        sqlx::query_as(events).bind(order_no).fetch_all(&self.db).await.unwrap()
    }
}

fn settings(credentials: &vitae_sandbox::Credentials) -> vitae_payment::Settings {
    let vitae_sandbox::Credentials { base_url, wechat, stripe, .. } = credentials;
    let flags = [
        format!("--wechat-base-url={base_url}"),
        format!("--wechat-mchid={}", wechat.mchid),
        format!("--wechat-appid={}", wechat.appid),
        format!("--wechat-api-v3-key={}", wechat.api_v3_key),
        format!("--wechat-merchant-serial={}", wechat.merchant_serial),
        format!("--wechat-merchant-private-key={}", wechat.merchant_private_key),
        format!("--wechat-public-key-id={}", wechat.public_key_id),
        format!("--wechat-public-key={}", wechat.platform_public_key),
        "--wechat-h5".to_owned(),
        format!("--stripe-base-url={base_url}"),
        format!("--stripe-secret-key={}", stripe.secret_key),
        format!("--stripe-webhook-secret={}", stripe.webhook_secret),
    ];
    Flags::parse_from(["vitae".to_owned()].into_iter().chain(flags)).payment
}

#[tokio::test]
async fn fifty_notifications_publish_one_event_and_ten_refund_requests_one_more() {
    let rig = Rig::start().await;
    for method in METHODS {
        let order = Rig::order(method);
        let payment_no = rig.peers.call(&order).await.unwrap().payment_no;
        let early = RefundPayment {
            request_id: Uuid::nil(),
            payment_no: payment_no.clone(),
            reason: String::new(),
        };
        assert!(!rig.peers.call(&early).await.unwrap_err().is_unknown());
        rig.control(&payment_no, "pay", json!({"notifications": 50})).await;

        let refunds = at_once(10, |_| rig.refund_ends(&payment_no, Uuid::new_v4())).await;
        assert!(refunds.iter().all(|it| it.refund_no == refunds[0].refund_no));
        assert_eq!(rig.announced(&order.order_no).await, [(2900, false)]);
        let kinds = sqlx::query_scalar("SELECT kind FROM outbox WHERE key = $1 ORDER BY seq");
        let kinds: Vec<String> = kinds.bind(&order.order_no).fetch_all(&rig.db).await.unwrap();
        assert_eq!(kinds, ["PaymentSucceeded", "PaymentRefunded"]);
    }
}

#[tokio::test]
async fn only_a_new_request_restarts_a_failed_refund_and_under_a_new_number() {
    let rig = Rig::start().await;
    for method in METHODS {
        let (order_no, payment_no) = rig.paid(method).await;
        Fault::set(&rig.site, order_no.as_str(), "refund", "refund_fails", 1).await;
        let (first, second) = (Uuid::new_v4(), Uuid::new_v4());

        let failed = rig.refund_ends(&payment_no, first).await;
        assert_eq!(failed.status, RefundStatus::Failed);
        assert_eq!(rig.refund(&payment_no, first).await.status, RefundStatus::Failed);
        let restarted = rig.refund_ends(&payment_no, second).await;
        assert_eq!(restarted.status, RefundStatus::Succeeded);
        assert_ne!(restarted.refund_no, failed.refund_no);
        assert_eq!(rig.announced(&order_no).await, [(2900, false)]);
    }
}

#[tokio::test]
async fn a_missed_partial_refund_is_found_by_a_check_and_the_rest_never_counts_as_failed() {
    let rig = Rig::start().await;
    for method in METHODS {
        let (order_no, payment_no) = rig.paid(method).await;
        rig.control(&payment_no, "refund", json!({"amount": 900, "notify": false})).await;
        rig.peers.call(&CheckPayments { order_no: order_no.clone() }).await.unwrap();
        rig.reaches(&payment_no, "refunded = 900").await;

        Fault::set(&rig.site, order_no.as_str(), "refund", "refund_fails", 1).await;
        let first = Uuid::new_v4();
        rig.refund(&payment_no, first).await;
        rig.reaches(
            &payment_no,
            "payment_no IN (SELECT payment_no FROM payment_refunds WHERE trouble <> '')",
        )
        .await;
        assert_eq!(rig.refund(&payment_no, first).await.status, RefundStatus::Pending);

        assert_eq!(
            rig.refund_ends(&payment_no, Uuid::new_v4()).await.status,
            RefundStatus::Succeeded
        );
        assert_eq!(rig.announced(&order_no).await, [(900, true), (2900, false)]);
    }
}

#[tokio::test]
async fn a_won_dispute_stays_won_when_its_first_event_comes_again() {
    let rig = Rig::start().await;
    let (order_no, payment_no) = rig.paid(PaymentMethod::Stripe).await;
    rig.control(&payment_no, "dispute", json!({})).await;
    rig.reaches(&payment_no, "refunded = 2900").await;
    rig.control(&payment_no, "reinstate", json!({})).await;
    rig.reaches(&payment_no, "refunded = 0").await;

    let opened = eventually("the dispute's event", async || {
        let payment = rig.site.get(&format!("/sandbox/payments/{payment_no}")).await;
        Some(payment.json["notifications"][1].clone()).filter(|it| it["acknowledged"] == true)
    })
    .await;
    let again =
        rig.site.post("/api/v1/payment-callbacks/stripe").body(opened["body"].as_str().unwrap());
    again
        .header("Stripe-Signature", opened["headers"]["Stripe-Signature"].as_str().unwrap())
        .await
        .expect(200);
    assert_eq!(rig.announced(&order_no).await, [(2900, true)]);
}

#[tokio::test]
async fn an_attempt_whose_reply_never_came_closes_itself_at_its_expiry() {
    let rig = Rig::start().await;
    for method in METHODS {
        let order = Rig::order(method);
        Fault::set(&rig.site, order.order_no.as_str(), "prepay", "lose_reply", 1).await;
        assert!(rig.peers.call(&order).await.unwrap_err().is_unknown());
        let expire =
            "UPDATE payments SET expires_at = now() WHERE order_no = $1 RETURNING payment_no";
        let payment_no =
            sqlx::query_scalar(expire).bind(&order.order_no).fetch_one(&rig.db).await.unwrap();

        rig.reaches(&payment_no, "status = 'closed'").await;
        assert_eq!(
            rig.site.get(&format!("/sandbox/payments/{payment_no}")).await.text("status"),
            "closed"
        );
    }
}

#[tokio::test]
async fn a_lapsed_link_is_renewed_for_the_same_attempt() {
    let rig = Rig::start().await;
    let order = Rig::order(PaymentMethod::Wechat);
    let first = rig.peers.call(&order).await.unwrap();
    sqlx::query("UPDATE payments SET pay_url_until = now()").execute(&rig.db).await.unwrap();

    let second =
        rig.peers.call(&OpenPayment { description: "Renamed".into(), ..order }).await.unwrap();
    assert_eq!(second.payment_no, first.payment_no);
    assert_ne!(second.code_url.unwrap(), first.code_url.unwrap());
}

#[tokio::test]
async fn a_statement_lists_the_days_payments_and_refunds_as_the_provider_has_them() {
    let rig = Rig::start().await;
    // More than one page of Stripe's.
    for (provider, method, count) in
        [(Provider::Wechat, METHODS[0], 2), (Provider::Stripe, METHODS[1], 101)]
    {
        let (_, refunded) = rig.paid(method).await;
        let refund = rig.refund_ends(&refunded, Uuid::new_v4()).await;
        let mut expected = vec![refunded];
        for _ in 1..count {
            expected.push(rig.peers.call(&Rig::order(method)).await.unwrap().payment_no);
            rig.control(expected.last().unwrap(), "pay", json!({"notifications": 0})).await;
        }
        rig.peers.call(&Rig::order(method)).await.unwrap();

        // Midnight may fall within the test, and Beijing may already have tomorrow.
        let (mut payments, mut reversals) = (Vec::new(), Vec::new());
        for date in (Utc::now().date_naive() - TimeDelta::days(1)).iter_days().take(3) {
            if let Some(day) = rig.peers.call(&ListSettlements { provider, date }).await.unwrap() {
                payments.extend(day.payments);
                reversals.extend(day.reversals);
            }
        }
        payments.sort_by_key(|it| it.payment_no.clone());
        let listed: Vec<_> = payments.iter().map(|it| it.payment_no.clone().unwrap()).collect();
        assert_eq!(listed, expected);
        assert!(payments.iter().all(|it| (it.amount, &*it.currency) == (2900, "CNY")));
        let reversals: Vec<_> =
            reversals.into_iter().map(|it| (it.transaction_id, it.refund_no, it.amount)).collect();
        assert_eq!(reversals, [(payments[0].transaction_id.clone(), Some(refund.refund_no), 2900)]);
    }
}

#[tokio::test]
async fn an_h5_link_is_renewed_at_the_same_address_and_opened_afresh_at_another() {
    let rig = Rig::start().await;
    let mut order = Rig::order(PaymentMethod::WechatH5);
    let mut numbers = Vec::new();
    for host in [1, 1, 2] {
        order.client_ip = [192, 0, 2, host].into();
        let opened = rig.peers.call(&order).await.unwrap();
        assert!(opened.checkout_url.is_some());
        numbers.push(opened.payment_no);
        sqlx::query("UPDATE payments SET pay_url_until = now()").execute(&rig.db).await.unwrap();
    }
    assert!(numbers[0] == numbers[1] && numbers[1] != numbers[2], "{numbers:?}");
}
