//! A key for each person, wrapped by a data key. It is read for each use and never cached, so
//! destroying it takes effect everywhere at once.

use std::sync::Arc;

use secrecy::ExposeSecret;
use serde::{Serialize, de::DeserializeOwned};
use sqlx::PgConnection;

use crate::{
    Error, Keyring, Vault,
    cipher::{self, Key},
};

const WRAPPING: &str = "owner-key";

#[derive(Clone)]
pub struct OwnerKey {
    owner: i64,
    key: Arc<Key>,
}

impl OwnerKey {
    /// `place` names the column and row, so that a value copied to another does not open.
    pub fn seal(&self, place: &str, plaintext: &[u8]) -> Vec<u8> {
        cipher::seal(&cipher::derive(&self.key, "seal"), plaintext, &self.context(place))
    }

    pub fn open(&self, place: &str, sealed: &[u8]) -> Result<Vec<u8>, Error> {
        cipher::open(&cipher::derive(&self.key, "seal"), sealed, &self.context(place))
    }

    pub fn seal_json(&self, place: &str, value: &impl Serialize) -> sqlx::Result<Vec<u8>> {
        let json = serde_json::to_vec(value).map_err(|error| sqlx::Error::Encode(error.into()))?;
        Ok(self.seal(place, &json))
    }

    pub fn open_json<T: DeserializeOwned>(&self, place: &str, sealed: &[u8]) -> sqlx::Result<T> {
        // serde's own message can quote the text.
        serde_json::from_slice(&self.open(place, sealed)?).map_err(|error| {
            sqlx::Error::Decode(format!("{place} is unreadable at byte {}", error.column()).into())
        })
    }

    /// Lasts through every rotation, and says nothing once the key is destroyed.
    pub fn keyed_hash(&self, purpose: &str, input: &[u8]) -> Vec<u8> {
        cipher::keyed_hash(&self.hashing_key(purpose), input)
    }

    pub fn is_keyed_hash(&self, purpose: &str, input: &[u8], hash: &[u8]) -> bool {
        cipher::is_keyed_hash(&self.hashing_key(purpose), input, hash)
    }

    fn hashing_key(&self, purpose: &str) -> Key {
        cipher::derive(&self.key, &format!("hash {purpose}"))
    }

    fn context(&self, place: &str) -> Vec<u8> {
        [&self.owner.to_be_bytes()[..], place.as_bytes()].concat()
    }

    pub(crate) fn wrapped(&self, keys: &Keyring) -> Vec<u8> {
        keys.seal(WRAPPING, self.key.expose_secret(), &self.owner.to_be_bytes())
    }

    pub(crate) fn unwrapped(keys: &Keyring, owner: i64, wrapped: &[u8]) -> Result<Self, Error> {
        let bytes = keys.open(WRAPPING, wrapped, &owner.to_be_bytes())?;
        Ok(Self { owner, key: Arc::new(cipher::key_from(&bytes).ok_or(Error::NotAuthentic)?) })
    }
}

impl Vault {
    /// `None` if it was never made, or has been destroyed.
    pub async fn owner_key(
        &self,
        db: &mut PgConnection,
        owner: i64,
    ) -> sqlx::Result<Option<OwnerKey>> {
        let stored = sqlx::query_scalar!("SELECT wrapped FROM owner_keys WHERE owner = $1", owner);
        let Some(Some(wrapped)) = stored.fetch_optional(&mut *db).await? else { return Ok(None) };
        match OwnerKey::unwrapped(&self.keys(), owner, &wrapped) {
            Ok(key) => Ok(Some(key)),
            // This process may have slept through a rotation.
            Err(_) => Ok(Some(OwnerKey::unwrapped(&*self.reload(db).await?, owner, &wrapped)?)),
        }
    }

    /// Makes the key unless there is one. `None` if it has been destroyed.
    pub async fn create_owner_key(
        &self,
        tx: &mut PgConnection,
        owner: i64,
    ) -> sqlx::Result<Option<OwnerKey>> {
        let keys = self.hold(tx).await?;
        sqlx::query!(
            "INSERT INTO owner_keys VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            owner,
            keys.current,
            OwnerKey { owner, key: Arc::new(cipher::random_key()) }.wrapped(&keys),
        )
        .execute(&mut *tx)
        .await?;
        self.owner_key(tx, owner).await
    }

    pub async fn destroy_owner_key(&self, tx: &mut PgConnection, owner: i64) -> sqlx::Result<()> {
        sqlx::query!(
            "INSERT INTO owner_keys (owner) VALUES ($1)
             ON CONFLICT (owner) DO UPDATE SET key_version = NULL, wrapped = NULL",
            owner,
        )
        .execute(tx)
        .await
        .map(drop)
    }
}
