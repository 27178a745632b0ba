//! The books, in the shapes of Stripe's objects.

use serde_json::{Value, json};

use crate::{Sandbox, books::Payment, refunds::Refund};

pub fn session(sandbox: &Sandbox, payment: &Payment) -> Value {
    let (status, payment_status) = match payment.paid_at {
        Some(_) => ("complete", "paid"),
        None if payment.is_payable() => ("open", "unpaid"),
        None => ("expired", "unpaid"),
    };
    let request = &payment.request;
    json!({
        "id": payment.id, "object": "checkout.session", "mode": "payment", "livemode": false,
        "status": status, "payment_status": payment_status, "payment_intent": payment.transaction_id,
        "amount_subtotal": payment.amount, "amount_total": payment.amount,
        "currency": payment.currency.to_lowercase(),
        "client_reference_id": request["client_reference_id"], "metadata": nested(request, "metadata"),
        "success_url": request["success_url"], "cancel_url": request["cancel_url"],
        "created": payment.created_at.timestamp(), "expires_at": payment.expires_at.timestamp(),
        "url": payment.is_payable().then(|| sandbox.pay_page(payment)),
    })
}

/// A charge has its payment intent's metadata, never its session's.
pub fn charge(paid: &Payment) -> Value {
    json!({
        "id": charge_id(paid), "object": "charge", "livemode": false,
        "status": "succeeded", "paid": true, "captured": true, "payment_intent": paid.transaction_id,
        "amount": paid.amount, "amount_captured": paid.amount, "currency": paid.currency.to_lowercase(),
        "metadata": nested(&paid.request, "payment_intent_data[metadata]"),
        "created": paid.paid_at.map(|time| time.timestamp()),
    })
}

/// A refund or a dispute.
pub fn refund(paid: &Payment, refund: &Refund) -> Value {
    let (object, status) = match (refund.dispute, refund.status.as_str()) {
        (true, "failed") => ("dispute", "won"),
        (true, _) => ("dispute", "needs_response"),
        (false, status) => ("refund", status),
    };
    json!({
        "id": refund.id, "object": object, "status": status,
        "charge": charge_id(paid), "payment_intent": paid.transaction_id,
        "amount": refund.amount, "currency": paid.currency.to_lowercase(),
        "metadata": nested(&refund.request, "metadata"), "created": refund.created_at.timestamp(),
    })
}

fn charge_id(paid: &Payment) -> Option<String> {
    paid.transaction_id.as_ref().map(|intent| intent.replacen("pi_", "ch_", 1))
}

/// Gathers the form's `prefix[key]` fields into an object.
fn nested(form: &Value, prefix: &str) -> Value {
    let fields = form.as_object().into_iter().flatten().filter_map(|(name, value)| {
        let key = name.strip_prefix(prefix)?.strip_prefix('[')?.strip_suffix(']')?;
        Some((key, value.clone()))
    });
    fields.collect()
}
