//! What a buyer, a bank or the provider's console would do to one payment.

use axum::{extract::State, http::StatusCode};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use utoipa::ToSchema;
use web::{Body, Json, Path, Problem};

use crate::{
    Sandbox,
    books::{self, Payment},
    buyer::{self, Telling},
    random,
    refunds::{self, NewRefund},
};

const MAX_COPIES: usize = 500;

#[derive(Default, Deserialize, ToSchema)]
pub struct SandboxPay {
    /// How many copies of the notification to send at once: 1 if not given, and 0 loses it.
    #[schema(maximum = 500)]
    notifications: Option<usize>,
    /// Send one notification this many seconds later, and none now.
    #[schema(maximum = 255)]
    notify_after: Option<u8>,
    /// Accept the payment although it was closed, as a provider may at the very last moment.
    late: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct SandboxReceipt {
    transaction_id: String,
    /// How many of the copies Vitae acknowledged.
    acknowledged: usize,
}

/// The buyer pays.
#[utoipa::path(post, path = "/sandbox/payments/{payment_no}/pay", tag = "sandbox",
    params(("payment_no" = String, Path)), request_body = Option<SandboxPay>,
    responses((status = 200, description = "Paid", body = SandboxReceipt),
        (status = 409, description = "Closed or paid")))]
pub async fn pay_in_sandbox(
    State(sandbox): State<Sandbox>,
    Path(payment_no): Path<String>,
    Body(body): Body,
) -> Result<Json<SandboxReceipt>, Problem> {
    let options: SandboxPay = optional(&body)?;
    let copies = options.notifications.unwrap_or(1);
    if copies > MAX_COPIES {
        return Err(Problem::unprocessable(
            "invalid-request",
            format!("notifications is at most {MAX_COPIES}."),
        ));
    }
    let payment = find(&sandbox, &payment_no).await?;
    let telling = options.notify_after.map_or(Telling::Copies(copies), Telling::AfterSeconds);
    let receipt = buyer::pay(&sandbox, &payment, telling, options.late == Some(true)).await?;
    let buyer::Receipt { transaction_id, acknowledged } =
        receipt.ok_or_else(|| conflict("This payment is closed or already paid."))?;
    Ok(Json(SandboxReceipt { transaction_id, acknowledged }))
}

#[derive(Default, Deserialize, ToSchema)]
pub struct SandboxTakeBack {
    /// In minor units: all that is left, if not given.
    amount: Option<i64>,
    /// False loses the notification.
    notify: Option<bool>,
}

/// Someone refunds the payment in the provider's console.
#[utoipa::path(post, path = "/sandbox/payments/{payment_no}/refund", tag = "sandbox",
    params(("payment_no" = String, Path)), request_body = Option<SandboxTakeBack>,
    responses((status = 202, description = "The refund is under way"),
        (status = 409, description = "Not paid, or too little is left")))]
pub async fn refund_in_sandbox(
    State(sandbox): State<Sandbox>,
    Path(payment_no): Path<String>,
    Body(body): Body,
) -> Result<StatusCode, Problem> {
    take_back(&sandbox, &find(&sandbox, &payment_no).await?, optional(&body)?, false).await
}

/// The buyer's bank disputes a Stripe payment.
#[utoipa::path(post, path = "/sandbox/payments/{payment_no}/dispute", tag = "sandbox",
    params(("payment_no" = String, Path)), request_body = Option<SandboxTakeBack>,
    responses((status = 202, description = "The dispute is opened"),
        (status = 409, description = "Not paid by Stripe, or too little is left")))]
pub async fn dispute_in_sandbox(
    State(sandbox): State<Sandbox>,
    Path(payment_no): Path<String>,
    Body(body): Body,
) -> Result<StatusCode, Problem> {
    take_back(&sandbox, &find_stripe(&sandbox, &payment_no).await?, optional(&body)?, true).await
}

/// A Stripe payment's money returns to the merchant: its dispute is won, or its refund bounces.
#[utoipa::path(post, path = "/sandbox/payments/{payment_no}/reinstate", tag = "sandbox",
    params(("payment_no" = String, Path)),
    responses((status = 202, description = "The money is back"),
        (status = 409, description = "Nothing had gone")))]
pub async fn reinstate_in_sandbox(
    State(sandbox): State<Sandbox>,
    Path(payment_no): Path<String>,
) -> Result<StatusCode, Problem> {
    match refunds::undo_all(&sandbox, &find_stripe(&sandbox, &payment_no).await?).await? {
        0 => Err(conflict("This payment has no finished refund and no dispute.")),
        _ => Ok(StatusCode::ACCEPTED),
    }
}

async fn take_back(
    sandbox: &Sandbox,
    payment: &Payment,
    options: SandboxTakeBack,
    dispute: bool,
) -> Result<StatusCode, Problem> {
    if payment.paid_at.is_none() {
        return Err(conflict("This payment has not been paid."));
    }
    let new = NewRefund {
        refund_no: (!payment.is_stripe()).then(|| format!("console-{}", random::digits(20))),
        dispute,
        amount: options.amount,
        notify: options.notify != Some(false),
        ..NewRefund::default()
    };
    let refund = refunds::accept(sandbox, payment, new).await?;
    refund
        .map(|_| StatusCode::ACCEPTED)
        .ok_or_else(|| conflict("That amount is not left to take back."))
}

pub async fn find(sandbox: &Sandbox, key: &str) -> Result<Payment, Problem> {
    books::find(&sandbox.db, key).await?.ok_or_else(|| Problem::not_found("payment"))
}

async fn find_stripe(sandbox: &Sandbox, key: &str) -> Result<Payment, Problem> {
    let payment = Some(find(sandbox, key).await?).filter(Payment::is_stripe);
    payment.ok_or_else(|| conflict("This can happen to a Stripe payment only."))
}

/// A JSON body that may be left out, as a bare `curl -X POST` does.
fn optional<T: DeserializeOwned + Default>(body: &[u8]) -> Result<T, Problem> {
    if body.trim_ascii().is_empty() {
        return Ok(T::default());
    }
    Json::parse(body)
}

fn conflict(detail: &str) -> Problem {
    Problem::conflict("payment-state", detail)
}
