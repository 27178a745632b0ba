use axum::extract::State;
use chrono::{DateTime, Utc};
use contracts::{
    Caller, UserId,
    personal::{CopyUserData, DataPart},
};
use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;
use web::{Json, Problem};

use crate::{App, account::Account};

#[derive(Serialize, ToSchema)]
pub struct Entitlements {
    /// Null unless the user is a member now.
    #[schema(required)]
    member_until: Option<DateTime<Utc>>,
    exports_left: i32,
    /// True where nothing is for sale: every export and template is then free.
    unlimited: bool,
}

/// Get the membership and the exports left
#[utoipa::path(get, path = "/api/v1/entitlements", tag = "entitlements", security(("bearer" = [])),
    responses((status = OK, description = "What the user may do now", body = Entitlements)))]
pub async fn get_entitlements(
    State(app): State<App>,
    Caller(user): Caller,
) -> Result<Json<Entitlements>, Problem> {
    loop {
        if let Some(entitlements) = read(&app, user).await? {
            return Ok(Json(entitlements));
        }
        let mut tx = app.platform.begin().await?;
        Account::lock(&mut tx, user, app.rules).await?;
        tx.commit().await?;
    }
}

async fn read(app: &App, user: UserId) -> sqlx::Result<Option<Entitlements>> {
    sqlx::query_as!(
        Entitlements,
        r#"SELECT CASE WHEN member_until > now() THEN member_until END AS member_until, exports_left,
                  $2::boolean AS "unlimited!"
           FROM entitlements WHERE user_id = $1"#,
        user.0,
        app.rules.unlimited,
    )
    .fetch_optional(&app.platform.db)
    .await
}

pub async fn copy(tx: &mut PgConnection, call: CopyUserData) -> Result<DataPart, Problem> {
    let entitlement = sqlx::query_scalar!(
        r#"SELECT jsonb_build_object('member_until', member_until, 'exports_left', exports_left, 'ledger', ARRAY(
               SELECT to_jsonb(entry) FROM (SELECT at, kind, cause, exports, member_seconds FROM entitlement_ledger
                   WHERE user_id = $1 ORDER BY seq) entry)) AS "entitlement!"
           FROM entitlements WHERE user_id = $1"#,
        call.user_id.0,
    );
    Ok(DataPart::only(
        "entitlements.json",
        entitlement.fetch_optional(tx).await?.unwrap_or_default(),
    ))
}
