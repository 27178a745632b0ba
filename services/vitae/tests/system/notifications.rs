//! What the providers' notifications can and cannot do. Some tests play the provider themselves.

use aes_gcm::aead::{Aead, Payload};
use aes_gcm::{Aes256Gcm, KeyInit};
use aws_lc_rs::{hmac, rand::SystemRandom, rsa::KeyPair, signature::RSA_PKCS1_SHA256};
use base64::{Engine, prelude::BASE64_STANDARD};
use chrono::Utc;
use serde_json::{Value, json};

use crate::harness::{Answer, Client, Stack, at_once};
use crate::purchase::{FREE_EXPORTS, PRICE, PROVIDERS, Purchase};

#[tokio::test]
async fn fifty_copies_at_once_grant_once_and_each_is_acknowledged() {
    let stack = Stack::shared().await;
    for method in PROVIDERS {
        let purchase = Purchase::new(stack).await;
        let payment_no = purchase.open(method).await;
        // Only the notifications can tell of this payment.
        let blind = purchase.fault("query", "fail", 1000).await;
        let paid = purchase.control(&payment_no, "pay", json!({"notifications": 50})).await;

        assert_eq!(paid.json["acknowledged"], 50, "{method}: {paid:?}");
        purchase.ends_granted().await;
        assert_eq!(purchase.transaction_ids().await, [paid.text("transaction_id")]);
        assert_eq!(purchase.steps(&payment_no).await, ["pending", "succeeded"]);
        purchase.control(&payment_no, "pay", json!({})).await.expect(409);
        blind.end().await;
        stack.assert_clean_audit(&[&purchase.user]).await;
    }
}

#[tokio::test]
async fn a_bad_notification_grants_nothing_and_the_true_one_afterwards_does() {
    // What is kept apart would be a finding in the shared stack's audit.
    let stack = Stack::private().start().await;
    bad_wechat_notifications(&stack).await;
    bad_stripe_events(&stack).await;
}

async fn bad_wechat_notifications(stack: &Stack) {
    let purchase = Purchase::new(stack).await;
    let payment_no = purchase.open("wechat").await;
    let keys = stack.wechat();
    // A coupon lowers what the buyer paid, but not the total.
    let truth = json!({
        "mchid": keys["mchid"], "appid": keys["appid"], "out_trade_no": payment_no,
        "transaction_id": "4200001", "trade_state": "SUCCESS",
        "amount": {"total": PRICE, "payer_total": 1, "currency": "CNY"},
    });
    let notify = async |keys: &Value, transaction: &Value, age_secs| {
        notify_wechat(&stack.api(), keys, transaction, age_secs).await
    };

    let forgeries = [
        with(&keys, "/platform_private_key", keys["merchant_private_key"].clone()),
        with(&keys, "/public_key_id", json!("PUB_KEY_ID_0")),
        with(&keys, "/api_v3_key", json!("x".repeat(32))),
    ];
    for forged in &forgeries {
        assert_eq!(notify(forged, &truth, 0).await.expect(400).json["code"], "FAIL");
    }
    for age_secs in [400, -400] {
        notify(&keys, &truth, age_secs).await.expect(400);
    }
    stack.api().post("/payment-callbacks/wechat").json(truth.clone()).await.expect(400);
    assert_eq!(kept_apart(&purchase, "wechat").await, [""; 0]);

    for (field, value) in [
        ("/mchid", json!("1900000000")),
        ("/appid", json!("wx0000000000000000")),
        ("/amount/total", json!(PRICE - 1)),
        ("/amount/currency", json!("USD")),
        ("/out_trade_no", json!("1234567")),
    ] {
        notify(&keys, &with(&truth, field, value), 0).await.expect(400);
    }
    let reasons = ["wrong merchant", "wrong amount", "wrong currency", "unknown payment"];
    assert_eq!(kept_apart(&purchase, "wechat").await, reasons);
    assert_eq!(purchase.steps(&payment_no).await, ["pending"]);
    purchase.ends("pending", FREE_EXPORTS).await;

    for answer in at_once(50, |_| notify(&keys, &truth, 0)).await {
        answer.expect(204);
    }
    purchase.ends_granted().await;
    assert_eq!(purchase.transaction_ids().await, ["4200001"]);

    let other = Purchase::new(stack).await;
    let other_no = other.open("wechat").await;
    notify(&keys, &with(&truth, "/out_trade_no", json!(other_no)), 0).await.expect(400);
    notify(&keys, &with(&truth, "/transaction_id", json!("4200002")), 0).await.expect(400);
    let reused = ["transaction of another payment", "payment already settled"];
    assert_eq!(kept_apart(&purchase, "wechat").await[4..], reused);
    assert_eq!(other.steps(&other_no).await, ["pending"]);
}

async fn bad_stripe_events(stack: &Stack) {
    let purchase = Purchase::new(stack).await;
    let payment_no = purchase.open("stripe").await;
    let account = std::fs::read(stack.data_dir().join("sandbox/stripe.json")).unwrap();
    let account: Value = serde_json::from_slice(&account).unwrap();
    let secret = account["webhook_secret"].as_str().unwrap();
    let truth = json!({
        "id": "cs_1", "livemode": false, "status": "complete", "payment_status": "paid",
        "payment_intent": "pi_1", "amount_total": PRICE, "currency": "cny",
        "metadata": {"vitae_payment_no": payment_no},
    });
    let notify = async |secret, session: &Value, age_secs| {
        notify_stripe(&stack.api(), secret, session, age_secs).await
    };

    notify("whsec_guess", &truth, 0).await.expect(400);
    notify(secret, &truth, 400).await.expect(400);
    notify(secret, &with(&truth, "/livemode", json!(true)), 0).await.expect(400);
    notify(secret, &with(&truth, "/amount_total", json!(PRICE + 1)), 0).await.expect(400);
    // These two are in order, and no business of Vitae's yet.
    notify(secret, &with(&truth, "/payment_status", json!("unpaid")), 0).await.expect(200);
    notify(secret, &with(&truth, "/metadata", json!({})), 0).await.expect(200);
    assert_eq!(kept_apart(&purchase, "stripe").await, ["wrong merchant", "wrong amount"]);
    assert_eq!(purchase.steps(&payment_no).await, ["pending"]);

    notify(secret, &truth, 0).await.expect(200);
    purchase.ends_granted().await;
    assert_eq!(purchase.transaction_ids().await, ["pi_1"]);
}

fn with(original: &Value, pointer: &str, value: Value) -> Value {
    let mut changed = original.clone();
    *changed.pointer_mut(pointer).unwrap() = value;
    changed
}

async fn kept_apart(purchase: &Purchase, provider: &str) -> Vec<String> {
    let reasons =
        "SELECT reason FROM mismatched_settlements WHERE provider = $1 ORDER BY recorded_at";
    sqlx::query_scalar(reasons).bind(provider).fetch_all(&purchase.payments).await.unwrap()
}

pub fn rsa_sign(private_key: &Value, message: &str) -> String {
    let key = pem::parse(private_key.as_str().unwrap()).unwrap();
    let key = KeyPair::from_pkcs8(key.contents()).unwrap();
    let mut signature = vec![0; key.public_modulus_len()];
    key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), message.as_bytes(), &mut signature).unwrap();
    BASE64_STANDARD.encode(signature)
}

async fn notify_wechat(api: &Client, keys: &Value, transaction: &Value, age_secs: i64) -> Answer {
    let cipher =
        Aes256Gcm::new_from_slice(keys["api_v3_key"].as_str().unwrap().as_bytes()).unwrap();
    let plaintext = transaction.to_string();
    let payload = Payload { msg: plaintext.as_bytes(), aad: b"transaction" };
    let ciphertext = cipher.encrypt(b"twelve bytes".into(), payload).unwrap();
    let body = json!({
        "event_type": "TRANSACTION.SUCCESS",
        "resource": {
            "algorithm": "AEAD_AES_256_GCM", "nonce": "twelve bytes",
            "associated_data": "transaction", "ciphertext": BASE64_STANDARD.encode(ciphertext),
        },
    });
    let timestamp = Utc::now().timestamp() - age_secs;
    let signature =
        rsa_sign(&keys["platform_private_key"], &format!("{timestamp}\nonce\n{body}\n"));
    api.post("/payment-callbacks/wechat")
        .header("Wechatpay-Timestamp", timestamp.to_string())
        .header("Wechatpay-Nonce", "once")
        .header("Wechatpay-Serial", keys["public_key_id"].as_str().unwrap())
        .header("Wechatpay-Signature", signature)
        .json(body)
        .await
}

async fn notify_stripe(api: &Client, secret: &str, session: &Value, age_secs: i64) -> Answer {
    let body = json!({"type": "checkout.session.completed", "data": {"object": session}});
    let timestamp = Utc::now().timestamp() - age_secs;
    let key = hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes());
    let tag = hmac::sign(&key, format!("{timestamp}.{body}").as_bytes());
    let signature: String = tag.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    let request = api.post("/payment-callbacks/stripe").json(body);
    request.header("Stripe-Signature", format!("t={timestamp},v1={signature}")).await
}
