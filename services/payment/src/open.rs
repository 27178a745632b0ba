//! Opening an attempt. It is stored, unannounced, before the provider is called.

use std::{net::IpAddr, time::Duration};

use axum::extract::State;
use chrono::Utc;
use contracts::{
    Currency, PaymentMethod, PaymentNo,
    payment::{OpenPayment, Payment, PaymentStatus},
};
use resilience::CallError;
use tokio::time::{sleep, timeout};
use web::{Json, PROVIDER_TIMEOUT, Problem};

use crate::{
    App,
    attempt::{self, Attempt, Status, query_attempts},
    check,
    provider::Refusal,
};

const FIRST_CHECK_SECS: f64 = 3.0;
const PREPAY_TURN: Duration = PROVIDER_TIMEOUT.saturating_add(Duration::from_secs(1));

pub async fn open_payment(
    State(app): State<App>,
    Json(request): Json<OpenPayment>,
) -> Result<Json<Payment>, Problem> {
    validate(&app, &request)?;
    let open = async || {
        if let Some(new) = store(&app, &request).await? {
            return prepay(&app, &new, request.client_ip).await;
        }
        let payment_no = current(&app, &request).await?;
        let opening = timeout(2 * PREPAY_TURN, with_link(&app, &payment_no, request.client_ip));
        opening.await.map_err(Problem::unavailable)?
    };
    let attempt = match open().await {
        // An H5 prepay names the buyer's address, which is not stored. If that has changed, WeChat Pay
        // refuses to renew the link, and the buyer needs a new attempt.
        Err(refusal)
            if request.method == PaymentMethod::WechatH5 && refusal.slug() == "payment-refused" =>
        {
            open().await?
        }
        outcome => outcome?,
    };

    let link = attempt.pay_url.filter(|_| attempt.status == Status::Pending);
    let (code_url, checkout_url) =
        if attempt.method == PaymentMethod::Wechat { (link, None) } else { (None, link) };
    let status = match attempt.status {
        Status::Pending => PaymentStatus::Pending,
        Status::Closing | Status::Closed => PaymentStatus::Closed,
        Status::Succeeded => PaymentStatus::Succeeded,
    };
    Ok(Json(Payment {
        payment_no: attempt.payment_no,
        method: attempt.method,
        status,
        code_url,
        checkout_url,
    }))
}

fn validate(app: &App, request: &OpenPayment) -> Result<(), Problem> {
    let offered = match request.method {
        PaymentMethod::Wechat => app.providers.wechat.is_some(),
        PaymentMethod::WechatH5 => app.providers.wechat.as_ref().is_some_and(|wechat| wechat.h5),
        PaymentMethod::Stripe => app.providers.stripe.is_some(),
        PaymentMethod::Wallet => false,
    };
    if !offered {
        return Err(Problem::unprocessable(
            "method-not-available",
            "This way to pay is not set up here.",
        ));
    }
    if request.method != PaymentMethod::Stripe && request.amount.currency != Currency::Cny {
        return Err(Problem::unprocessable("currency-not-accepted", "WeChat Pay takes CNY only."));
    }
    if request.expires_at <= Utc::now() {
        return Err(Problem::conflict("order-not-payable", "The time to pay this order is over."));
    }
    Ok(())
}

/// Makes an attempt, with the turn to prepay it, unless the method has one that is paid or open.
async fn store(app: &App, request: &OpenPayment) -> Result<Option<Attempt>, Problem> {
    let stored = query_attempts!(
        "WITH stored AS (
             INSERT INTO payments (payment_no, order_no, user_id, method, status, amount, currency,
                                   description, return_url, expires_at, check_at, trace, prepay_until)
             SELECT $1, $2, $3, $4, 'pending', $5, $6, $7, $8, $9, now() + make_interval(secs => $10), $11,
                    now() + make_interval(secs => $12)
             WHERE NOT EXISTS (SELECT FROM payments WHERE order_no = $2 AND method = $4 AND status = 'succeeded')
             ON CONFLICT (order_no, method) WHERE status = 'pending' DO NOTHING
             RETURNING *),
         logged AS (INSERT INTO payment_steps (payment_no, status, cause) SELECT payment_no, status, 'opened' FROM stored)
         SELECT",
        "FROM stored",
        app.numbers.next().map_err(Problem::unavailable)?.to_string(),
        request.order_no.as_str(),
        request.user_id.0,
        request.method as PaymentMethod,
        request.amount.amount,
        request.amount.currency.code(),
        request.description,
        request.return_url.as_str(),
        request.expires_at,
        FIRST_CHECK_SECS,
        telemetry::current_place(),
        PREPAY_TURN.as_secs_f64(),
    )
    .fetch_optional(&app.db)
    .await?;
    sabotage::crash_point!("attempt-stored");
    Ok(stored)
}

async fn current(app: &App, request: &OpenPayment) -> sqlx::Result<PaymentNo> {
    let current = sqlx::query_scalar!(
        "SELECT payment_no FROM payments WHERE order_no = $1 AND method = $2
         ORDER BY status = 'succeeded' DESC, status = 'pending' DESC, created_at DESC LIMIT 1",
        request.order_no.as_str(),
        request.method as PaymentMethod,
    );
    Ok(current.fetch_one(&app.db).await?.into())
}

/// Gets the attempt its link. Of concurrent callers one asks the provider, and the others wait.
async fn with_link(app: &App, payment_no: &PaymentNo, payer: IpAddr) -> Result<Attempt, Problem> {
    loop {
        let attempt = attempt::get(&app.db, payment_no).await?;
        if attempt.status != Status::Pending || attempt.pay_url.is_some() {
            return Ok(attempt);
        }
        let turn = sqlx::query!(
            "UPDATE payments SET prepay_until = now() + make_interval(secs => $2)
             WHERE payment_no = $1 AND prepay_until < now() AND (pay_url_until > now()) IS NOT TRUE",
            payment_no.as_str(),
            PREPAY_TURN.as_secs_f64(),
        );
        if turn.execute(&app.db).await?.rows_affected() == 1 {
            return prepay(app, &attempt, payer).await;
        }
        sleep(Duration::from_millis(100)).await;
    }
}

async fn prepay(app: &App, attempt: &Attempt, payer: IpAddr) -> Result<Attempt, Problem> {
    let outcome = app.providers.of(attempt)?.prepay(attempt, payer).await;
    if let Err(CallError::Refused(refusal)) = outcome {
        return abandon(app, attempt, refusal).await;
    }
    sabotage::crash_point!("attempt-opened");
    let link = outcome.as_ref().ok();
    let linked = query_attempts!(
        "UPDATE payments SET prepay_until = '-infinity', pay_url = $2, pay_url_until = $3,
             provider_ref = coalesce($4, provider_ref)
         WHERE payment_no = $1 RETURNING",
        "",
        attempt.payment_no.as_str(),
        link.map(|link| &link.url),
        link.map(|link| link.until),
        link.and_then(|link| link.provider_ref.as_ref()),
    )
    .fetch_one(&app.db)
    .await?;
    // An unknown outcome leaves the attempt open: asking again repeats the same prepay.
    outcome.map(|_| linked).map_err(Problem::unavailable)
}

/// The provider will not open this number, perhaps because it is paid. Only a query can tell.
async fn abandon(app: &App, attempt: &Attempt, refusal: Refusal) -> Result<Attempt, Problem> {
    check::close_now(app, &attempt.payment_no, "prepay refused").await?;
    let attempt = attempt::get(&app.db, &attempt.payment_no).await?;
    if attempt.status == Status::Succeeded {
        return Ok(attempt);
    }
    if refusal.passing {
        return Err(Problem::unavailable(refusal));
    }
    tracing::error!(payment_no = %attempt.payment_no, "the provider refused to open a payment: {refusal}");
    let detail = format!(
        "The payment provider refused this payment ({}). Try another way to pay.",
        refusal.code
    );
    Err(Problem::unprocessable("payment-refused", detail))
}
