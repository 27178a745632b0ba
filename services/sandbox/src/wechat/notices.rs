//! The bodies of payment and refund notifications.

use chrono::Utc;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{payments, refunds, timestamp};
use crate::{Sandbox, books::Payment, notifications::Notice, refunds::Refund};

pub fn payment_notice(sandbox: &Sandbox, paid: &Payment) -> anyhow::Result<Notice> {
    let transaction = payments::transaction(sandbox, paid, "SUCCESS");
    let resource = sandbox.wechat_keys.seal("transaction", &transaction)?;
    Ok(notice(&paid.request["notify_url"], "TRANSACTION.SUCCESS", resource))
}

pub fn refund_notice(sandbox: &Sandbox, paid: &Payment, refund: &Refund) -> anyhow::Result<Notice> {
    let status = refunds::status(&refund.status);
    let mut fields = refunds::shared_fields(paid, refund);
    fields["mchid"] = json!(sandbox.credentials.wechat.mchid);
    fields["refund_status"] = json!(status);
    let resource = sandbox.wechat_keys.seal("refund", &fields)?;
    // A refund made in the merchant's console has no address of its own.
    let url = refund.request.get("notify_url").unwrap_or(&paid.request["notify_url"]);
    Ok(notice(url, &format!("REFUND.{status}"), resource))
}

fn notice(url: &Value, event_type: &str, resource: Value) -> Notice {
    let body = json!({
        "id": Uuid::new_v4(), "create_time": timestamp(Utc::now()), "event_type": event_type,
        "summary": event_type, "resource_type": "encrypt-resource", "resource": resource,
    });
    Notice { url: url.as_str().unwrap_or_default().to_owned(), body }
}
