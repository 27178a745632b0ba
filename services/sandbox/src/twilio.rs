//! Twilio's Accounts and Messages resources.

use axum::{
    Form, Router,
    extract::{State, rejection::FormRejection},
    http::{HeaderMap, StatusCode, header::AUTHORIZATION},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use chrono::Utc;
use serde::Deserialize;
use serde_json::json;
use web::{Json, Path};

use crate::{Sandbox, random, sms};

pub fn routes() -> Router<Sandbox> {
    Router::new()
        .route("/2010-04-01/Accounts/{file}", get(fetch_account))
        .route("/2010-04-01/Accounts/{account_sid}/Messages.json", post(create_message))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct NewMessage {
    to: String,
    from: String,
    body: String,
}

struct Refusal(StatusCode, u32, &'static str);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let Self(status, code, message) = self;
        let more_info = format!("https://www.twilio.com/docs/errors/{code}");
        let body = json!({"code": code, "message": message, "more_info": more_info, "status": status.as_u16()});
        (status, Json(body)).into_response()
    }
}

fn authenticate(sandbox: &Sandbox, account_sid: &str, headers: &HeaderMap) -> Result<(), Refusal> {
    let account = &sandbox.credentials.twilio;
    let login = BASE64_STANDARD.encode(format!("{}:{}", account.account_sid, account.auth_token));
    let signed_in =
        headers.get(AUTHORIZATION).is_some_and(|given| *given == format!("Basic {login}"));
    if !signed_in || account_sid != account.account_sid {
        return Err(Refusal(StatusCode::UNAUTHORIZED, 20003, "Authenticate"));
    }
    Ok(())
}

async fn fetch_account(
    State(sandbox): State<Sandbox>,
    Path(file): Path<String>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Refusal> {
    let sid = file.strip_suffix(".json").unwrap_or_default();
    authenticate(&sandbox, sid, &headers)?;
    Ok(Json(json!({"sid": sid, "status": "active", "type": "Full"})))
}

async fn create_message(
    State(sandbox): State<Sandbox>,
    Path(account_sid): Path<String>,
    headers: HeaderMap,
    form: Result<Form<NewMessage>, FormRejection>,
) -> Result<impl IntoResponse, Refusal> {
    authenticate(&sandbox, &account_sid, &headers)?;
    let account = &sandbox.credentials.twilio;
    let invalid = |code, message| Refusal(StatusCode::BAD_REQUEST, code, message);
    let Form(message) = form.map_err(|_| invalid(20001, "The body must be form-encoded."))?;
    if !is_e164(&message.to) {
        return Err(invalid(21211, "'To' is not a phone number in E.164 form."));
    }
    if message.from != account.from {
        return Err(invalid(21606, "'From' is not a number of this account."));
    }
    if !(1..=1600).contains(&message.body.chars().count()) {
        return Err(invalid(21602, "'Body' must have 1 to 1600 characters."));
    }

    let NewMessage { to, from, body } = message;
    sms::deliver(&sandbox, &to, &body)
        .await
        .map_err(|_| Refusal(StatusCode::INTERNAL_SERVER_ERROR, 20500, "Not stored; try again."))?;
    let accepted = json!({
        "sid": format!("SM{}", random::hex(32)), "account_sid": account_sid, "status": "queued",
        "to": to, "from": from, "body": body, "error_code": null,
        "date_created": Utc::now().to_rfc2822(),
    });
    Ok((StatusCode::CREATED, Json(accepted)))
}

fn is_e164(phone: &str) -> bool {
    phone.strip_prefix('+').is_some_and(|digits| {
        (7..=15).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
    })
}
