//! The `resume_shares` table. Every visit to a live link reads it, so a revoked link stops at once.
//!
//! A link is found by the hash of its token, so a copy of the table opens none.

use aws_lc_rs::digest::{SHA256, digest};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use cache::Known;
use chrono::{DateTime, Utc};
use contracts::UserId;
use crypto::Vault;
use sqlx::types::Json;
use sqlx::{PgConnection, PgPool};
use uuid::Uuid;

use super::Detail;
use crate::owner::Owner;
use crate::store::Resume;

pub const MAX_LINKS: i64 = 20;
/// Any number that nothing else in this database locks. Users' ids, which are locked too, are positive.
const NUMBERING_LOCK: i64 = -1;
const SECRETS: &str = "link";

pub struct Link {
    pub token: String,
    /// What the right password is exchanged for.
    pub access_key: String,
    pub row: Row,
}

pub struct Row {
    pub token_hash: Vec<u8>,
    pub resume_id: Uuid,
    pub hidden: Json<Vec<Detail>>,
    pub indexable: bool,
    pub password_hash: Option<String>,
    secrets: Vec<u8>,
    pub views: i64,
    pub created_at: DateTime<Utc>,
}

/// A checked query for whole [`Row`]s, with these words before and after the list of columns.
macro_rules! query_rows {
    ($before:literal, $after:literal $(, $argument:expr)* $(,)?) => {
        sqlx::query_as!(
            Row,
            $before + r#" token_hash, resume_id, hidden AS "hidden: _", indexable, password_hash, secrets, views, created_at "# + $after
            $(, $argument)*
        )
    };
}

impl Row {
    fn open(self, owner: &Owner) -> sqlx::Result<Link> {
        let (token, access_key) = owner.open(SECRETS, self.resume_id, &self.secrets)?;
        Ok(Link { token, access_key, row: self })
    }
}

/// `None` if the resume has all the links that it may. After the commit, wait for [`Known::LAG`].
pub async fn insert(
    tx: &mut PgConnection,
    resume: &Resume,
    hidden: &[Detail],
    indexable: bool,
    password_hash: Option<String>,
) -> sqlx::Result<Option<Link>> {
    let (token, hidden) = (secret(), serde_json::to_value(hidden).map_err(sqlx::Error::decode)?);
    sqlx::query!("SELECT FROM pg_advisory_xact_lock($1)", NUMBERING_LOCK).execute(&mut *tx).await?;
    let row = query_rows!(
        "INSERT INTO resume_shares (token_hash, resume_id, hidden, indexable, password_hash, secrets)
         SELECT $1, $2, $3, $4, $5, $6 WHERE (SELECT count(*) FROM resume_shares WHERE resume_id = $2) < $7 RETURNING",
        "",
        hash(&token),
        resume.id,
        hidden,
        indexable,
        password_hash,
        resume.owner.seal(SECRETS, resume.id, &(&token, secret()))?,
        MAX_LINKS,
    );
    row.fetch_optional(tx).await?.map(|row| row.open(&resume.owner)).transpose()
}

fn secret() -> String {
    BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 18]>())
}

fn hash(token: &str) -> Vec<u8> {
    digest(&SHA256, token.as_bytes()).as_ref().to_vec()
}

pub async fn list(db: &PgPool, resume: &Resume) -> sqlx::Result<Vec<Link>> {
    let rows = query_rows!(
        "SELECT",
        "FROM resume_shares WHERE resume_id = $1 ORDER BY created_at DESC",
        resume.id
    );
    rows.try_map(|row| row.open(&resume.owner)).fetch_all(db).await
}

/// The hashes of the links made after that number, for [`Known`].
pub async fn made_after(db: &PgPool, number: i64) -> sqlx::Result<Vec<(i64, Vec<u8>)>> {
    let links = sqlx::query!(
        "SELECT number, token_hash FROM resume_shares WHERE number > $1 ORDER BY number LIMIT $2",
        number,
        Known::PAGE as i64,
    );
    links.map(|link| (link.number, link.token_hash)).fetch_all(db).await
}

/// The link, and whose it is.
pub async fn find(
    vault: &Vault,
    known: &Known,
    token: &str,
) -> sqlx::Result<Option<(Link, Owner)>> {
    let (db, hash) = (vault.db(), hash(token));
    let row =
        query_rows!("SELECT", "FROM resume_shares WHERE token_hash = $1", hash).fetch_optional(db);
    let Some(row) = known.find(&hash, |number| made_after(db, number), row).await? else {
        return Ok(None);
    };
    let user = sqlx::query_scalar!("SELECT user_id FROM resumes WHERE id = $1", row.resume_id);
    let Some(user) = user.fetch_optional(vault.db()).await? else { return Ok(None) };
    Owner::find(vault, UserId(user)).await?.map(|owner| Ok((row.open(&owner)?, owner))).transpose()
}

/// False if there was no such link.
pub async fn delete(db: &PgPool, resume: &Resume, token: &str) -> sqlx::Result<bool> {
    let deleted = sqlx::query!(
        "DELETE FROM resume_shares WHERE token_hash = $1 AND resume_id = $2",
        hash(token),
        resume.id
    );
    Ok(deleted.execute(db).await?.rows_affected() == 1)
}

/// A view neither waits nor fails for its count: of two at the same instant, one may be missed.
pub async fn count_view(db: &PgPool, link: &Link) {
    let counted = sqlx::query!(
        "UPDATE resume_shares SET views = views + 1
         WHERE token_hash = (SELECT token_hash FROM resume_shares WHERE token_hash = $1 FOR UPDATE SKIP LOCKED)",
        link.row.token_hash,
    );
    resilience::failsafe("counting a view", counted.execute(db)).await;
}
