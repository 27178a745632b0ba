//! Values as bytes. A big one is compressed.

use std::{
    io::{self, Read},
    sync::Arc,
};

use flate2::{
    Compression,
    read::{DeflateDecoder, DeflateEncoder},
};
use serde::{Serialize, de::DeserializeOwned};

/// Redis serves one command at a time, so a value past this size holds up the others.
pub const BIG_BYTES: usize = 10 * 1024;

const PLAIN: u8 = b'=';
const DEFLATED: u8 = b'z';

pub trait Cached: Clone + Send + Sync + 'static {
    fn encode(&self) -> io::Result<Vec<u8>>;
    fn decode(bytes: &[u8]) -> io::Result<Self>;
}

impl<T: Serialize + DeserializeOwned + Clone + Send + Sync + 'static> Cached for T {
    fn encode(&self) -> io::Result<Vec<u8>> {
        pack(self)
    }

    fn decode(bytes: &[u8]) -> io::Result<Self> {
        unpack(bytes)
    }
}

/// Bytes that are stored as they are. Encrypted ones do not compress, so [`pack`] them first.
#[derive(Clone)]
pub struct Opaque(pub Arc<[u8]>);

impl Cached for Opaque {
    fn encode(&self) -> io::Result<Vec<u8>> {
        Ok(self.0.to_vec())
    }

    fn decode(bytes: &[u8]) -> io::Result<Self> {
        Ok(Self(bytes.into()))
    }
}

pub fn pack(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let json = serde_json::to_vec(value)?;
    if json.len() <= BIG_BYTES {
        return Ok([&[PLAIN], &json[..]].concat());
    }
    let mut packed = vec![DEFLATED];
    DeflateEncoder::new(&json[..], Compression::fast()).read_to_end(&mut packed)?;
    Ok(packed)
}

pub fn unpack<T: DeserializeOwned>(packed: &[u8]) -> io::Result<T> {
    match packed {
        [PLAIN, json @ ..] => Ok(serde_json::from_slice(json)?),
        [DEFLATED, deflated @ ..] => {
            let mut json = Vec::new();
            DeflateDecoder::new(deflated).read_to_end(&mut json)?;
            Ok(serde_json::from_slice(&json)?)
        }
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}
