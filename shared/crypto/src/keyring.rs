//! The data keys of one purpose. All that is sealed names its key's version.

use std::{collections::BTreeMap, sync::Arc};

use aws_lc_rs::hmac;
use secrecy::ExposeSecret;
use sqlx::PgPool;

use crate::{
    Error, MasterKey,
    cipher::{self, Key},
    master::Wrapped,
};

#[derive(Clone)]
pub struct Keyring {
    keys: Arc<BTreeMap<i16, Key>>,
    newest: i16,
}

impl Keyring {
    /// Makes the first key if there is none. A stored key that does not unwrap is an error, and
    /// never a reason to make another.
    pub async fn load(db: &PgPool, master: &MasterKey, purpose: &str) -> Result<Self, Error> {
        loop {
            let mut keys = BTreeMap::new();
            let stored = sqlx::query!(
                "SELECT version, master, wrapped FROM data_keys WHERE purpose = $1",
                purpose
            );
            for row in stored.fetch_all(db).await? {
                let wrapped = Wrapped { master: row.master, wrapped: row.wrapped };
                keys.insert(row.version, master.unwrap_key(purpose, wrapped).await?);
            }
            if let Some((&newest, _)) = keys.last_key_value() {
                return Ok(Self { keys: Arc::new(keys), newest });
            }
            let first = master.generate(purpose).await?;
            sqlx::query!(
                "INSERT INTO data_keys (purpose, version, master, wrapped) VALUES ($1, 1, $2, $3) ON CONFLICT DO NOTHING",
                purpose,
                first.master,
                first.wrapped,
            )
            .execute(db)
            .await?;
        }
    }

    /// `context` names the value's owner, so that a value copied to another row does not open.
    pub fn seal(&self, plaintext: &[u8], context: &[u8]) -> Vec<u8> {
        [
            &self.newest.to_be_bytes()[..],
            &cipher::seal(&self.keys[&self.newest], plaintext, context),
        ]
        .concat()
    }

    pub fn open(&self, sealed: &[u8], context: &[u8]) -> Result<Vec<u8>, Error> {
        let (version, sealed) = sealed.split_first_chunk().ok_or(Error::NotAuthentic)?;
        cipher::open(
            self.keys.get(&i16::from_be_bytes(*version)).ok_or(Error::NotAuthentic)?,
            sealed,
            context,
        )
    }

    /// HMAC-SHA256: equal for equal input, so it can be indexed, yet not guessable without the key.
    pub fn keyed_hash(&self, input: &[u8]) -> Vec<u8> {
        hmac::sign(&hmac_key(&self.keys[&self.newest]), input).as_ref().to_vec()
    }

    pub fn verify_keyed_hash(&self, input: &[u8], hash: &[u8]) -> bool {
        self.keys.values().any(|key| hmac::verify(&hmac_key(key), input, hash).is_ok())
    }

    /// The newest key's version and bytes, to seed a signing key.
    pub fn expose_newest(&self) -> (i16, &[u8; 32]) {
        (self.newest, self.keys[&self.newest].expose_secret())
    }
}

fn hmac_key(key: &Key) -> hmac::Key {
    hmac::Key::new(hmac::HMAC_SHA256, key.expose_secret())
}
