//! A user with their key. All that this service stores of a person is sealed under it.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use contracts::{Caller, UserId};
use crypto::{OwnerKey, Vault};
use idempotency::{Answer, Error};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{PgConnection, PgPool};
use uuid::Uuid;
use web::Problem;

use crate::App;

#[derive(Clone)]
pub struct Owner {
    pub id: UserId,
    pub key: OwnerKey,
}

impl FromRequestParts<App> for Owner {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let Caller(id) = Caller::from_request_parts(parts, app).await?;
        if let Some(owner) = Self::find(&app.vault, id).await? {
            return Ok(owner);
        }
        let mut tx = app.platform.db.begin().await?;
        let key = app.vault.create_owner_key(&mut tx, id.0).await?;
        tx.commit().await?;
        Ok(Self { id, key: key.ok_or_else(Problem::unauthenticated)? })
    }
}

impl Owner {
    /// `None` for a user who has stored nothing, or has been erased.
    pub async fn find(vault: &Vault, id: UserId) -> sqlx::Result<Option<Self>> {
        let key = vault.owner_key(&mut *vault.db().acquire().await?, id.0).await?;
        Ok(key.map(|key| Self { id, key }))
    }

    pub fn seal(&self, column: &str, row: Uuid, value: &impl Serialize) -> sqlx::Result<Vec<u8>> {
        self.key.seal_json(&format!("{column} {row}"), value)
    }

    pub fn open<T: DeserializeOwned>(
        &self,
        column: &str,
        row: Uuid,
        sealed: &[u8],
    ) -> sqlx::Result<T> {
        self.key.open_json(&format!("{column} {row}"), sealed)
    }

    pub fn request(&self, key: &str, content: impl AsRef<[u8]>) -> SealedRequest<'_> {
        let name = hex::encode(self.key.keyed_hash("idempotency-key", key.as_bytes()));
        let fingerprint = self.key.keyed_hash("request", content.as_ref());
        SealedRequest {
            request: idempotency::Request::new(self.id, &name, fingerprint),
            key: &self.key,
            name,
        }
    }
}

/// An idempotent request whose stored key, fingerprint and answer tell nothing.
pub struct SealedRequest<'a> {
    request: idempotency::Request,
    key: &'a OwnerKey,
    name: String,
}

impl SealedRequest<'_> {
    pub async fn claim(&self, tx: &mut PgConnection) -> Result<Option<Answer>, Error> {
        self.opened(self.request.claim(tx).await?)
    }

    pub async fn first_answer(&self, db: &PgPool) -> Result<Option<Answer>, Error> {
        self.opened(self.request.first_answer(db).await?)
    }

    pub async fn store(&self, tx: &mut PgConnection, answer: &Answer) -> sqlx::Result<()> {
        let sealed =
            Answer { status: answer.status, body: self.key.seal(&self.name, &answer.body) };
        self.request.store(tx, &sealed).await
    }

    fn opened(&self, stored: Option<Answer>) -> Result<Option<Answer>, Error> {
        let Some(Answer { status, body }) = stored else { return Ok(None) };
        Ok(Some(Answer {
            status,
            body: self.key.open(&self.name, &body).map_err(sqlx::Error::from)?,
        }))
    }
}
