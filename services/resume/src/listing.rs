//! The list of a user's resumes, made from a short heading that is stored beside each.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, Utc};
use differences::Differences;
use document::{Document, Language};
use serde::{Deserialize, Serialize};
use sqlx::PgPool;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::owner::Owner;

const COLUMN: &str = "heading";

#[derive(Serialize, ToSchema)]
pub struct ResumeSummary {
    pub id: Uuid,
    pub version: i64,
    pub title: String,
    /// The name of the person whose resume it is.
    pub name: String,
    pub language: Language,
    pub template: String,
    /// The resume that this is a linked copy of.
    #[schema(required)]
    pub main_id: Option<Uuid>,
    #[schema(required)]
    pub main_title: Option<String>,
    pub updated_at: DateTime<Utc>,
}

/// A linked copy's has only what differs, so it stays true when the main resume changes.
#[derive(Default, Serialize, Deserialize)]
pub struct Heading {
    title: Option<String>,
    name: Option<String>,
    language: Option<Language>,
    template: Option<String>,
}

impl Heading {
    pub fn of(document: &Document) -> Self {
        Self {
            title: Some(document.title.clone()),
            name: Some(document.basics.name.clone()),
            language: Some(document.language),
            template: Some(document.design.template.clone()),
        }
    }

    pub fn of_copy(differences: &Differences) -> serde_json::Result<Self> {
        let changed = &serde_json::to_value(differences)?["changed"]["resume"];
        Ok(Self {
            title: Option::deserialize(&changed["title"]["value"])?,
            name: Option::deserialize(&changed["basics.name"]["value"])?,
            language: Option::deserialize(&changed["language"]["value"])?,
            template: Option::deserialize(&changed["design.template"]["value"][0])?,
        })
    }

    pub fn seal(&self, owner: &Owner, id: Uuid) -> sqlx::Result<Vec<u8>> {
        owner.seal(COLUMN, id, self)
    }
}

pub async fn list(
    db: &PgPool,
    owner: &Owner,
    after: Option<Cursor>,
    limit: i64,
) -> sqlx::Result<Vec<ResumeSummary>> {
    let (updated_at, id) = after.map(|Cursor(updated_at, id)| (updated_at, id)).unzip();
    sqlx::query!(
        r#"SELECT r.id, r.updated_at, r.main_id, r.heading, main.heading AS "main_heading?",
                  r.version + coalesce(main.version, 0) AS "version!"
           FROM resumes r LEFT JOIN resumes main ON main.id = r.main_id
           WHERE r.user_id = $1 AND ($2::timestamptz IS NULL OR (r.updated_at, r.id) < ($2, $3))
           ORDER BY r.updated_at DESC, r.id DESC LIMIT $4"#,
        owner.id.0,
        updated_at,
        id,
        limit,
    )
    .try_map(|row| {
        let own: Heading = owner.open(COLUMN, row.id, &row.heading)?;
        let main = match row.main_id.zip(row.main_heading) {
            Some((main_id, sealed)) => owner.open(COLUMN, main_id, &sealed)?,
            None => Heading::default(),
        };
        Ok(ResumeSummary {
            id: row.id,
            version: row.version,
            title: own.title.or(main.title.clone()).unwrap_or_default(),
            name: own.name.or(main.name).unwrap_or_default(),
            language: own.language.or(main.language).unwrap_or_default(),
            template: own.template.or(main.template).unwrap_or_default(),
            main_id: row.main_id,
            main_title: main.title,
            updated_at: row.updated_at,
        })
    })
    .fetch_all(db)
    .await
}

/// A place in the list: the last resume of the page before.
pub struct Cursor(pub DateTime<Utc>, pub Uuid);

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}_{}", self.0.timestamp_micros(), self.1)
    }
}

impl FromStr for Cursor {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (micros, id) = text.split_once('_').ok_or(())?;
        let micros = micros.parse().ok().filter(|micros| *micros >= 0);
        let time = micros.and_then(DateTime::from_timestamp_micros);
        time.zip(id.parse().ok()).map(|(time, id)| Self(time, id)).ok_or(())
    }
}
