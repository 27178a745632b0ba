//! Keys for scripts. One is looked up at every request, so revoking it takes effect at once.

use aws_lc_rs::digest::{SHA256, digest};
use axum::{extract::State, http::StatusCode};
use chrono::{DateTime, Utc};
use contracts::{
    SignIn, UserId,
    user::{API_KEY_PREFIX, FindApiKeyOwner},
};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;
use web::{Json, Page, Path, Problem};

use crate::{App, account::Account, passwords};

const MAX_KEYS: i64 = 20;
const MAX_NAME_CHARS: usize = 60;

#[derive(Serialize, ToSchema)]
pub struct ApiKey {
    id: Uuid,
    name: String,
    created_at: DateTime<Utc>,
    /// To the minute.
    #[schema(required)]
    last_used_at: Option<DateTime<Utc>>,
}

/// List the API keys
#[utoipa::path(get, path = "/api/v1/me/api-keys", tag = "accounts", security(("bearer" = [])),
    responses((status = OK, description = "Newest first", body = Page<ApiKey>)))]
pub async fn list_api_keys(
    State(app): State<App>,
    caller: SignIn,
) -> Result<Json<Page<ApiKey>>, Problem> {
    Ok(Json(Page::whole(list(&app, &Account::of_caller(&app, caller.user).await?).await?)))
}

pub async fn list(app: &App, account: &Account) -> sqlx::Result<Vec<ApiKey>> {
    sqlx::query!(
        "SELECT id, name_sealed, created_at, last_used_at FROM api_keys WHERE user_id = $1 ORDER BY created_at DESC",
        account.id.0
    )
    .try_map(|row| {
        let name = account.key.open_json(&place(row.id), &row.name_sealed)?;
        Ok(ApiKey { id: row.id, name, created_at: row.created_at, last_used_at: row.last_used_at })
    })
    .fetch_all(&app.db)
    .await
}

#[derive(Deserialize, ToSchema)]
pub struct NewApiKey {
    #[schema(min_length = 1, max_length = 60)]
    name: String,
    #[schema(value_type = String, format = Password)]
    password: SecretString,
}

#[derive(Serialize, ToSchema)]
pub struct IssuedApiKey {
    id: Uuid,
    /// Send it as `Authorization: Bearer`. It is not shown again.
    key: String,
}

/// Make an API key
///
/// It can do what its owner can, but for managing the account and using the console.
#[utoipa::path(post, path = "/api/v1/me/api-keys", tag = "accounts", security(("bearer" = [])), request_body = NewApiKey, responses(
    (status = CREATED, description = "The key", body = IssuedApiKey),
    (status = FORBIDDEN, description = "`wrong-password`"),
    (status = CONFLICT, description = "`too-many-api-keys`")))]
pub async fn create_api_key(
    State(app): State<App>,
    caller: SignIn,
    Json(form): Json<NewApiKey>,
) -> Result<(StatusCode, Json<IssuedApiKey>), Problem> {
    let name = form.name.trim();
    if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
        let detail = format!("A key's name has 1 to {MAX_NAME_CHARS} characters.");
        return Err(Problem::unprocessable("invalid-request", detail));
    }
    let account = passwords::prove(&app, caller.user, &form.password).await?;
    let (id, key) =
        (Uuid::new_v4(), format!("{API_KEY_PREFIX}{}", hex::encode(rand::random::<[u8; 24]>())));
    let mut tx = app.db.begin().await?;
    account.lock_unchanged(&app, &mut tx).await?;
    let insert = sqlx::query!(
        "INSERT INTO api_keys (id, user_id, key_hash, name_sealed)
         SELECT $1, $2, $3, $4 WHERE (SELECT count(*) FROM api_keys WHERE user_id = $2) < $5",
        id,
        account.id.0,
        hash(&key),
        account.key.seal_json(&place(id), &name)?,
        MAX_KEYS,
    );
    if insert.execute(&mut *tx).await?.rows_affected() == 0 {
        let detail = format!("An account has up to {MAX_KEYS} API keys. Revoke one first.");
        return Err(Problem::conflict("too-many-api-keys", detail));
    }
    tx.commit().await?;
    Ok((StatusCode::CREATED, Json(IssuedApiKey { id, key })))
}

/// Revoke an API key
#[utoipa::path(delete, path = "/api/v1/me/api-keys/{id}", tag = "accounts", security(("bearer" = [])),
    params(("id" = Uuid, Path)),
    responses((status = NO_CONTENT, description = "Revoked"), (status = NOT_FOUND, description = "You have no such key")))]
pub async fn revoke_api_key(
    State(app): State<App>,
    caller: SignIn,
    Path(id): Path<Uuid>,
) -> Result<StatusCode, Problem> {
    let delete =
        sqlx::query!("DELETE FROM api_keys WHERE id = $1 AND user_id = $2", id, caller.user.0);
    let is_deleted = delete.execute(&app.db).await?.rows_affected() == 1;
    is_deleted.then_some(StatusCode::NO_CONTENT).ok_or_else(|| Problem::not_found("API key"))
}

pub async fn find_owner(
    State(app): State<App>,
    Json(call): Json<FindApiKeyOwner>,
) -> Result<Json<Option<UserId>>, Problem> {
    let owner = sqlx::query_scalar!(
        "WITH noted AS (UPDATE api_keys SET last_used_at = now()
                        WHERE key_hash = $1 AND coalesce(last_used_at, '-infinity') < now() - interval '1 minute')
         SELECT user_id FROM api_keys WHERE key_hash = $1",
        hash(&call.key),
    );
    Ok(Json(owner.fetch_optional(&app.db).await?.map(UserId)))
}

/// A key has 192 random bits, so a plain hash leaves nothing to guess.
fn hash(key: &str) -> Vec<u8> {
    digest(&SHA256, key.as_bytes()).as_ref().to_vec()
}

fn place(id: Uuid) -> String {
    format!("API key {id}")
}
