//! A file's rows, each with its user or the reason why it has none.

use std::collections::HashMap;

use axum::{body::Bytes, extract::State};
use contracts::{Operator, UserId, user::FindUser};
use futures_util::{StreamExt, TryStreamExt, stream};
use resilience::CallError;
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;
use web::{Body, Json, Page, PageQuery, Path, Problem, Query};

use super::{
    batches,
    cells::{self, Recipient, Refusal, Refused},
    file::{self, Line},
};
use crate::App;

const LOOKUPS_AT_ONCE: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
#[schema(as = BulkGrantRowState)]
pub enum RowState {
    Pending,
    Granted,
    Refused,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct BulkGrantRow {
    /// In the file.
    pub line: i32,
    /// The user id, or the phone's last four digits.
    pub recipient: String,
    #[schema(required)]
    pub user_id: Option<UserId>,
    pub days: i32,
    pub exports: i32,
    pub state: RowState,
    #[schema(required)]
    pub refusal: Option<Refusal>,
    /// The refusal's cause and cure, in English.
    #[schema(required)]
    pub detail: Option<String>,
}

impl BulkGrantRow {
    pub fn refuse(&mut self, Refused(refusal, detail): Refused) {
        (self.state, self.refusal, self.detail) = (RowState::Refused, Some(refusal), Some(detail));
    }
}

pub async fn read(app: &App, bytes: Bytes) -> Result<Vec<BulkGrantRow>, Problem> {
    let lines = spawn_blocking(move || file::read(&bytes)).await.map_err(Problem::internal)??;
    let rows = stream::iter(lines).map(|line| resolve(app, line)).buffered(LOOKUPS_AT_ONCE);
    let (mut rows, mut first_lines): (Vec<_>, _) = (rows.try_collect().await?, HashMap::new());
    for row in rows.iter_mut().filter(|row| row.state == RowState::Pending) {
        let first = *first_lines.entry(row.user_id).or_insert(row.line);
        if first != row.line {
            row.refuse(Refused(Refusal::Duplicate, format!("Line {first} has the same user.")));
        }
    }
    Ok(rows)
}

async fn resolve(
    app: &App,
    Line { number: line, shown: recipient, content }: Line,
) -> Result<BulkGrantRow, Problem> {
    let state = RowState::Pending;
    let mut row = BulkGrantRow {
        line,
        recipient,
        user_id: None,
        days: 0,
        exports: 0,
        state,
        refusal: None,
        detail: None,
    };
    let found = match content {
        Ok((recipient, grants)) => {
            (row.days, row.exports) = (grants.days, grants.exports);
            match recipient {
                Recipient::Phone(phone) => by_phone(app, phone).await?,
                Recipient::Id(id) => by_id(app, id).await?,
                Recipient::Both(phone, id) => by_phone(app, phone).await?.and_then(|owner| {
                    let detail = "The user id is not that of the phone's owner. A spreadsheet keeps only 15 of its digits.";
                    (owner == id).then_some(id).ok_or(Refused(Refusal::InvalidRecipient, detail.to_owned()))
                }),
            }
        }
        Err(refused) => Err(refused),
    };
    match found {
        Ok(user_id) => row.user_id = Some(user_id),
        Err(refused) => row.refuse(refused),
    }
    Ok(row)
}

async fn by_phone(app: &App, phone: String) -> Result<Result<UserId, Refused>, Problem> {
    match app.platform.peers.call(&FindUser { phone }).await {
        Ok(owner) => {
            Ok(owner.ok_or(Refused(Refusal::UnknownUser, "No account has this phone.".to_owned())))
        }
        Err(CallError::Refused(why)) => {
            Ok(Err(Refused(Refusal::InvalidRecipient, why.detail().to_owned())))
        }
        Err(unknown) => Err(unknown.into()),
    }
}

async fn by_id(app: &App, id: UserId) -> Result<Result<UserId, Refused>, Problem> {
    let user = sqlx::query!("SELECT user_id FROM accounts WHERE user_id = $1", id.0)
        .fetch_optional(&app.books.user)
        .await?;
    let digits = id.to_string();
    let looks_rounded = digits
        .get(15..)
        .is_some_and(|rest| !rest.is_empty() && rest.bytes().all(|digit| digit == b'0'));
    Ok(match user {
        Some(_) => Ok(id),
        None if looks_rounded => Err(cells::destroyed(
            "The user id ends in zeros, as a spreadsheet keeps only 15 digits.",
        )),
        None => Err(Refused(Refusal::UnknownUser, "No account has this user id.".to_owned())),
    })
}

/// See how a bulk grant's file would be read
#[utoipa::path(post, path = "/api/v1/admin/bulk-grants/preview", tag = "console", security(("bearer" = ["operator"])),
    request_body(content = String, content_type = "text/csv", description = "The file's bytes"),
    responses(
        (status = OK, description = "Every row; those that would be granted are `pending`", body = Page<BulkGrantRow>),
        (status = UNPROCESSABLE_ENTITY, description = "`unreadable-file` or `too-many-rows`")))]
pub async fn preview_bulk_grant(
    State(app): State<App>,
    _: Operator,
    Body(bytes): Body,
) -> Result<Json<Page<BulkGrantRow>>, Problem> {
    Ok(Json(Page::whole(read(&app, bytes).await?)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RowFilter {
    state: Option<RowState>,
}

/// List a bulk grant's rows, each with its result
#[utoipa::path(get, path = "/api/v1/admin/bulk-grants/{id}/rows", tag = "console", security(("bearer" = ["operator"])),
    params(("id" = Uuid, Path), RowFilter, PageQuery),
    responses(
        (status = OK, description = "One page, in the file's order", body = Page<BulkGrantRow>),
        (status = NOT_FOUND, description = "No such bulk grant")))]
pub async fn list_bulk_grant_rows(
    State(app): State<App>,
    _: Operator,
    Path(id): Path<Uuid>,
    Query(filter): Query<RowFilter>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<BulkGrantRow>>, Problem> {
    batches::get(&app, id).await?;
    // Two files of one batch can share a line, so the cursor is the line and the item in one number.
    let rows = sqlx::query!(
        r#"SELECT (line::bigint << 32) + item AS "place!", line, recipient, user_id AS "user_id: UserId", days, exports,
                  state AS "state: RowState", refusal AS "refusal: Refusal", detail
           FROM bulk_grant_rows WHERE batch_id = $1 AND (line::bigint << 32) + item > $2 AND ($3::text IS NULL OR state = $3)
           ORDER BY line, item LIMIT $4"#,
        id,
        page.cursor()?.unwrap_or(0_i64),
        filter.state as _,
        page.rows_to_fetch(),
    );
    let Page { items, next_cursor } =
        page.page(rows.fetch_all(&app.db).await?, |row| row.place.to_string());
    let items = items.into_iter().map(|it| BulkGrantRow {
        line: it.line,
        recipient: it.recipient,
        user_id: it.user_id,
        days: it.days,
        exports: it.exports,
        state: it.state,
        refusal: it.refusal,
        detail: it.detail,
    });
    Ok(Json(Page { items: items.collect(), next_cursor }))
}
