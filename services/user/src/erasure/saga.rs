//! The erasure saga: shut the account, settle its money, have each service forget it, destroy its key.
//!
//! Each step is stored, and safe to repeat. Emptying the wallet is the point of no return. Until
//! then the saga stops, and the account opens again, if the person would lose more than they agreed to.

use chrono::{DateTime, Utc};
use contracts::{
    UserId,
    order::WindUpOrders,
    personal::ForgetUser,
    wallet::{ForfeitBalance, forfeit_changed},
};
use futures_util::{StreamExt, stream};
use resilience::CallError;
use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;
use uuid::Uuid;

use super::Standing;
use crate::{App, sign_ins};

const AT_ONCE: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
#[schema(as = ErasureState)]
pub enum Step {
    Settling,
    Erasing,
    Erased,
    /// Nothing was erased, and the account can be signed in to.
    Stopped,
}

struct Saga {
    id: Uuid,
    user_id: UserId,
    step: Step,
    may_forfeit: i64,
    created_at: DateTime<Utc>,
}

/// The caller holds the account's lock. The first step waits until every gateway has shut the user out.
pub async fn start(
    tx: &mut PgConnection,
    user: UserId,
    may_forfeit: i64,
) -> sqlx::Result<(Uuid, sign_ins::Ended)> {
    let id = Uuid::new_v4();
    sqlx::query!(
        "INSERT INTO erasures (id, user_id, may_forfeit, due_at) VALUES ($1, $2, $3, now() + interval '2 s')",
        id,
        user.0,
        may_forfeit,
    )
    .execute(&mut *tx)
    .await?;
    Ok((id, sign_ins::shut_out(tx, user).await?))
}

pub async fn advance_due(app: App) -> anyhow::Result<()> {
    // Taking a saga already schedules its next try, later the longer a provider has kept it waiting.
    let due = sqlx::query_as!(
        Saga,
        r#"UPDATE erasures SET due_at = now() + interval '1 s' + least((now() - updated_at) / 10, interval '5 minutes')
           WHERE id = ANY (ARRAY(SELECT id FROM erasures WHERE state IN ('settling', 'erasing') AND due_at <= now()
                                 ORDER BY due_at LIMIT 100 FOR UPDATE SKIP LOCKED))
           RETURNING id, user_id, state AS "step: _", may_forfeit, created_at"#
    );
    let tries = stream::iter(due.fetch_all(&app.db).await?).map(|saga| {
        web::request_id::scope(saga.id, "erasure", telemetry::Parent::None, advance(&app, saga))
    });
    let outcomes: Vec<_> = tries.buffer_unordered(AT_ONCE).collect().await;
    outcomes.into_iter().collect()
}

async fn advance(app: &App, saga: Saga) -> anyhow::Result<()> {
    let outcome = async {
        if saga.step == Step::Erasing || settle(app, &saga).await? {
            erase(app, &saga).await?;
        }
        anyhow::Ok(())
    };
    let outcome = outcome.await;
    let error = outcome.as_ref().err().map(|error| format!("{error:#}"));
    sqlx::query!("UPDATE erasures SET last_error = $2 WHERE id = $1", saga.id, error)
        .execute(&app.db)
        .await?;
    outcome
}

/// True once the wallet is empty, and the saga is past turning back.
async fn settle(app: &App, saga: &Saga) -> anyhow::Result<bool> {
    let (peers, user_id) = (&app.platform.peers, saga.user_id);
    let standing = Standing::read(app, user_id, saga.created_at).await?;
    if standing.orders.unpaid > 0 {
        peers.call(&WindUpOrders { user_id, refund: Vec::new() }).await?;
    }
    if !standing.is_at_rest() {
        return Ok(false);
    }
    let refund: Vec<_> = standing.refundable().map(|top_up| top_up.order_no.clone()).collect();
    if !refund.is_empty() && standing.forfeit() <= saga.may_forfeit {
        peers.call(&WindUpOrders { user_id, refund }).await?;
        return Ok(false);
    }
    let forfeit = ForfeitBalance { erasure_id: saga.id, user_id, at_most: saga.may_forfeit };
    let (next, forfeited) = match peers.call(&forfeit).await {
        Ok(forfeited) => (Step::Erasing, forfeited),
        Err(CallError::Refused(why)) if why.slug() == forfeit_changed().slug() => {
            (Step::Stopped, 0)
        }
        Err(error) => return Err(error.into()),
    };
    let store = sqlx::query!(
        "UPDATE erasures SET state = $2, refunded = $3, forfeited = $4, updated_at = now() WHERE id = $1 AND state = 'settling'",
        saga.id,
        next as _,
        standing.orders.refunded,
        forfeited,
    );
    Ok(store.execute(&app.db).await?.rows_affected() == 1 && next == Step::Erasing)
}

/// The account goes last, so its phone is free only once all else is gone.
async fn erase(app: &App, saga: &Saga) -> anyhow::Result<()> {
    let user_id = saga.user_id;
    for service in ForgetUser::SERVED_BY {
        ForgetUser { user_id }.send(&app.platform.peers, service).await?;
    }
    let mut tx = app.db.begin().await?;
    sqlx::query!("DELETE FROM accounts WHERE user_id = $1", user_id.0).execute(&mut *tx).await?;
    app.vault.destroy_owner_key(&mut tx, user_id.0).await?;
    sqlx::query!("UPDATE erasures SET state = 'erased', updated_at = now() WHERE id = $1", saga.id)
        .execute(&mut *tx)
        .await?;
    tx.commit().await?;
    tracing::info!(%user_id, "account erased");
    Ok(())
}
