//! Grants to many users from a CSV file.
//!
//! A batch is its name, and an item is a user in it. Sending a file again, corrected or not, adds
//! the users that the batch lacks and changes nothing else. Phones become user ids before anything
//! is stored; a job then gives each stored row, once.

mod batches;
mod cells;
mod file;
mod rows;
#[cfg(test)]
mod tests;

use axum::extract::State;
use contracts::personal::ForgetUser;
use contracts::{UserId, entitlement::GrantGift, order::Grants};
use futures_util::{StreamExt, TryStreamExt, stream};
use resilience::CallError;
use utoipa_axum::{router::OpenApiRouter, routes};
use web::{Json, Problem};

use crate::App;

const AT_ONCE: usize = 4;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(batches::start_bulk_grant, batches::list_bulk_grants))
        .routes(routes!(batches::get_bulk_grant))
        .routes(routes!(rows::preview_bulk_grant))
        .routes(routes!(rows::list_bulk_grant_rows))
}

pub async fn give_pending(app: App) -> anyhow::Result<()> {
    loop {
        let pending = sqlx::query!(
            r#"SELECT batch_id, item, user_id AS "user_id!: UserId", days, exports FROM bulk_grant_rows
               WHERE state = 'pending' ORDER BY item LIMIT 100"#
        )
        .map(|it| GrantGift {
            batch_id: it.batch_id,
            row: it.item,
            user_id: it.user_id,
            grants: Grants { days: it.days, exports: it.exports },
        });
        let pending = pending.fetch_all(&app.db).await?;
        if pending.is_empty() {
            return Ok(());
        }
        stream::iter(pending)
            .map(Ok)
            .try_for_each_concurrent(AT_ONCE, |gift| give(&app, gift))
            .await?;
    }
}

/// A row whose outcome is unknown stays pending, and is sent again.
async fn give(app: &App, gift: GrantGift) -> anyhow::Result<()> {
    let refusal = match app.platform.peers.call_once(&gift).await {
        Ok(()) => None,
        Err(CallError::Refused(why)) => Some(why.detail().to_owned()),
        Err(unknown) => return Err(unknown.into()),
    };
    sqlx::query!(
        "UPDATE bulk_grant_rows SET state = CASE WHEN $2::text IS NULL THEN 'granted' ELSE 'refused' END, detail = $2,
                                    refusal = CASE WHEN $2 IS NOT NULL THEN 'invalid_amount' END
         WHERE item = $1 AND state = 'pending'",
        gift.row,
        refusal,
    )
    .execute(&app.db)
    .await?;
    Ok(())
}

/// A row's recipient may be the end of the user's phone.
pub async fn forget_user(
    State(app): State<App>,
    Json(call): Json<ForgetUser>,
) -> Result<Json<()>, Problem> {
    sqlx::query!(
        "UPDATE bulk_grant_rows SET recipient = user_id::text WHERE user_id = $1",
        call.user_id.0
    )
    .execute(&app.db)
    .await?;
    Ok(Json(()))
}
