//! Creating and reading a refund.

use axum::{
    Extension, Form, Json,
    extract::{Path, State},
    response::IntoResponse,
};
use serde_json::json;

use super::{Parameters, Refusal, fault, find, integer, objects, text};
use crate::{
    Sandbox,
    faults::{Call, Effect},
    refunds::{self, NewRefund},
};

pub(super) async fn create(
    State(sandbox): State<Sandbox>,
    Form(form): Form<Parameters>,
) -> Result<impl IntoResponse, Refusal> {
    let intent = text(&form, "payment_intent")?;
    let amount = integer(&form, "amount")?;
    let payment = find(&sandbox, intent).await?;
    if payment.transaction_id.as_deref() != Some(intent) {
        return Err(Refusal::missing());
    }
    let fault = fault(&sandbox, Call::Refund, &payment).await?;
    let earlier = refunds::of_payment(&sandbox.db, &payment.id).await?;
    if earlier.iter().any(|refund| refund.dispute && refund.status != "failed") {
        return Err(Refusal::invalid(Some("charge_disputed"), "The charge is disputed."));
    }
    let new = NewRefund {
        amount,
        will_fail: fault.is(Effect::RefundFails),
        notify: !fault.is(Effect::LoseNotification),
        request: json!(form),
        ..NewRefund::default()
    };
    match (refunds::accept(&sandbox, &payment, new).await?, amount) {
        (Some(refund), _) => Ok((Extension(fault), Json(objects::refund(&payment, &refund)))),
        (None, Some(_)) => {
            Err(Refusal::parameter("amount", "must be within what is left to refund"))
        }
        (None, None) => {
            Err(Refusal::invalid(Some("charge_already_refunded"), "Nothing is left to refund."))
        }
    }
}

pub(super) async fn retrieve(
    State(sandbox): State<Sandbox>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse, Refusal> {
    let refund = refunds::find(&sandbox.db, &id).await?.ok_or_else(Refusal::missing)?;
    let payment = find(&sandbox, &refund.payment_id).await?;
    let fault = fault(&sandbox, Call::RefundQuery, &payment).await?;
    Ok((Extension(fault), Json(objects::refund(&payment, &refund))))
}
