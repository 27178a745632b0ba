//! Every request must carry the merchant's signature, and every answer carries the provider's.

use std::collections::HashMap;

use axum::{
    body::to_bytes,
    extract::{Request, State},
    http::{HeaderName, StatusCode, header::AUTHORIZATION, request::Parts},
    middleware::Next,
    response::Response,
};
use chrono::Utc;

use super::{Refusal, keys::SCHEME};
use crate::{MAX_BODY_BYTES, Sandbox, random};

const MAX_CLOCK_ERROR_SECS: u64 = 300;

pub(super) async fn check_request(
    State(sandbox): State<Sandbox>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    let body = to_bytes(body, MAX_BODY_BYTES)
        .await
        .map_err(|_| Refusal::bad_request("PARAM_ERROR", "The body is too large."))?;
    authenticate(&sandbox, &head, &body)
        .map_err(|why| Refusal::new(StatusCode::UNAUTHORIZED, "SIGN_ERROR", why))?;
    Ok(next.run(Request::from_parts(head, body.into())).await)
}

fn authenticate(sandbox: &Sandbox, head: &Parts, body: &[u8]) -> Result<(), &'static str> {
    let header = head.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
    let fields: HashMap<_, _> = header
        .and_then(|header| header.strip_prefix(SCHEME))
        .ok_or("Authorization is missing, or has another scheme.")?
        .split(',')
        .filter_map(|field| field.trim().split_once('='))
        .map(|(name, value)| (name, value.trim_matches('"')))
        .collect();
    let field =
        |name| fields.get(name).copied().ok_or("Authorization lacks one of its five fields.");

    let account = &sandbox.credentials.wechat;
    if field("mchid")? != account.mchid || field("serial_no")? != account.merchant_serial {
        return Err("The merchant or its certificate is unknown.");
    }
    let (timestamp, nonce) = (field("timestamp")?, field("nonce_str")?);
    let clock_error = timestamp.parse().map(|sent| Utc::now().timestamp().abs_diff(sent));
    if !clock_error.is_ok_and(|seconds| seconds <= MAX_CLOCK_ERROR_SECS) {
        return Err("The timestamp is more than five minutes off.");
    }
    let target = head.uri.path_and_query().map_or("/", |target| target.as_str());
    let lines = format!("{}\n{target}\n{timestamp}\n{nonce}\n", head.method);
    let message = [lines.as_bytes(), body, b"\n"].concat();
    if !sandbox.wechat_keys.merchant_signed(&message, field("signature")?) {
        return Err("The signature does not match the request.");
    }
    Ok(())
}

pub(super) async fn sign_answer(
    State(sandbox): State<Sandbox>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let (mut head, body) = next.run(request).await.into_parts();
    let body = to_bytes(body, MAX_BODY_BYTES).await?;
    head.headers.insert("request-id", random::hex(40).try_into()?);
    for (name, value) in sandbox.wechat_keys.sign(&body)? {
        head.headers.insert(HeaderName::try_from(name)?, value.try_into()?);
    }
    Ok(Response::from_parts(head, body.into()))
}
