//! The export quota, as a TCC participant. One content of one resume is charged once, even when
//! several exports of it are under way.

use axum::http::StatusCode;
use contracts::{
    entitlement::{CancelExport, ConfirmExport, ReserveExport},
    is_due,
};
use sqlx::PgConnection;
use transactions::tcc;
use uuid::Uuid;
use web::Problem;

use crate::{
    App, Rules,
    account::{Account, Change, EntryKind},
};

pub async fn reserve(
    tx: &mut PgConnection,
    call: ReserveExport,
    rules: Rules,
) -> Result<(), Problem> {
    if !is_due(tcc::attempt(tx, &branch(call.reservation_id)).await?)? || rules.unlimited {
        return Ok(());
    }
    let account = Account::lock(tx, call.user_id, rules).await?;
    if call.premium && !account.is_member {
        return Err(payment_required(
            "membership-required",
            "This template is for members. Join, or choose a free one.",
        ));
    }
    let charged = sqlx::query_scalar!(
        "SELECT id FROM export_charges WHERE user_id = $1 AND resume_id = $2 AND content_hash = $3",
        call.user_id.0,
        call.resume_id,
        call.content_hash,
    );
    let charge_id = match charged.fetch_optional(&mut *tx).await? {
        Some(id) => id,
        None => charge_oldest_lot(tx, &account, &call).await?,
    };
    sqlx::query!(
        "INSERT INTO export_reservations (id, charge_id, expires_at) VALUES ($1, $2, now() + make_interval(secs => $3))",
        call.reservation_id,
        charge_id,
        rules.settings.reservation_lifetime.as_secs_f64(),
    )
    .execute(tx)
    .await?;
    Ok(())
}

async fn charge_oldest_lot(
    tx: &mut PgConnection,
    account: &Account,
    call: &ReserveExport,
) -> Result<i64, Problem> {
    let charge = sqlx::query!(
        "WITH lot AS (
             UPDATE grants SET remaining = remaining - 1
             WHERE cause = (SELECT cause FROM grants WHERE user_id = $1 AND remaining > 0 AND NOT revoked
                            ORDER BY granted_at LIMIT 1)
             RETURNING cause
         )
         INSERT INTO export_charges (user_id, resume_id, content_hash, cause) SELECT $1, $2, $3, cause FROM lot
         RETURNING id, cause",
        call.user_id.0,
        call.resume_id,
        call.content_hash,
    )
    .fetch_optional(&mut *tx)
    .await?
    .ok_or_else(|| payment_required("no-exports-left", "You have no exports left. Buy more to download this resume."))?;
    account
        .post(tx, &charge.cause, EntryKind::Reserve, Change { exports: -1, ..Change::default() })
        .await?;
    Ok(charge.id)
}

pub async fn confirm(
    tx: &mut PgConnection,
    call: ConfirmExport,
    rules: Rules,
) -> Result<(), Problem> {
    if !is_due(tcc::confirm(tx, &branch(call.reservation_id)).await?)? {
        return Ok(());
    }
    let account = Account::lock(tx, call.user_id, rules).await?;
    let charge_id = end_reservation(tx, call.reservation_id).await?;
    let confirmed = sqlx::query_scalar!(
        "UPDATE export_charges SET confirmed = true WHERE id = $1 AND NOT confirmed RETURNING cause",
        charge_id
    );
    if let Some(cause) = confirmed.fetch_optional(&mut *tx).await? {
        account.post(tx, &cause, EntryKind::Use, Change::default()).await?;
    }
    Ok(())
}

pub async fn cancel(
    tx: &mut PgConnection,
    call: CancelExport,
    rules: Rules,
) -> Result<(), Problem> {
    if !is_due(tcc::cancel(tx, &branch(call.reservation_id)).await?)? {
        return Ok(());
    }
    let account = Account::lock(tx, call.user_id, rules).await?;
    let charge_id = end_reservation(tx, call.reservation_id).await?;
    let released = sqlx::query!(
        "WITH unwanted AS (
             DELETE FROM export_charges
             WHERE id = $1 AND NOT confirmed AND NOT EXISTS (SELECT FROM export_reservations WHERE charge_id = $1)
             RETURNING cause
         )
         UPDATE grants SET remaining = remaining + 1 WHERE cause = (SELECT cause FROM unwanted) RETURNING cause, revoked",
        charge_id,
    );
    if let Some(lot) = released.fetch_optional(&mut *tx).await? {
        // If the lot was refunded meanwhile, the export lessens the loss and does not return to the user.
        let (exports, exports_lost) = if lot.revoked { (0, -1) } else { (1, 0) };
        account
            .post(
                tx,
                &lot.cause,
                EntryKind::Release,
                Change { exports, exports_lost, member_seconds: 0 },
            )
            .await?;
    }
    Ok(())
}

/// Bytes leave only after a confirm, so a reservation whose exporter died is safe to cancel.
pub async fn cancel_expired(App { platform, rules }: App) -> anyhow::Result<()> {
    let expired = sqlx::query_as!(
        CancelExport,
        "SELECT r.id AS reservation_id, user_id FROM export_reservations r JOIN export_charges c ON c.id = charge_id
         WHERE expires_at < now() LIMIT 500"
    );
    for call in expired.fetch_all(&platform.db).await? {
        let mut tx = platform.begin().await?;
        cancel(&mut tx, call, rules).await?;
        tx.commit().await?;
    }
    Ok(())
}

async fn end_reservation(tx: &mut PgConnection, id: Uuid) -> sqlx::Result<Option<i64>> {
    sqlx::query_scalar!("DELETE FROM export_reservations WHERE id = $1 RETURNING charge_id", id)
        .fetch_optional(tx)
        .await
}

fn branch(reservation_id: Uuid) -> String {
    format!("export:{reservation_id}")
}

fn payment_required(slug: &str, detail: &str) -> Problem {
    Problem::new(StatusCode::PAYMENT_REQUIRED, slug, detail)
}
