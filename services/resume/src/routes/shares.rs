//! Share links, as their owner manages them.

use std::collections::BTreeSet;

use axum::extract::State;
use axum::http::StatusCode;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;
use web::{Json, Path, Problem};

use super::resumes::find;
use crate::App;
use crate::owner::Owner;
use crate::saving::Edit;
use crate::sharing::links::{self, Link, MAX_LINKS, Row};
use crate::sharing::{self, Detail, password};

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewResumeShare {
    /// 6 to 200 characters.
    password: Option<String>,
    hidden: BTreeSet<Detail>,
    /// Lets search engines list the page. It has no effect with a password.
    indexable: bool,
}

#[derive(Serialize, ToSchema)]
pub struct ResumeShare {
    token: String,
    url: String,
    has_password: bool,
    hidden: Vec<Detail>,
    indexable: bool,
    views: i64,
    created_at: DateTime<Utc>,
}

impl ResumeShare {
    pub fn of(app: &App, link: Link) -> Self {
        let Link { token, row: Row { indexable, views, created_at, .. }, .. } = link;
        // The gateway marks every page under /r/ as not to be indexed.
        let folder = if indexable { "p" } else { "r" };
        let url =
            format!("{}/{folder}/{token}", app.platform.public_url.as_str().trim_end_matches('/'));
        let (has_password, hidden) = (link.row.password_hash.is_some(), link.row.hidden.0);
        Self { token, url, has_password, hidden, indexable, views, created_at }
    }
}

#[derive(Serialize, ToSchema)]
pub struct ResumeShares {
    items: Vec<ResumeShare>,
    /// Always null.
    #[schema(required)]
    next_cursor: Option<String>,
    /// Whether visitors can download the PDF, as the resume now stands.
    offers_pdf: bool,
}

/// List a resume's share links
#[utoipa::path(get, path = "/api/v1/resumes/{id}/shares", tag = "sharing", security(("bearer" = [])),
    params(("id" = Uuid, Path)),
    responses(
        (status = OK, body = ResumeShares),
        (status = NOT_FOUND, description = "You have no such resume"),
    ))]
pub async fn list_shares(
    State(app): State<App>,
    owner: Owner,
    Path(id): Path<Uuid>,
) -> Result<Json<ResumeShares>, Problem> {
    let resume = find(&app, &owner, id).await?;
    let links = links::list(&app.platform.db, &resume).await?;
    let items = links.into_iter().map(|link| ResumeShare::of(&app, link)).collect();
    let offers_pdf = sharing::offers_pdf(&app.platform, &resume).await?;
    Ok(Json(ResumeShares { items, next_cursor: None, offers_pdf }))
}

/// Make a share link
#[utoipa::path(post, path = "/api/v1/resumes/{id}/shares", tag = "sharing", security(("bearer" = [])),
    params(("id" = Uuid, Path)),
    request_body = NewResumeShare,
    responses(
        (status = CREATED, body = ResumeShare),
        (status = NOT_FOUND, description = "You have no such resume"),
        (status = CONFLICT, description = "It has all the links that it may"),
        (status = UNPROCESSABLE_ENTITY, description = "The password is too short or too long"),
    ))]
pub async fn share_resume(
    State(app): State<App>,
    owner: Owner,
    Path(id): Path<Uuid>,
    Json(new): Json<NewResumeShare>,
) -> Result<(StatusCode, Json<ResumeShare>), Problem> {
    let hash = match &new.password {
        Some(typed) => Some(password::hash(typed).await?),
        None => None,
    };
    let (hidden, indexable) = (Vec::from_iter(new.hidden), new.indexable && hash.is_none());
    let mut edit = Edit::begin(&app.platform.db, &owner, id).await?;
    let link = links::insert(&mut edit.tx, &edit.current, &hidden, indexable, hash)
        .await?
        .ok_or_else(|| {
            let detail = format!("A resume has up to {MAX_LINKS} links. Revoke one first.");
            Problem::conflict("too-many-links", detail)
        })?;
    edit.tx.commit().await?;
    // By then no instance would take the link for one that does not exist.
    tokio::time::sleep(cache::Known::LAG).await;
    Ok((StatusCode::CREATED, Json(ResumeShare::of(&app, link))))
}

/// Revoke a share link
#[utoipa::path(delete, path = "/api/v1/resumes/{id}/shares/{token}", tag = "sharing", security(("bearer" = [])),
    params(("id" = Uuid, Path), ("token" = String, Path)),
    responses(
        (status = NO_CONTENT, description = "Revoked"),
        (status = NOT_FOUND, description = "You have no such resume or link"),
    ))]
pub async fn revoke_share(
    State(app): State<App>,
    owner: Owner,
    Path((id, token)): Path<(Uuid, String)>,
) -> Result<StatusCode, Problem> {
    let deleted = links::delete(&app.platform.db, &find(&app, &owner, id).await?, &token).await?;
    deleted.then_some(StatusCode::NO_CONTENT).ok_or_else(|| Problem::not_found("link"))
}
