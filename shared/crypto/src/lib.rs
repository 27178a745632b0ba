//! Passwords that cannot be read back, and fields that only the running service can read.
//!
//! A [`MasterKey`] wraps data keys, which a service unwraps once at start into a [`Keyring`] for
//! each purpose. No row costs a call to KMS.

mod cipher;
mod keyring;
mod master;
mod password;
#[cfg(test)]
mod tests;

pub use keyring::Keyring;
pub use master::MasterKey;
pub use password::{PasswordCost, PasswordError, Passwords, Verdict};
use sqlx::{PgPool, migrate::MigrateError};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the value was changed, moved, or sealed under another key")]
    NotAuthentic,
    #[error("the master key file {path}: {cause}")]
    KeyFile { path: String, cause: String },
    #[error("AWS KMS: {0}")]
    Kms(String),
    #[error(
        "the stored data keys belong to the master key `{0}`, which is not the one that is set"
    )]
    OtherMaster(String),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

pub async fn migrate(db: &PgPool) -> Result<(), MigrateError> {
    sqlx::migrate!().dangerous_set_table_name("_crypto_migrations").run(db).await
}
