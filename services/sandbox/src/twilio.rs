//! Twilio's Messages resource, and the inbox in which its messages land.

use axum::{
    Form, Router,
    extract::{State, rejection::FormRejection},
    http::{HeaderMap, StatusCode, header::AUTHORIZATION},
    response::{IntoResponse, Response},
    routing::post,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::{IntoParams, ToSchema};
use web::{Json, Path, Problem, Query};

use crate::{Sandbox, random};

pub fn routes() -> Router<Sandbox> {
    Router::new().route("/2010-04-01/Accounts/{account_sid}/Messages.json", post(create_message))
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

async fn create_message(
    State(sandbox): State<Sandbox>,
    Path(account_sid): Path<String>,
    headers: HeaderMap,
    form: Result<Form<NewMessage>, FormRejection>,
) -> Result<impl IntoResponse, Refusal> {
    let account = &sandbox.credentials.twilio;
    let login = BASE64_STANDARD.encode(format!("{}:{}", account.account_sid, account.auth_token));
    let signed_in =
        headers.get(AUTHORIZATION).is_some_and(|given| *given == format!("Basic {login}"));
    if !signed_in || account_sid != account.account_sid {
        return Err(Refusal(StatusCode::UNAUTHORIZED, 20003, "Authenticate"));
    }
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
    sqlx::query!("INSERT INTO sandbox_messages (recipient, body) VALUES ($1, $2)", to, body)
        .execute(&sandbox.db)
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

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Recipient {
    /// In E.164 form, such as `+8613700010000`.
    phone: String,
}

#[derive(Serialize, ToSchema)]
pub struct SandboxInbox {
    items: Vec<SandboxMessage>,
    /// Always null: only the newest hundred are listed.
    next_cursor: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct SandboxMessage {
    body: String,
    /// The six-digit code in the body, if it has one.
    code: Option<String>,
    sent_at: DateTime<Utc>,
}

/// Lists the text messages sent to a phone, newest first.
#[utoipa::path(get, path = "/sandbox/sms", tag = "sandbox", params(Recipient),
    responses((status = 200, description = "The messages", body = SandboxInbox)))]
pub async fn list_sandbox_sms(
    State(sandbox): State<Sandbox>,
    Query(Recipient { phone }): Query<Recipient>,
) -> Result<Json<SandboxInbox>, Problem> {
    // A plus sign typed into a URL arrives as a space.
    let digits: String = phone.chars().filter(char::is_ascii_digit).collect();
    let items = sqlx::query_as!(
        SandboxMessage,
        r"SELECT body, substring(body FROM '(?<![0-9])[0-9]{6}(?![0-9])') AS code, sent_at
          FROM sandbox_messages WHERE recipient = $1 ORDER BY id DESC LIMIT 100",
        format!("+{digits}"),
    )
    .fetch_all(&sandbox.db)
    .await?;
    Ok(Json(SandboxInbox { items, next_cursor: None }))
}
