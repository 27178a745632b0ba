//! The phones, at which both SMS providers' messages land.

use axum::extract::State;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use web::{Json, Problem, Query};

use crate::Sandbox;

pub async fn deliver(sandbox: &Sandbox, to: &str, body: &str) -> sqlx::Result<()> {
    sqlx::query!("INSERT INTO sandbox_messages (recipient, body) VALUES ($1, $2)", to, body)
        .execute(&sandbox.db)
        .await
        .map(drop)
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
