//! Prepay, query and close.

use std::net::IpAddr;

use axum::{
    Extension, Json,
    body::Bytes,
    extract::{Path, Query, State},
    http::StatusCode,
    response::IntoResponse,
};
use chrono::{DateTime, TimeDelta, Utc};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{Refusal, fault, find, parse, require, timestamp};
use crate::{
    Sandbox,
    books::{self, H5, NATIVE, Payment},
    buyer,
    faults::{Call, Effect, Fault},
    random, refunds,
};

#[derive(Deserialize)]
struct Prepay {
    appid: String,
    mchid: String,
    description: String,
    out_trade_no: String,
    time_expire: Option<String>,
    attach: Option<String>,
    notify_url: Url,
    amount: Amount,
    scene_info: Option<Scene>,
}

#[derive(Deserialize)]
struct Amount {
    total: i32,
    currency: Option<String>,
}

#[derive(Deserialize)]
struct Scene {
    #[serde(rename = "payer_client_ip")]
    _payer_client_ip: IpAddr,
    #[serde(default)]
    h5_info: Value,
}

#[derive(Deserialize)]
pub(super) struct Merchant {
    #[serde(default)]
    mchid: String,
}

pub(super) async fn prepay_native(
    State(sandbox): State<Sandbox>,
    body: Bytes,
) -> Result<impl IntoResponse, Refusal> {
    let (fault, _) = prepay(&sandbox, NATIVE, &body).await?;
    let code_url = format!("weixin://wxpay/bizpayurl?pr={}", random::letters(9));
    Ok((Extension(fault), Json(json!({"code_url": code_url}))))
}

pub(super) async fn prepay_h5(
    State(sandbox): State<Sandbox>,
    body: Bytes,
) -> Result<impl IntoResponse, Refusal> {
    let (fault, payment) = prepay(&sandbox, H5, &body).await?;
    Ok((Extension(fault), Json(json!({"h5_url": sandbox.pay_page(&payment)}))))
}

async fn prepay(
    sandbox: &Sandbox,
    channel: &str,
    body: &[u8],
) -> Result<(Fault, Payment), Refusal> {
    let asked = validate(sandbox, channel, body)?;
    let fault = fault(sandbox, Call::Prepay, &asked).await?;
    if books::open(&sandbox.db, &asked).await? && asked.is_payable() {
        return Ok((fault, asked));
    }
    let booked = find(sandbox, &asked.payment_no).await?;
    if booked.paid_at.is_some() {
        return Err(Refusal::bad_request("ORDERPAID", "The order is already paid."));
    }
    if !booked.is_payable() {
        return Err(Refusal::bad_request("ORDER_CLOSED", "The order is closed or expired."));
    }
    if booked.request != asked.request || booked.channel != channel {
        let message = "The number was used with other parameters.";
        return Err(Refusal::new(StatusCode::FORBIDDEN, "OUT_TRADE_NO_USED", message));
    }
    Ok((fault, booked))
}

fn validate(sandbox: &Sandbox, channel: &str, body: &[u8]) -> Result<Payment, Refusal> {
    let (request, prepay): (Value, Prepay) = (parse(body)?, parse(body)?);
    check_merchant(sandbox, &prepay.mchid)?;
    if prepay.appid != sandbox.credentials.wechat.appid {
        return Err(Refusal::bad_request(
            "APPID_MCHID_NOT_MATCH",
            "The appid is not this merchant's.",
        ));
    }
    let number = &prepay.out_trade_no;
    let spelled = number.chars().all(|c| c.is_ascii_alphanumeric() || "_-*|".contains(c));
    let scene_type = prepay.scene_info.as_ref().and_then(|scene| scene.h5_info["type"].as_str());
    require(
        request.as_object().is_some_and(|all| !all.values().any(Value::is_null)),
        "No field may be null.",
    )?;
    require(
        spelled && (6..=32).contains(&number.len()),
        "out_trade_no is 6 to 32 of 0-9A-Za-z_-*|.",
    )?;
    require(
        (1..=127).contains(&prepay.description.chars().count()),
        "description is 1 to 127 characters.",
    )?;
    require(
        prepay.attach.as_ref().is_none_or(|attach| attach.len() <= 128),
        "attach is too long.",
    )?;
    require(prepay.notify_url.query().is_none(), "notify_url may have no query string.")?;
    require(prepay.amount.total >= 1, "amount.total is at least 1.")?;
    require(prepay.amount.currency.is_none_or(|code| code == "CNY"), "amount.currency is CNY.")?;
    require(channel != H5 || scene_type.is_some(), "H5 needs scene_info.h5_info.type.")?;

    let now = Utc::now();
    let expires_at = match &prepay.time_expire {
        None => now + TimeDelta::days(7),
        Some(text) => DateTime::parse_from_str(text, "%Y-%m-%dT%H:%M:%S%:z")
            .map_err(|_| {
                Refusal::bad_request(
                    "PARAM_ERROR",
                    "time_expire is like 2015-05-20T13:29:35+08:00.",
                )
            })?
            .to_utc(),
    };
    Ok(Payment {
        id: format!("wx{}", random::hex(32)),
        channel: channel.to_owned(),
        payment_no: prepay.out_trade_no,
        order_no: prepay.attach,
        amount: prepay.amount.total.into(),
        currency: "CNY".to_owned(),
        description: prepay.description,
        request,
        created_at: now,
        expires_at: expires_at.max(now + TimeDelta::minutes(1)),
        closed_at: None,
        paid_at: None,
        transaction_id: None,
    })
}

fn check_merchant(sandbox: &Sandbox, mchid: &str) -> Result<(), Refusal> {
    require(mchid == sandbox.credentials.wechat.mchid, "mchid is not that of the signer.")
}

pub(super) async fn query(
    State(sandbox): State<Sandbox>,
    Path(key): Path<String>,
    Query(merchant): Query<Merchant>,
) -> Result<impl IntoResponse, Refusal> {
    check_merchant(&sandbox, &merchant.mchid)?;
    let payment = find(&sandbox, &key).await?;
    let fault = fault(&sandbox, Call::Query, &payment).await?;
    let refunds = refunds::of_payment(&sandbox.db, &payment.id).await?;
    let state = match (payment.paid_at, payment.closed_at) {
        (Some(_), _) if refunds.is_empty() => "SUCCESS",
        (Some(_), _) => "REFUND",
        (None, Some(_)) => "CLOSED",
        (None, None) => "NOTPAY",
    };
    Ok((Extension(fault), Json(transaction(&sandbox, &payment, state))))
}

pub(super) async fn close(
    State(sandbox): State<Sandbox>,
    Path(number): Path<String>,
    body: Bytes,
) -> Result<impl IntoResponse, Refusal> {
    check_merchant(&sandbox, &parse::<Merchant>(&body)?.mchid)?;
    let payment = find(&sandbox, &number).await?;
    let fault = fault(&sandbox, Call::Close, &payment).await?;
    if fault.is(Effect::PayFirst) {
        buyer::pay(&sandbox, &payment, buyer::Telling::Copies(0), true).await?;
    }
    match books::close(&sandbox.db, &payment.id).await? {
        Some(_) => Ok((Extension(fault), StatusCode::NO_CONTENT)),
        None => Err(Refusal::bad_request("ORDER_PAID", "A paid order cannot be closed.")),
    }
}

pub(super) fn transaction(sandbox: &Sandbox, payment: &Payment, state: &str) -> Value {
    let account = &sandbox.credentials.wechat;
    let mut transaction = json!({
        "appid": account.appid, "mchid": account.mchid, "out_trade_no": payment.payment_no,
        "trade_state": state, "trade_state_desc": state, "amount": {"total": payment.amount},
    });
    if let Some(paid_at) = payment.paid_at {
        transaction["transaction_id"] = json!(payment.transaction_id);
        transaction["trade_type"] = json!(payment.channel);
        transaction["bank_type"] = json!("OTHERS");
        transaction["attach"] = json!(payment.order_no.as_deref().unwrap_or_default());
        transaction["success_time"] = json!(timestamp(paid_at));
        transaction["payer"] = json!({"openid": "oSandboxBuyer"});
        transaction["amount"] = json!({
            "total": payment.amount, "payer_total": payment.amount,
            "currency": "CNY", "payer_currency": "CNY",
        });
    }
    transaction
}
