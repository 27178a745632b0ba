//! This service's part in copying a person's data out, and in erasing it.

use axum::extract::State;
use contracts::personal::{CopyUserData, DataPart, ForgetUser};
use serde_json::json;
use uuid::Uuid;
use web::{Json, Problem};

use super::shares::ResumeShare;
use crate::owner::Owner;
use crate::sharing::links;
use crate::{App, history, json_resume, store};

/// One resume a part.
pub async fn copy(
    State(app): State<App>,
    Json(call): Json<CopyUserData>,
) -> Result<Json<DataPart>, Problem> {
    let db = &app.platform.db;
    let after: Uuid = call.after.and_then(|id| id.parse().ok()).unwrap_or_default();
    let next = sqlx::query_scalar!(
        "SELECT id FROM resumes WHERE user_id = $1 AND id > $2 ORDER BY id LIMIT 1",
        call.user_id.0,
        after
    );
    let Some((id, owner)) =
        next.fetch_optional(db).await?.zip(Owner::find(&app.vault, call.user_id).await?)
    else {
        return Ok(Json(DataPart::default()));
    };
    let mut part = DataPart { files: Vec::new(), next: Some(id.to_string()) };
    let Some(resume) = store::find(db, &owner, id).await? else { return Ok(Json(part)) };
    let mut add =
        |name: &str, content| part.files.push((format!("resumes/{id}/{name}.json"), content));

    let versions = history::list(db, &resume).await?;
    for version in &versions {
        add(
            &format!("versions/{}", version.id),
            json!(history::document(db, &resume, version.id).await?),
        );
    }
    let shares = Vec::from_iter(
        links::list(db, &resume).await?.into_iter().map(|link| ResumeShare::of(&app, link)),
    );
    let source = store::source(db, &resume).await?;
    add("resume", json!(resume.document));
    add(
        "json-resume",
        Json::parse(json_resume::export(&resume.document, source.as_deref()).as_bytes())?,
    );
    add(
        "about",
        json!({
            "created_at": resume.created_at,
            "updated_at": resume.updated_at,
            "main_id": resume.main_id,
            "versions": versions,
            "shares": shares,
        }),
    );
    Ok(Json(part))
}

/// Deleted rows linger on disk. It is the key's destruction that makes them unreadable.
pub async fn forget(
    State(app): State<App>,
    Json(ForgetUser { user_id }): Json<ForgetUser>,
) -> Result<Json<()>, Problem> {
    let mut tx = app.platform.db.begin().await?;
    store::lock_account(&mut tx, user_id).await?;
    app.vault.destroy_owner_key(&mut tx, user_id.0).await?;
    sqlx::query!("DELETE FROM resumes WHERE user_id = $1", user_id.0).execute(&mut *tx).await?;
    idempotency::forget_scope(&mut tx, user_id).await?;
    Ok(Json(tx.commit().await?))
}
