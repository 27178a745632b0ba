//! Refund and refund query.

use axum::{
    Extension, Json,
    body::Bytes,
    extract::{Path, State},
    http::StatusCode,
    response::IntoResponse,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Refusal, fault, find, parse, require, timestamp};
use crate::{
    Sandbox,
    books::{self, Payment},
    faults::{Call, Effect},
    refunds::{self, NewRefund, Refund},
};

#[derive(Deserialize)]
struct Request {
    transaction_id: Option<String>,
    out_trade_no: Option<String>,
    out_refund_no: String,
    reason: Option<String>,
    notify_url: Option<String>,
    amount: Amount,
}

#[derive(Deserialize)]
struct Amount {
    refund: i64,
    total: i64,
    currency: String,
}

pub(super) async fn create(
    State(sandbox): State<Sandbox>,
    body: Bytes,
) -> Result<impl IntoResponse, Refusal> {
    let request: Request = parse(&body)?;
    let number = &request.out_refund_no;
    let spelled = number.chars().all(|c| c.is_ascii_alphanumeric() || "_-|*@".contains(c));
    require(
        spelled && (1..=64).contains(&number.len()),
        "out_refund_no is 1 to 64 of 0-9A-Za-z_-|*@.",
    )?;
    require(request.reason.is_none_or(|reason| reason.len() <= 80), "reason is too long.")?;
    require(request.amount.currency == "CNY", "amount.currency is CNY.")?;

    let key = request.transaction_id.or(request.out_trade_no).unwrap_or_default();
    let payment = find(&sandbox, &key).await?;
    let invalid = |message| Refusal::bad_request("INVALID_REQUEST", message);
    if payment.paid_at.is_none() || request.amount.total != payment.amount {
        return Err(invalid("The order is not paid, or amount.total is not its amount."));
    }
    let fault = fault(&sandbox, Call::Refund, &payment).await?;
    let new = NewRefund {
        refund_no: Some(request.out_refund_no),
        dispute: false,
        amount: Some(request.amount.refund),
        will_fail: fault.is(Effect::RefundFails),
        notify: request.notify_url.is_some() && !fault.is(Effect::LoseNotification),
        request: parse(&body)?,
    };
    let refund = refunds::accept(&sandbox, &payment, new).await?;
    let refund = refund.ok_or_else(|| invalid("The amount is more than is left to refund."))?;
    if refund.payment_id != payment.id || refund.amount != request.amount.refund {
        return Err(invalid("out_refund_no was used for another order or amount."));
    }
    Ok((Extension(fault), Json(describe(&payment, &refund))))
}

pub(super) async fn query(
    State(sandbox): State<Sandbox>,
    Path(number): Path<String>,
) -> Result<impl IntoResponse, Refusal> {
    let refund = refunds::find(&sandbox.db, &number).await?;
    let refund =
        refund.filter(|refund| refund.refund_no.as_ref() == Some(&number)).ok_or_else(|| {
            Refusal::new(StatusCode::NOT_FOUND, "RESOURCE_NOT_EXISTS", "No such refund.")
        })?;
    let payment = books::get(&sandbox.db, &refund.payment_id).await?;
    let fault = fault(&sandbox, Call::RefundQuery, &payment).await?;
    Ok((Extension(fault), Json(describe(&payment, &refund))))
}

pub(super) fn status(status: &str) -> &'static str {
    match status {
        "succeeded" => "SUCCESS",
        "failed" => "CLOSED",
        _ => "PROCESSING",
    }
}

fn describe(payment: &Payment, refund: &Refund) -> Value {
    let mut answer = shared_fields(payment, refund);
    answer["status"] = json!(status(&refund.status));
    answer["channel"] = json!("ORIGINAL");
    answer["create_time"] = json!(timestamp(refund.created_at));
    answer["amount"]["currency"] = json!("CNY");
    answer
}

/// What both an answer and a notification say of a refund.
pub(super) fn shared_fields(payment: &Payment, refund: &Refund) -> Value {
    let mut fields = json!({
        "refund_id": refund.id, "out_refund_no": refund.refund_no,
        "transaction_id": payment.transaction_id, "out_trade_no": payment.payment_no,
        "user_received_account": "支付用户零钱",
        "amount": {
            "total": payment.amount, "payer_total": payment.amount,
            "refund": refund.amount, "payer_refund": refund.amount,
        },
    });
    if refund.status == "succeeded" {
        fields["success_time"] = json!(timestamp(refund.created_at));
    }
    fields
}
