//! The key that wraps the data keys: in a file, or in AWS KMS, which it never leaves.

use std::{
    fmt::Display,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use aws_config::timeout::TimeoutConfig;
use aws_sdk_kms::{
    error::{DisplayErrorContext, ProvideErrorMetadata, SdkError},
    primitives::Blob,
    types::DataKeySpec,
};
use secrecy::ExposeSecret;

use crate::{
    Error,
    cipher::{self, Key},
};

const PURPOSE: &str = "data-key";
/// The SDK limits only the time to connect.
const KMS_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub enum MasterKey {
    File(PathBuf),
    Kms { client: aws_sdk_kms::Client, key_id: String },
}

impl MasterKey {
    /// Credentials, region and endpoint come from where the AWS SDK always looks.
    pub async fn kms(key_id: String) -> Self {
        let timeouts = TimeoutConfig::builder().operation_timeout(KMS_TIMEOUT).build();
        let config = aws_config::from_env().timeout_config(timeouts).load().await;
        Self::Kms { client: aws_sdk_kms::Client::new(&config), key_id }
    }

    /// Tells this key from every other, and gives nothing of it away.
    pub async fn name(&self) -> Result<String, Error> {
        match self {
            Self::File(path) => {
                let fingerprint = cipher::keyed_hash(&read(path)?, b"fingerprint");
                Ok(format!("file:{}", hex::encode(&fingerprint[..8])))
            }
            Self::Kms { client, key_id } => {
                let reply = client.describe_key().key_id(key_id).send().await.map_err(kms_error)?;
                reply.key_metadata.and_then(|key| key.arn).ok_or_else(no_key_in_reply)
            }
        }
    }

    /// Its name, if that is one of those `stored`.
    pub async fn name_among(&self, stored: &[String]) -> Result<String, Error> {
        let set = self.name().await?;
        if stored.contains(&set) {
            return Ok(set);
        }
        Err(Error::OtherMaster { set, stored: stored.to_vec() })
    }

    /// Only for a master key that wraps nothing yet. The file gets mode 0600.
    pub(crate) fn create_if_absent(&self) -> Result<(), Error> {
        match self {
            Self::File(path) => create_if_absent(path).map_err(|cause| file_error(path, cause)),
            Self::Kms { .. } => Ok(()),
        }
    }

    /// A new data key, wrapped.
    pub(crate) async fn generate(&self) -> Result<Vec<u8>, Error> {
        let Self::Kms { client, key_id } = self else {
            return self.wrap(&cipher::random_key()).await;
        };
        let request = client.generate_data_key().key_id(key_id).key_spec(DataKeySpec::Aes256);
        let reply = request.encryption_context("purpose", PURPOSE).send().await;
        reply.map_err(kms_error)?.ciphertext_blob.map(Blob::into_inner).ok_or_else(no_key_in_reply)
    }

    pub(crate) async fn wrap(&self, key: &Key) -> Result<Vec<u8>, Error> {
        let key = key.expose_secret();
        match self {
            Self::File(path) => Ok(cipher::seal(&read(path)?, key, PURPOSE.as_bytes())),
            Self::Kms { client, key_id } => {
                let request = client.encrypt().key_id(key_id).plaintext(Blob::new(&key[..]));
                let reply = request.encryption_context("purpose", PURPOSE).send().await;
                let blob = reply.map_err(kms_error)?.ciphertext_blob;
                blob.map(Blob::into_inner).ok_or_else(no_key_in_reply)
            }
        }
    }

    pub(crate) async fn unwrap_key(&self, wrapped: &[u8]) -> Result<Key, Error> {
        let bytes = match self {
            Self::File(path) => cipher::open(&read(path)?, wrapped, PURPOSE.as_bytes())?,
            Self::Kms { client, key_id } => {
                let request = client.decrypt().key_id(key_id).ciphertext_blob(Blob::new(wrapped));
                let reply = request.encryption_context("purpose", PURPOSE).send().await;
                reply.map_err(kms_error)?.plaintext.ok_or_else(no_key_in_reply)?.into_inner()
            }
        };
        cipher::key_from(&bytes).ok_or(Error::NotAuthentic)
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

/// Tells what waiting may mend from what it cannot. KMS throttles with a 400.
fn kms_error<E: ProvideErrorMetadata + std::error::Error + 'static>(error: SdkError<E>) -> Error {
    let will_pass = match &error {
        SdkError::TimeoutError(_) | SdkError::ResponseError(_) => true,
        SdkError::DispatchFailure(failure) => {
            failure.is_io() || failure.is_timeout() || failure.as_other().is_some()
        }
        SdkError::ServiceError(answer) => {
            answer.raw().status().is_server_error() || error.code() == Some("ThrottlingException")
        }
        _ => false,
    };
    let cause = match error.code() {
        Some(code) => format!("{code}: {}", error.message().unwrap_or_default()),
        None => DisplayErrorContext(&error).to_string(),
    };
    if will_pass { Error::KmsDown(cause) } else { Error::KmsRefused(cause) }
}

fn no_key_in_reply() -> Error {
    Error::KmsRefused("the reply holds no key".to_owned())
}
