//! Salted Argon2id, off the async threads and only so many at once.

use std::sync::Arc;

use argon2::{
    Algorithm, Argon2, Params, Version,
    password_hash::{self, PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

/// Hashes running or waiting. Past this, the wait would outlast the caller.
const MAX_QUEUED: usize = 256;

#[derive(Debug, Clone, Copy)]
pub struct PasswordCost {
    pub memory_kib: u32,
    pub passes: u32,
}

#[derive(Debug, thiserror::Error)]
pub enum PasswordError {
    #[error("too many passwords are waiting to be hashed")]
    Overloaded,
    #[error("Argon2: {0}")]
    Argon2(String),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Wrong,
    Right,
    /// Right, but hashed at a lower cost than today's: store a new hash.
    RightButOutdated,
}

#[derive(Clone)]
pub struct Passwords {
    params: Params,
    queue: Arc<Semaphore>,
    cores: Arc<Semaphore>,
    dummy_hash: Arc<str>,
}

impl Passwords {
    pub async fn new(cost: PasswordCost) -> Result<Self, PasswordError> {
        let mut passwords = Self {
            params: Params::new(cost.memory_kib, cost.passes, 1, None).map_err(failure)?,
            queue: Arc::new(Semaphore::new(MAX_QUEUED)),
            cores: Arc::new(Semaphore::new(
                std::thread::available_parallelism().map_or(1, usize::from),
            )),
            dummy_hash: Arc::from(""),
        };
        passwords.dummy_hash =
            passwords.hash(&hex::encode(rand::random::<[u8; 32]>()).into()).await?.into();
        Ok(passwords)
    }

    /// A PHC string, which holds its own salt and cost.
    pub async fn hash(&self, password: &SecretString) -> Result<String, PasswordError> {
        self.compute(password, |argon2, password| Ok(argon2.hash_password(password)?.to_string()))
            .await
    }

    /// With no stored hash it takes just as long, so timing does not tell who has an account.
    pub async fn verify(
        &self,
        password: &SecretString,
        stored: Option<&str>,
    ) -> Result<Verdict, PasswordError> {
        let hash = PasswordHash::new(stored.unwrap_or(&self.dummy_hash)).map_err(failure)?;
        let used = Params::try_from(&hash).map_err(failure)?;
        let outdated = used.m_cost() < self.params.m_cost() || used.t_cost() < self.params.t_cost();
        let right = self.compute(password, move |argon2, password| {
            Ok(argon2.verify_password(password, &hash).is_ok())
        });
        Ok(match (right.await?, outdated) {
            (false, _) => Verdict::Wrong,
            (true, false) => Verdict::Right,
            (true, true) => Verdict::RightButOutdated,
        })
    }

    async fn compute<T: Send + 'static>(
        &self,
        password: &SecretString,
        work: impl FnOnce(Argon2, &[u8]) -> password_hash::Result<T> + Send + 'static,
    ) -> Result<T, PasswordError> {
        let _place = self.queue.try_acquire().map_err(|_| PasswordError::Overloaded)?;
        let core = self.cores.clone().acquire_owned().await.map_err(failure)?;
        // Keyboards differ in how they compose accents.
        let password = SecretString::from(password.expose_secret().nfc().collect::<String>());
        let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, self.params.clone());
        let task = tokio::task::spawn_blocking(move || {
            let _core = core;
            work(argon2, password.expose_secret().as_bytes())
        });
        task.await.map_err(failure)?.map_err(failure)
    }
}

fn failure(cause: impl ToString) -> PasswordError {
    PasswordError::Argon2(cause.to_string())
}
