//! The log of each decryption of a phone.

use axum::extract::State;
use chrono::{DateTime, Utc};
use contracts::{Operator, UserId};
use serde::Serialize;
use sqlx::PgPool;
use utoipa::ToSchema;
use web::{Json, Page, PageQuery, Path, Problem, Query};

use crate::App;

#[derive(Clone, Copy, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
#[schema(as = PhoneReadPurpose)]
pub enum Purpose {
    Sms,
    Reveal,
    DataExport,
    /// A new password may not be the phone.
    PasswordCheck,
    KeyRotation,
}

/// What it takes to open a phone. Only [`log`] makes one.
pub struct Logged(());

/// Commits by itself, so that work which is rolled back is on record all the same.
pub async fn log(
    db: &PgPool,
    users: &[UserId],
    purpose: Purpose,
    operator: Option<UserId>,
) -> sqlx::Result<Logged> {
    sqlx::query!(
        "INSERT INTO phone_reads (user_id, purpose, operator_id) SELECT unnest($1::bigint[]), $2, $3",
        users as _,
        purpose as _,
        operator as _,
    )
    .execute(db)
    .await?;
    Ok(Logged(()))
}

#[derive(Serialize, ToSchema)]
pub struct PhoneRead {
    id: String,
    at: DateTime<Utc>,
    purpose: Purpose,
    /// Who it was revealed to.
    #[schema(required)]
    operator_id: Option<UserId>,
}

/// List each decryption of a user's phone
#[utoipa::path(get, path = "/api/v1/admin/users/{user_id}/phone-reads", tag = "console", security(("bearer" = ["operator"])),
    params(("user_id" = String, Path), PageQuery),
    responses((status = OK, description = "One page, newest first", body = Page<PhoneRead>)))]
pub async fn list_phone_reads(
    State(app): State<App>,
    _: Operator,
    Path(user): Path<UserId>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<PhoneRead>>, Problem> {
    let reads = sqlx::query_as!(
        PhoneRead,
        r#"SELECT id::text AS "id!", at, purpose AS "purpose: _", operator_id AS "operator_id: _"
           FROM phone_reads WHERE user_id = $1 AND id < $2 ORDER BY phone_reads.id DESC LIMIT $3"#,
        user.0,
        page.cursor()?.unwrap_or(i64::MAX),
        page.rows_to_fetch(),
    );
    Ok(Json(page.page(reads.fetch_all(&app.db).await?, |read| read.id.clone())))
}
