//! Checkout sessions with one line item and an inline price.

use axum::{
    Extension, Form, Json,
    extract::{Path, State},
    response::IntoResponse,
};
use chrono::{DateTime, Utc};
use serde_json::json;
use url::Url;

use super::{Parameters, Refusal, fault, find, integer, objects, session_event, text};
use crate::{
    Sandbox,
    books::{self, Payment, STRIPE},
    buyer,
    faults::{Call, Effect},
    notifications, random,
};

const QUANTITY: &str = "line_items[0][quantity]";
const CURRENCY: &str = "line_items[0][price_data][currency]";
const UNIT_AMOUNT: &str = "line_items[0][price_data][unit_amount]";
const NAME: &str = "line_items[0][price_data][product_data][name]";
const DAY_SECS: i64 = 24 * 3600;

pub(super) async fn create(
    State(sandbox): State<Sandbox>,
    Form(form): Form<Parameters>,
) -> Result<impl IntoResponse, Refusal> {
    let payment = validate(&form)?;
    let fault = fault(&sandbox, Call::Prepay, &payment).await?;
    books::open(&sandbox.db, &payment).await?;
    Ok((Extension(fault), Json(objects::session(&sandbox, &payment))))
}

fn validate(form: &Parameters) -> Result<Payment, Refusal> {
    let require =
        |holds, name, rule| if holds { Ok(()) } else { Err(Refusal::parameter(name, rule)) };
    let now = Utc::now();
    let expires_at = integer(form, "expires_at")?.unwrap_or(now.timestamp() + DAY_SECS);
    let lifetime = expires_at.saturating_sub(now.timestamp());
    let quantity = integer(form, QUANTITY)?.unwrap_or_default();
    let amount = integer(form, UNIT_AMOUNT)?.unwrap_or_default().saturating_mul(quantity);
    let currency = text(form, CURRENCY)?;
    let one_item = !form.keys().any(|key| key.starts_with("line_items[1]"));

    require(text(form, "mode")? == "payment", "mode", "must be payment in the sandbox")?;
    require(one_item, "line_items", "must have one item in the sandbox")?;
    require(Url::parse(text(form, "success_url")?).is_ok(), "success_url", "must be a URL")?;
    require(
        (1800..=DAY_SECS).contains(&lifetime),
        "expires_at",
        "must be 30 minutes to 24 hours ahead",
    )?;
    require(quantity >= 1, QUANTITY, "must be at least 1")?;
    require((50..=99_999_999).contains(&amount), UNIT_AMOUNT, "must total 50 to 99999999")?;
    require(currency.len() == 3, CURRENCY, "must be a three-letter code")?;

    let id = format!("cs_test_{}", random::letters(48));
    Ok(Payment {
        channel: STRIPE.to_owned(),
        payment_no: form.get("client_reference_id").unwrap_or(&id).clone(),
        order_no: form.get("metadata[order_no]").cloned(),
        id,
        amount,
        currency: currency.to_uppercase(),
        description: text(form, NAME)?.to_owned(),
        request: json!(form),
        created_at: now,
        expires_at: DateTime::from_timestamp(expires_at, 0).unwrap_or(now),
        closed_at: None,
        paid_at: None,
        transaction_id: None,
    })
}

pub(super) async fn retrieve(
    State(sandbox): State<Sandbox>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse, Refusal> {
    let payment = find(&sandbox, &id).await?;
    let fault = fault(&sandbox, Call::Query, &payment).await?;
    Ok((Extension(fault), Json(objects::session(&sandbox, &payment))))
}

pub(super) async fn expire(
    State(sandbox): State<Sandbox>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse, Refusal> {
    let payment = find(&sandbox, &id).await?;
    let fault = fault(&sandbox, Call::Close, &payment).await?;
    if fault.is(Effect::PayFirst) {
        buyer::pay(&sandbox, &payment, buyer::Telling::Copies(0), true).await?;
    }
    let mut tx = sandbox.db.begin().await?;
    let expired = books::close(&mut *tx, &payment.id).await?.filter(|_| payment.is_payable());
    let expired =
        expired.ok_or_else(|| Refusal::invalid(None, "Only an open session can be expired."))?;
    let event = session_event(&sandbox, &expired, "checkout.session.expired");
    notifications::queue(&mut tx, &expired, event).await?;
    tx.commit().await?;
    Ok((Extension(fault), Json(objects::session(&sandbox, &expired))))
}
