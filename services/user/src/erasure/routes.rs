use axum::{extract::State, http::StatusCode};
use chrono::Utc;
use contracts::{Money, OrderNo, SignIn, wallet::forfeit_changed};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;
use web::{Json, Path, Problem};

use super::{
    Standing, money,
    saga::{self, Step},
};
use crate::{App, second_factor::routes::Proof, sign_ins::Ended};

#[derive(Serialize, ToSchema)]
pub struct ErasurePlan {
    /// Unpaid orders, which are cancelled.
    open_orders: i64,
    /// Unspent top-ups, which are paid back.
    refunds: Vec<PlannedRefund>,
    /// The rest of the wallet's balance, which is given up.
    forfeit: Money,
    /// The last request to erase this account was stopped.
    last_stopped: bool,
}

#[derive(Serialize, ToSchema)]
pub struct PlannedRefund {
    order_no: OrderNo,
    amount: Money,
}

/// See what erasing the account would do to its money
#[utoipa::path(get, path = "/api/v1/me/erasure", tag = "accounts", security(("bearer" = [])),
    responses((status = OK, description = "The plan. Nothing has been done", body = ErasurePlan)))]
pub async fn get_erasure_plan(
    State(app): State<App>,
    caller: SignIn,
) -> Result<Json<ErasurePlan>, Problem> {
    let standing = Standing::read(&app, caller.user, Utc::now()).await?;
    let refunds = standing
        .refundable()
        .map(|it| PlannedRefund { order_no: it.order_no.clone(), amount: money(it.amount) });
    let stopped = sqlx::query!(
        "SELECT id FROM erasures WHERE user_id = $1 AND state = 'stopped' LIMIT 1",
        caller.user.0
    );
    Ok(Json(ErasurePlan {
        open_orders: standing.orders.unpaid,
        refunds: refunds.collect(),
        forfeit: money(standing.forfeit()),
        last_stopped: stopped.fetch_optional(&app.db).await?.is_some(),
    }))
}

#[derive(Deserialize, ToSchema)]
pub struct ErasureRequest {
    #[serde(flatten)]
    proof: Proof,
    /// The plan's `forfeit`, to agree to it. It may be left out if it is nothing.
    forfeit: Option<Money>,
}

#[derive(Serialize, ToSchema)]
pub struct Erasure {
    /// Whoever has it can follow the erasure, which is as well: every sign-in has ended.
    id: Uuid,
    state: Step,
    /// Both are nothing until the settling is over.
    refunded: Money,
    forfeited: Money,
}

/// Erase my account
///
/// Every sign-in ends at once. The money is settled as planned, and then all personal data is destroyed.
#[utoipa::path(post, path = "/api/v1/me/erasure", tag = "accounts", security(("bearer" = [])), request_body = ErasureRequest, responses(
    (status = ACCEPTED, description = "It has begun", body = Erasure),
    (status = FORBIDDEN, description = "`wrong-password`, `second-factor-required` or `invalid-second-factor`"),
    (status = CONFLICT, description = "`forfeit-changed`")))]
pub async fn erase_account(
    State(app): State<App>,
    caller: SignIn,
    Json(request): Json<ErasureRequest>,
) -> Result<(StatusCode, Ended, Json<Erasure>), Problem> {
    // Before the proof, which uses up a code.
    let forfeit = Standing::read(&app, caller.user, Utc::now()).await?.forfeit();
    if request.forfeit.unwrap_or(money(0)) != money(forfeit) {
        return Err(forfeit_changed());
    }
    let account = request.proof.check(&app, caller).await?;
    let mut tx = app.db.begin().await?;
    account.lock_unchanged(&app, &mut tx).await?;
    let (id, ended) = saga::start(&mut tx, account.id, forfeit).await?;
    tx.commit().await?;
    let erasure = Erasure { id, state: Step::Settling, refunded: money(0), forfeited: money(0) };
    Ok((StatusCode::ACCEPTED, ended, Json(erasure)))
}

/// Follow an erasure
#[utoipa::path(get, path = "/api/v1/erasures/{id}", tag = "accounts", params(("id" = Uuid, Path)),
    responses((status = OK, description = "How it stands", body = Erasure), (status = NOT_FOUND, description = "No such erasure")))]
pub async fn get_erasure(
    State(app): State<App>,
    Path(id): Path<Uuid>,
) -> Result<Json<Erasure>, Problem> {
    let row = sqlx::query!(
        r#"SELECT state AS "state: Step", refunded, forfeited FROM erasures WHERE id = $1"#,
        id
    );
    let row = row.fetch_optional(&app.db).await?.ok_or_else(|| Problem::not_found("erasure"))?;
    Ok(Json(Erasure {
        id,
        state: row.state,
        refunded: money(row.refunded),
        forfeited: money(row.forfeited),
    }))
}
