//! Alibaba Cloud's SendSms and GetSmsSign, for mainland numbers, with its ACS3 signature.

use std::collections::{BTreeMap, HashMap};

use aws_lc_rs::{
    digest::{SHA256, digest},
    hmac,
};
use axum::{
    Router,
    body::Bytes,
    extract::State,
    http::{HeaderMap, Method, StatusCode},
    routing::any,
};
use chrono::{DateTime, TimeDelta, Utc};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use web::{Json, Query};

use crate::{AlibabaCredentials, Sandbox, random, sms};

const CODE_TEXT: &str = "Your Vitae code is ${code}. Do not share it.";
const RECEIPT_TEXT: &str = "Vitae received ${amount}. Receipt ${receipt} is on your orders page.";

type Parameters = BTreeMap<String, String>;

/// The API gateway refuses with a 4xx, and the SMS service behind it with a 200.
struct Refusal(StatusCode, &'static str);

pub fn routes() -> Router<Sandbox> {
    Router::new().route("/", any(answer))
}

async fn answer(
    State(sandbox): State<Sandbox>,
    method: Method,
    headers: HeaderMap,
    Query(parameters): Query<Parameters>,
    body: Bytes,
) -> (StatusCode, Json<Value>) {
    let account = &sandbox.credentials.alibaba;
    let outcome = async {
        verify(account, &method, &headers, &parameters, &body)?;
        match (header(&headers, "x-acs-version"), header(&headers, "x-acs-action")) {
            _ if parameters.get("SignName") != Some(&account.sign_name) => {
                Err(refused("isv.SMS_SIGNATURE_ILLEGAL"))
            }
            ("2017-05-25", "SendSms") => send(&sandbox, &parameters).await,
            ("2017-05-25", "GetSmsSign") => {
                Ok(json!({"SignName": account.sign_name, "SignStatus": 1}))
            }
            _ => Err(Refusal(StatusCode::NOT_FOUND, "InvalidAction.NotFound")),
        }
    };
    let (status, code, mut reply) = match outcome.await {
        Ok(reply) => (StatusCode::OK, "OK", reply),
        Err(Refusal(status, code)) => (status, code, json!({})),
    };
    (reply["Code"], reply["Message"]) = (code.into(), code.into());
    reply["RequestId"] = uuid::Uuid::new_v4().to_string().to_uppercase().into();
    (status, Json(reply))
}

async fn send(sandbox: &Sandbox, parameters: &Parameters) -> Result<Value, Refusal> {
    let (account, parameter) =
        (&sandbox.credentials.alibaba, |name| parameters.get(name).map_or("", String::as_str));
    let number = parameter("PhoneNumbers").trim_start_matches("+86");
    if number.len() != 11
        || !number.starts_with('1')
        || !number.bytes().all(|byte| byte.is_ascii_digit())
    {
        return Err(refused("isv.MOBILE_NUMBER_ILLEGAL"));
    }
    let template = match parameter("TemplateCode") {
        code if code == account.code_template => CODE_TEXT,
        code if code == account.receipt_template => RECEIPT_TEXT,
        _ => return Err(refused("isv.SMS_TEMPLATE_ILLEGAL")),
    };
    let variables: HashMap<String, String> = serde_json::from_str(parameter("TemplateParam"))
        .map_err(|_| refused("isv.INVALID_JSON_PARAM"))?;
    let text = variables.iter().fold(template.to_owned(), |text, (name, value)| {
        text.replace(&format!("${{{name}}}"), value)
    });
    if text.contains("${") {
        return Err(refused("isv.TEMPLATE_MISSING_PARAMETERS"));
    }
    let body = format!("【{}】{text}", account.sign_name);
    sms::deliver(sandbox, &format!("+86{number}"), &body)
        .await
        .map_err(|_| refused("isp.SYSTEM_ERROR"))?;
    Ok(json!({"BizId": format!("{}^0", random::digits(18))}))
}

fn verify(
    account: &AlibabaCredentials,
    method: &Method,
    headers: &HeaderMap,
    parameters: &Parameters,
    body: &[u8],
) -> Result<(), Refusal> {
    let invalid = |code| Refusal(StatusCode::BAD_REQUEST, code);
    let fields =
        header(headers, "authorization").strip_prefix("ACS3-HMAC-SHA256 ").unwrap_or_default();
    let field = |name: &str| {
        fields.split(',').find_map(|it| it.strip_prefix(name)).ok_or(invalid("IncompleteSignature"))
    };
    if field("Credential=")? != account.access_key_id {
        return Err(Refusal(StatusCode::NOT_FOUND, "InvalidAccessKeyId.NotFound"));
    }
    let sent_at = header(headers, "x-acs-date")
        .parse::<DateTime<Utc>>()
        .map_err(|_| invalid("InvalidTimeStamp.Format"))?;
    if (Utc::now() - sent_at).abs() > TimeDelta::minutes(15) {
        return Err(invalid("InvalidTimeStamp.Expired"));
    }
    let signed: Vec<_> = field("SignedHeaders=")?.split(';').collect();
    let mut must_be_signed = headers
        .keys()
        .map(|name| name.as_str())
        .filter(|name| *name == "host" || name.starts_with("x-acs-"));
    if !signed.is_sorted() || !must_be_signed.all(|name| signed.contains(&name)) {
        return Err(invalid("IncompleteSignature"));
    }

    let escaped = const { &NON_ALPHANUMERIC.remove(b'~').remove(b'.').remove(b'_').remove(b'-') };
    let query = parameters
        .iter()
        .map(|(name, value)| format!("{name}={}", utf8_percent_encode(value, escaped)));
    let mut lines = vec![method.to_string(), "/".to_owned(), Vec::from_iter(query).join("&")];
    lines.extend(signed.iter().map(|name| format!("{name}:{}", header(headers, name).trim())));
    lines.extend([String::new(), signed.join(";"), hex::encode(digest(&SHA256, body))]);
    let to_sign =
        format!("ACS3-HMAC-SHA256\n{}", hex::encode(digest(&SHA256, lines.join("\n").as_bytes())));
    let key = hmac::Key::new(hmac::HMAC_SHA256, account.access_key_secret.as_bytes());
    let signature = hex::decode(field("Signature=")?).unwrap_or_default();
    hmac::verify(&key, to_sign.as_bytes(), &signature).map_err(|_| invalid("SignatureDoesNotMatch"))
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn refused(code: &'static str) -> Refusal {
    Refusal(StatusCode::OK, code)
}
