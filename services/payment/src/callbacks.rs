//! Where the providers report. A 2xx means that the report is durable, so they stop sending it.

use axum::{
    extract::State,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use contracts::{PaymentNo, payment::Provider};
use web::{Body, Json, Problem};

use crate::{
    App,
    provider::Notice,
    reversals,
    settle::{self, Recorded},
};

/// Takes a payment or refund notification from WeChat Pay.
#[utoipa::path(post, path = "/api/v1/payment-callbacks/wechat", tag = "payments",
    request_body(content = Object, description = "Signed and encrypted, as API v3 defines it"),
    responses((status = 204, description = "Recorded, now or earlier"),
        (status = 400, description = "Not authentic, or not what was asked for")))]
pub async fn wechat_callback(
    State(app): State<App>,
    headers: HeaderMap,
    Body(body): Body,
) -> Response {
    let notice =
        app.providers.wechat.as_ref().map(|wechat| wechat.read_notification(&headers, &body));
    accept(&app, Provider::Wechat, notice).await.map_err(wechat_failure).into_response()
}

/// Takes a webhook event from Stripe.
#[utoipa::path(post, path = "/api/v1/payment-callbacks/stripe", tag = "payments",
    request_body(content = Object, description = "An event, signed in `Stripe-Signature`"),
    responses((status = 200, description = "Recorded, now or earlier"),
        (status = 400, description = "Not authentic, or not what was asked for")))]
pub async fn stripe_callback(
    State(app): State<App>,
    headers: HeaderMap,
    Body(body): Body,
) -> Result<StatusCode, Problem> {
    let notice = app.providers.stripe.as_ref().map(|stripe| stripe.read_event(&headers, &body));
    accept(&app, Provider::Stripe, notice).await.map(|_| StatusCode::OK)
}

async fn accept(
    app: &App,
    provider: Provider,
    notice: Option<anyhow::Result<Notice>>,
) -> Result<StatusCode, Problem> {
    let notice = notice.ok_or_else(|| Problem::not_found("provider"))?.map_err(|error| {
        tracing::warn!(?provider, "notification refused: {error}");
        Problem::bad_request("invalid-notification", format!("Refused: {error}."))
    })?;
    match notice {
        Notice::Settled(settlement) => {
            if let Recorded::Mismatched(reason) =
                settle::record(app, &settlement, "notification").await?
            {
                return Err(Problem::bad_request(
                    "mismatched-settlement",
                    format!("Kept apart: {reason}."),
                ));
            }
        }
        Notice::Reversed(reversal) => {
            let settled = sqlx::query_scalar!(
                r#"SELECT payment_no AS "payment_no: PaymentNo" FROM settlements
                   WHERE provider = $1 AND transaction_id = $2"#,
                provider as Provider,
                reversal.transaction_id,
            );
            match settled.fetch_optional(&app.db).await? {
                Some(payment_no) => reversals::record_notified(app, &payment_no, reversal).await?,
                // It overtook its payment. WeChat Pay will send it again.
                None if provider == Provider::Wechat => return Err(Problem::not_found("payment")),
                // Stripe also reports the account's other sales, and is asked after each settlement.
                None => {}
            }
        }
        Notice::Irrelevant => {}
    }
    Ok(StatusCode::NO_CONTENT)
}

/// A problem, with the two further members that WeChat Pay reads.
fn wechat_failure(problem: Problem) -> impl IntoResponse {
    let mut body = serde_json::json!(problem.body());
    body["code"] = "FAIL".into();
    body["message"] = problem.detail().into();
    (problem.status(), [("content-type", "application/problem+json")], Json(body))
}
