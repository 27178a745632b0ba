//! Salted Argon2id, off the async threads and only so many at once.

use std::sync::Arc;

use argon2::{
    Algorithm, Argon2, Block, Params, Version,
    password_hash::phc::{Output, PasswordHash, Salt},
};
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

/// Hashes running or waiting. Past this, the wait would outlast the caller.
const MAX_QUEUED: usize = 256;
const ALGORITHM: Algorithm = Algorithm::Argon2id;
const VERSION: Version = Version::V0x13;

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
    /// At most one for each core. New memory for each hash would have to be zeroed, and the
    /// allocator would keep one for every thread that ever hashed.
    spare_memory: Arc<Mutex<Vec<Vec<Block>>>>,
}

impl Passwords {
    pub fn new(cost: PasswordCost) -> Result<Self, PasswordError> {
        Ok(Self {
            params: Params::new(cost.memory_kib, cost.passes, 1, None).map_err(failure)?,
            queue: Arc::new(Semaphore::new(MAX_QUEUED)),
            cores: Arc::new(Semaphore::new(
                std::thread::available_parallelism().map_or(1, usize::from),
            )),
            spare_memory: Arc::default(),
        })
    }

    /// A PHC string, which holds its own salt and cost.
    pub async fn hash(&self, password: &SecretString) -> Result<String, PasswordError> {
        let salt = Salt::generate();
        let hash = PasswordHash {
            algorithm: ALGORITHM.ident(),
            version: Some(VERSION.into()),
            params: (&self.params).try_into().map_err(failure)?,
            salt: Some(salt),
            hash: Some(self.compute(password, salt, self.params.clone()).await?),
        };
        Ok(hash.to_string())
    }

    /// With no stored hash it takes just as long, so timing does not tell who has an account.
    pub async fn verify(
        &self,
        password: &SecretString,
        stored: Option<&str>,
    ) -> Result<Verdict, PasswordError> {
        let Some(stored) = stored else {
            return self.hash(password).await.map(|_| Verdict::Wrong);
        };
        let stored = PasswordHash::new(stored).map_err(failure)?;
        let used = Params::try_from(&stored).map_err(failure)?;
        let outdated = used.m_cost() < self.params.m_cost() || used.t_cost() < self.params.t_cost();
        let salt = stored.salt.ok_or_else(|| failure("a stored hash has no salt"))?;
        // Outputs compare in constant time.
        let right = Some(self.compute(password, salt, used).await?) == stored.hash;
        Ok(match (right, outdated) {
            (false, _) => Verdict::Wrong,
            (true, false) => Verdict::Right,
            (true, true) => Verdict::RightButOutdated,
        })
    }

    async fn compute(
        &self,
        password: &SecretString,
        salt: Salt,
        params: Params,
    ) -> Result<Output, PasswordError> {
        let _place = self.queue.try_acquire().map_err(|_| PasswordError::Overloaded)?;
        let core = self.cores.clone().acquire_owned().await.map_err(failure)?;
        // Keyboards differ in how they compose accents.
        let password = SecretString::from(password.expose_secret().nfc().collect::<String>());
        let spare_memory = self.spare_memory.clone();
        let task = tokio::task::spawn_blocking(move || {
            let _core = core;
            let mut memory = spare_memory.lock().pop().unwrap_or_default();
            memory.resize(params.block_count(), Block::default());
            let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
            let hashed = Argon2::new(ALGORITHM, VERSION, params).hash_password_into_with_memory(
                password.expose_secret().as_bytes(),
                &salt,
                &mut output,
                &mut memory,
            );
            spare_memory.lock().push(memory);
            hashed.map(|()| output)
        });
        Output::new(&task.await.map_err(failure)?.map_err(failure)?).map_err(failure)
    }
}

fn failure(cause: impl ToString) -> PasswordError {
    PasswordError::Argon2(cause.to_string())
}
