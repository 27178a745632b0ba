//! Webhook events. The account has one endpoint: Vitae's.

use aws_lc_rs::hmac;
use chrono::Utc;
use serde_json::{Value, json};

use super::objects;
use crate::{
    Sandbox,
    books::Payment,
    notifications::{Headers, Notice},
    random,
    refunds::Refund,
};

pub fn session_event(sandbox: &Sandbox, payment: &Payment, kind: &str) -> Notice {
    event(sandbox, kind, objects::session(sandbox, payment))
}

pub fn refund_event(sandbox: &Sandbox, paid: &Payment, refund: &Refund) -> Notice {
    let kind = match (refund.dispute, refund.status == "failed") {
        (true, false) => "charge.dispute.created",
        (true, true) => "charge.dispute.closed",
        (false, false) => "refund.updated",
        (false, true) => "refund.failed",
    };
    event(sandbox, kind, objects::refund(paid, refund))
}

fn event(sandbox: &Sandbox, kind: &str, object: Value) -> Notice {
    let body = json!({
        "id": format!("evt_{}", random::letters(24)), "object": "event", "type": kind,
        "api_version": "2026-12-16.endive", "created": Utc::now().timestamp(), "livemode": false,
        "data": {"object": object},
    });
    Notice { url: sandbox.public("/api/v1/payment-callbacks/stripe"), body }
}

pub fn sign_event(sandbox: &Sandbox, body: &str) -> Headers {
    let key =
        hmac::Key::new(hmac::HMAC_SHA256, sandbox.credentials.stripe.webhook_secret.as_bytes());
    let now = Utc::now().timestamp();
    let signature = hex::encode(hmac::sign(&key, format!("{now}.{body}").as_bytes()));
    vec![("Stripe-Signature", format!("t={now},v1={signature}"))]
}
