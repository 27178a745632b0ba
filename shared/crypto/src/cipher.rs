//! AES-256-GCM with a random nonce in front of each ciphertext.

use aes_gcm::{
    Aes256Gcm,
    aead::{Aead, KeyInit, Payload},
};
use aws_lc_rs::hmac;
use secrecy::{ExposeSecret, SecretBox};

use crate::Error;

pub type Key = SecretBox<[u8; 32]>;

pub fn random_key() -> Key {
    Key::init_with_mut(|bytes| rand::fill(bytes))
}

pub fn key_from(bytes: &[u8]) -> Option<Key> {
    Some(Key::new(Box::new(bytes.try_into().ok()?)))
}

/// An independent key for one purpose: no derived key tells anything of another.
pub fn derive(key: &Key, purpose: &str) -> Key {
    Key::init_with_mut(|bytes| bytes.copy_from_slice(&keyed_hash(key, purpose.as_bytes())))
}

/// HMAC-SHA256: equal for equal input, so it can be indexed, yet not guessable without the key.
pub fn keyed_hash(key: &Key, input: &[u8]) -> Vec<u8> {
    hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key.expose_secret()), input).as_ref().to_vec()
}

pub fn is_keyed_hash(key: &Key, input: &[u8], hash: &[u8]) -> bool {
    hmac::verify(&hmac::Key::new(hmac::HMAC_SHA256, key.expose_secret()), input, hash).is_ok()
}

pub fn seal(key: &Key, plaintext: &[u8], context: &[u8]) -> Vec<u8> {
    let nonce: [u8; 12] = rand::random();
    let ciphertext = Aes256Gcm::new(key.expose_secret().into())
        .encrypt(&nonce.into(), Payload { msg: plaintext, aad: context })
        .expect("only a message over 64 GiB fails");
    [&nonce[..], &ciphertext].concat()
}

pub fn open(key: &Key, sealed: &[u8], context: &[u8]) -> Result<Vec<u8>, Error> {
    let (nonce, ciphertext) = sealed.split_first_chunk::<12>().ok_or(Error::NotAuthentic)?;
    Aes256Gcm::new(key.expose_secret().into())
        .decrypt(nonce.into(), Payload { msg: ciphertext, aad: context })
        .map_err(|_| Error::NotAuthentic)
}
