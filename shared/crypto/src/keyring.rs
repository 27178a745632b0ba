//! The data keys at one moment. Each purpose has keys of its own, derived from them.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    Error,
    cipher::{self, Key},
};

pub struct Keyring {
    pub(crate) keys: BTreeMap<i16, Arc<Key>>,
    /// Any newer key is staged: it opens and verifies, and nothing more.
    pub(crate) current: i16,
}

impl Keyring {
    pub fn current(&self) -> i16 {
        self.current
    }

    pub fn versions(&self) -> impl Iterator<Item = i16> {
        self.keys.keys().copied()
    }

    /// For a value that need not outlast a rotation. `context` names its owner, so that a value
    /// copied to another row does not open.
    pub fn seal(&self, purpose: &str, plaintext: &[u8], context: &[u8]) -> Vec<u8> {
        let sealed = cipher::seal(&self.current_key(purpose), plaintext, context);
        [&self.current.to_be_bytes()[..], &sealed].concat()
    }

    pub fn open(&self, purpose: &str, sealed: &[u8], context: &[u8]) -> Result<Vec<u8>, Error> {
        let (version, sealed) = sealed.split_first_chunk().ok_or(Error::NotAuthentic)?;
        let key = self.keys.get(&i16::from_be_bytes(*version)).ok_or(Error::NotAuthentic)?;
        cipher::open(&cipher::derive(key, purpose), sealed, context)
    }

    pub fn keyed_hash(&self, purpose: &str, input: &[u8]) -> Vec<u8> {
        cipher::keyed_hash(&self.current_key(purpose), input)
    }

    /// One for each of [`Self::versions`], in that order.
    pub fn keyed_hashes(&self, purpose: &str, input: &[u8]) -> Vec<Vec<u8>> {
        self.derived(purpose).map(|(_, key)| cipher::keyed_hash(&key, input)).collect()
    }

    pub fn is_keyed_hash(&self, purpose: &str, input: &[u8], hash: &[u8]) -> bool {
        self.derived(purpose).any(|(_, key)| cipher::is_keyed_hash(&key, input, hash))
    }

    /// Each version's key for this purpose, such as the seed of a signing key.
    pub fn derived(&self, purpose: &str) -> impl Iterator<Item = (i16, Key)> {
        self.keys.iter().map(|(&version, key)| (version, cipher::derive(key, purpose)))
    }

    pub fn current_key(&self, purpose: &str) -> Key {
        cipher::derive(&self.keys[&self.current], purpose)
    }
}
