//! The key that wraps the data keys: in a file, or in AWS KMS, which it never leaves.

use std::{
    fmt::Display,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use aws_config::timeout::TimeoutConfig;
use aws_sdk_kms::{error::DisplayErrorContext, primitives::Blob, types::DataKeySpec};
use secrecy::ExposeSecret;

use crate::{
    Error,
    cipher::{self, Key},
};

const FILE: &str = "file";
/// The SDK limits only the time to connect.
const KMS_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub enum MasterKey {
    /// Made, with mode 0600, when the first data key is.
    File(PathBuf),
    Kms {
        client: aws_sdk_kms::Client,
        key_id: String,
    },
}

pub(crate) struct Wrapped {
    pub master: String,
    pub wrapped: Vec<u8>,
}

impl MasterKey {
    /// Credentials, region and endpoint come from where the AWS SDK always looks.
    pub async fn kms(key_id: String) -> Self {
        let timeouts = TimeoutConfig::builder().operation_timeout(KMS_TIMEOUT).build();
        let config = aws_config::from_env().timeout_config(timeouts).load().await;
        Self::Kms { client: aws_sdk_kms::Client::new(&config), key_id }
    }

    pub(crate) async fn generate(&self, purpose: &str) -> Result<Wrapped, Error> {
        match self {
            Self::File(path) => {
                create_if_absent(path).map_err(|cause| file_error(path, cause))?;
                let wrapped = cipher::seal(
                    &read(path)?,
                    cipher::random_key().expose_secret(),
                    purpose.as_bytes(),
                );
                Ok(Wrapped { master: FILE.to_owned(), wrapped })
            }
            Self::Kms { client, key_id } => {
                let request =
                    client.generate_data_key().key_id(key_id).key_spec(DataKeySpec::Aes256);
                let reply = request
                    .encryption_context("purpose", purpose)
                    .send()
                    .await
                    .map_err(kms_error)?;
                let (master, blob) =
                    reply.key_id.zip(reply.ciphertext_blob).ok_or_else(no_key_in_reply)?;
                Ok(Wrapped { master, wrapped: blob.into_inner() })
            }
        }
    }

    pub(crate) async fn unwrap_key(&self, purpose: &str, stored: Wrapped) -> Result<Key, Error> {
        match (self, stored.master == FILE) {
            (Self::File(path), true) => {
                cipher::open(&read(path)?, &stored.wrapped, purpose.as_bytes())
                    .ok()
                    .and_then(|bytes| cipher::key_from(&bytes))
                    .ok_or_else(|| {
                        file_error(path, "it is not the key that this data was stored under")
                    })
            }
            (Self::Kms { client, .. }, false) => {
                let request = client
                    .decrypt()
                    .key_id(stored.master)
                    .ciphertext_blob(Blob::new(stored.wrapped));
                let reply = request
                    .encryption_context("purpose", purpose)
                    .send()
                    .await
                    .map_err(kms_error)?;
                reply
                    .plaintext
                    .and_then(|key| cipher::key_from(key.as_ref()))
                    .ok_or_else(no_key_in_reply)
            }
            _ => Err(Error::OtherMaster(stored.master)),
        }
    }
}

fn read(path: &Path) -> Result<Key, Error> {
    let text = std::fs::read_to_string(path).map_err(|cause| file_error(path, cause))?;
    let key = hex::decode(text.trim()).ok().and_then(|bytes| cipher::key_from(&bytes));
    key.ok_or_else(|| file_error(path, "it must hold 64 hex digits"))
}

/// Of several processes that start together, one wins, and all read its key.
fn create_if_absent(path: &Path) -> std::io::Result<()> {
    if path.try_exists()? {
        return Ok(());
    }
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(draft, "{}", hex::encode(cipher::random_key().expose_secret()))?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(&path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => std::fs::File::open(folder)?.sync_all(),
    }
}

fn file_error(path: &Path, cause: impl Display) -> Error {
    Error::KeyFile { path: path.display().to_string(), cause: cause.to_string() }
}

fn kms_error(error: impl std::error::Error) -> Error {
    Error::Kms(DisplayErrorContext(error).to_string())
}

fn no_key_in_reply() -> Error {
    Error::Kms("the reply holds no 256-bit key".to_owned())
}
