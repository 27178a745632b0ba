//! Faults as they are stored and shown.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use contracts::{OrderNo, UserId};
use serde::{Deserialize, Serialize};
use sqlx::{PgPool, types::Json};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    fault::{Entity, Fault, Kind},
    repair::RepairKind,
};

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Finding {
    pub id: Uuid,
    pub kind: Kind,
    /// The number, id or SKU that it is about.
    pub subject: String,
    /// What was found, in English.
    pub detail: String,
    #[schema(required)]
    pub order_no: Option<OrderNo>,
    #[schema(required)]
    pub user_id: Option<UserId>,
    /// Null if it has no safe repair.
    #[schema(required)]
    pub repair: Option<RepairKind>,
    pub opened_at: DateTime<Utc>,
    /// When the repair was last asked for.
    #[schema(required)]
    pub repaired_at: Option<DateTime<Utc>>,
    #[schema(required)]
    pub dismissed_at: Option<DateTime<Utc>>,
    #[schema(required)]
    pub closed_at: Option<DateTime<Utc>>,
}

/// A checked query for whole [`Finding`]s, with these words before and after the list of columns.
macro_rules! query_findings {
    ($before:literal, $after:literal $(, $argument:expr)* $(,)?) => {
        sqlx::query_as!(
            $crate::Finding,
            $before + r#" id, kind AS "kind: _", subject, detail, order_no AS "order_no: _", user_id AS "user_id: _",
                repair->>'call' AS "repair: _", opened_at, repaired_at, dismissed_at, closed_at "# + $after
            $(, $argument)*
        )
    };
}
pub(crate) use query_findings;

/// Those that an operator has dismissed are left out.
pub async fn count_open_findings(db: &PgPool) -> sqlx::Result<i64> {
    let open = sqlx::query_scalar!(
        r#"SELECT count(*) AS "open!" FROM findings WHERE closed_at IS NULL AND dismissed_at IS NULL"#
    );
    open.fetch_one(db).await
}

/// Opens the fault's finding, or brings the open one up to date.
pub async fn open(db: &PgPool, entity: Entity, fault: &Fault) -> sqlx::Result<Finding> {
    query_findings!(
        "INSERT INTO findings (id, entity, key, kind, subject, detail, order_no, user_id, repair)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
         ON CONFLICT (entity, key, kind, subject) WHERE closed_at IS NULL DO UPDATE
         SET detail = $6, repair = $9, dismissed_at = CASE WHEN findings.detail = $6 THEN findings.dismissed_at END
         RETURNING",
        "",
        Uuid::now_v7(),
        entity as _,
        fault.key,
        fault.kind as _,
        fault.subject,
        fault.detail,
        fault.order_no.as_ref().map(OrderNo::as_str),
        fault.user_id.map(|user| user.0),
        fault.repair.as_ref().map(Json) as _,
    )
    .fetch_one(db)
    .await
}

pub struct Open {
    pub id: Uuid,
    pub identity: (String, Kind, String),
}

pub async fn open_of(
    db: &PgPool,
    entity: Entity,
    keys: &[String],
    users: Option<&[UserId]>,
) -> sqlx::Result<Vec<Open>> {
    sqlx::query!(
        r#"SELECT id, key, kind AS "kind: Kind", subject FROM findings
           WHERE closed_at IS NULL AND entity = $1 AND key = ANY ($2)
             AND ($3::bigint[] IS NULL OR user_id = ANY ($3) OR entity = 'offer')"#,
        entity as _,
        keys,
        users as _,
    )
    .map(|row| Open { id: row.id, identity: (row.key, row.kind, row.subject) })
    .fetch_all(db)
    .await
}

pub async fn close_absent(db: &PgPool, open: &[Open], faults: &[Fault]) -> sqlx::Result<()> {
    let present: HashSet<_> = faults.iter().map(Fault::identity).collect();
    let gone: Vec<_> =
        open.iter().filter(|it| !present.contains(&it.identity)).map(|it| it.id).collect();
    if !gone.is_empty() {
        sqlx::query!(
            "UPDATE findings SET closed_at = now() WHERE id = ANY ($1) AND closed_at IS NULL",
            &gone
        )
        .execute(db)
        .await?;
    }
    Ok(())
}

pub async fn note_repair(db: &PgPool, id: Uuid) -> sqlx::Result<Option<DateTime<Utc>>> {
    sqlx::query_scalar!(
        "UPDATE findings SET repaired_at = now() WHERE id = $1 RETURNING repaired_at",
        id
    )
    .fetch_one(db)
    .await
}
