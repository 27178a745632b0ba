//! Passwords that cannot be read back, and fields that only the running service can read.
//!
//! A [`MasterKey`] wraps a database's data keys, which its [`Vault`] unwraps once: no row costs a
//! call to KMS. A data key wraps an [`OwnerKey`] for each person, so rotating it rewrites one short
//! row a person, and destroying that row makes all of their data unreadable.
//!
//! **Guarantee.** Without the master key, a copy of the database opens nothing. A value that was
//! changed, or moved to another owner or place, does not open.
//!
//! **Limits.** A running process holds its data keys in memory. A lost master key loses all data,
//! and an old backup still holds a destroyed key.

mod cipher;
mod keyring;
mod master;
mod moving;
mod owners;
mod password;
mod rotation;
#[cfg(test)]
mod tests;
mod vault;

pub use keyring::Keyring;
pub use master::MasterKey;
pub use owners::OwnerKey;
pub use password::{PasswordCost, PasswordError, Passwords, Verdict};
pub use rotation::KeyStatus;
use sqlx::migrate::Migrator;
pub use vault::{Vault, masters_of};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the value was changed, moved, or sealed under another key")]
    NotAuthentic,
    #[error("the master key file {path}: {cause}")]
    KeyFile { path: String, cause: String },
    #[error("AWS KMS refused: {0}")]
    KmsRefused(String),
    #[error("AWS KMS is out of reach: {0}")]
    KmsDown(String),
    #[error("the master key that is set, {set}, is not the one that this data is stored under: {}", stored.join(" or "))]
    OtherMaster { set: String, stored: Vec<String> },
    #[error("there are no keys yet; the first start makes them")]
    NoKeys,
    #[error("a move of the master key is not finished")]
    MoveUnfinished,
    #[error("a running service still uses the master key {0}")]
    MasterInUse(String),
    #[error("a rotation began meanwhile; try again")]
    RotatedMeanwhile,
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

/// To a query's caller, a value that does not open is a column that does not decode.
impl From<Error> for sqlx::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Database(error) => error,
            other => Self::decode(other),
        }
    }
}

pub fn migrator() -> Migrator {
    let mut migrator = sqlx::migrate!();
    migrator.dangerous_set_table_name("_crypto_migrations");
    migrator
}
