//! Paying from the wallet, as a TCC participant. A hold never expires here: the order service may
//! already have decided to confirm it, so only that service releases it.

use axum::http::StatusCode;
use contracts::{
    OrderNo, PaymentNo, UserId, is_due,
    wallet::{CancelHold, ConfirmHold, HoldFunds, RefundHold},
};
use sqlx::PgConnection;
use transactions::tcc;
use web::Problem;

use crate::ledger::{
    Account::{self, Balance, Frozen, Sales},
    MovementKind, Wallet,
};

pub async fn hold(tx: &mut PgConnection, call: HoldFunds) -> Result<(), Problem> {
    if !is_due(tcc::attempt(tx, &branch(&call.payment_no)).await?)? {
        return Ok(());
    }
    let wallet = Wallet::lock(tx, call.user_id).await?;
    if wallet.currency != call.amount.currency {
        let detail =
            format!("The wallet holds {}, and cannot pay {}.", wallet.currency.code(), call.amount);
        return Err(Problem::unprocessable("currency-not-accepted", detail));
    }
    if wallet.balance < call.amount.amount {
        let detail = format!("The wallet's balance is less than {}.", call.amount);
        return Err(Problem::new(StatusCode::PAYMENT_REQUIRED, "insufficient-balance", detail));
    }
    sqlx::query!(
        "INSERT INTO wallet_holds (payment_no, order_no, user_id, amount) VALUES ($1, $2, $3, $4)",
        call.payment_no.as_str(),
        call.order_no.as_str(),
        call.user_id.0,
        call.amount.amount,
    )
    .execute(&mut *tx)
    .await?;
    Ok(wallet
        .post(tx, MovementKind::Hold, &call.order_no, &[(Balance, Frozen, call.amount.amount)])
        .await?)
}

pub async fn confirm(tx: &mut PgConnection, call: ConfirmHold) -> Result<(), Problem> {
    if is_due(tcc::confirm(tx, &branch(&call.payment_no)).await?)? {
        move_held(tx, &call.payment_no, MovementKind::Purchase, Frozen, Sales).await?;
    }
    Ok(())
}

pub async fn cancel(tx: &mut PgConnection, call: CancelHold) -> Result<(), Problem> {
    if is_due(tcc::cancel(tx, &branch(&call.payment_no)).await?)? {
        move_held(tx, &call.payment_no, MovementKind::HoldReleased, Frozen, Balance).await?;
    }
    Ok(())
}

pub async fn refund(
    tx: &mut PgConnection,
    RefundHold { payment_no }: RefundHold,
) -> Result<(), Problem> {
    confirm(tx, ConfirmHold { payment_no: payment_no.clone() }).await?;
    let mark = sqlx::query!(
        "UPDATE wallet_holds SET refunded = true WHERE payment_no = $1 AND NOT refunded",
        payment_no.as_str()
    );
    if mark.execute(&mut *tx).await?.rows_affected() == 1 {
        move_held(tx, &payment_no, MovementKind::Refund, Sales, Balance).await?;
    }
    Ok(())
}

async fn move_held(
    tx: &mut PgConnection,
    payment_no: &PaymentNo,
    kind: MovementKind,
    from: Account,
    to: Account,
) -> Result<(), Problem> {
    let hold = sqlx::query!(
        "SELECT user_id, order_no, amount FROM wallet_holds WHERE payment_no = $1",
        payment_no.as_str()
    )
    .fetch_one(&mut *tx)
    .await?;
    let wallet = Wallet::lock(tx, UserId(hold.user_id)).await?;
    Ok(wallet.post(tx, kind, &OrderNo::from(hold.order_no), &[(from, to, hold.amount)]).await?)
}

fn branch(payment_no: &PaymentNo) -> String {
    format!("hold:{payment_no}")
}
