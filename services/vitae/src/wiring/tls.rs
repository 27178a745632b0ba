//! The gateway's certificate, read again whenever its files change.

use std::{path::PathBuf, sync::Arc, time::Duration};

use anyhow::Context;
use parking_lot::RwLock;
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        crypto::aws_lc_rs,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};

use crate::settings::Settings;

const POLL: Duration = Duration::from_secs(2);

/// The chain and the key.
type Pem = [Vec<u8>; 2];

#[derive(Clone)]
pub struct Tls {
    files: Arc<[PathBuf; 2]>,
    acceptor: Arc<RwLock<TlsAcceptor>>,
}

impl Tls {
    /// `None` if TLS is not set up.
    pub fn load(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let files = match (&settings.tls_cert_file, &settings.tls_key_file) {
            (Some(chain), Some(key)) => [chain.clone(), key.clone()],
            (None, None) => return Ok(None),
            _ => anyhow::bail!("set both VITAE_TLS_CERT_FILE and VITAE_TLS_KEY_FILE, or neither"),
        };
        let acceptor = acceptor(&read(&files)?)?;
        Ok(Some(Self { files: Arc::new(files), acceptor: Arc::new(RwLock::new(acceptor)) }))
    }

    pub fn acceptor(&self) -> TlsAcceptor {
        self.acceptor.read().clone()
    }

    /// A pair that is half written, or does not match, leaves the old one in use.
    pub async fn keep_fresh(self) {
        let mut seen = read(&self.files).ok();
        loop {
            tokio::time::sleep(POLL).await;
            let pem = read(&self.files);
            if pem.as_ref().ok() == seen.as_ref() {
                continue;
            }
            seen = pem.as_ref().ok().cloned();
            match pem.and_then(|pem| acceptor(&pem)) {
                Ok(renewed) => {
                    *self.acceptor.write() = renewed;
                    tracing::info!("serving a new certificate");
                }
                Err(error) => tracing::warn!("keeping the old certificate: {error:#}"),
            }
        }
    }
}

fn read([chain, key]: &[PathBuf; 2]) -> anyhow::Result<Pem> {
    let read = |path: &PathBuf| {
        std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
    };
    Ok([read(chain)?, read(key)?])
}

fn acceptor([chain, key]: &Pem) -> anyhow::Result<TlsAcceptor> {
    let chain: Result<_, _> = CertificateDer::pem_slice_iter(chain).collect();
    let key = PrivateKeyDer::from_pem_slice(key)
        .context("VITAE_TLS_KEY_FILE holds no private key in PEM")?;
    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain.context("VITAE_TLS_CERT_FILE is not PEM")?, key)
        .context("VITAE_TLS_CERT_FILE holds no certificate for the key in VITAE_TLS_KEY_FILE")?;
    Ok(Arc::new(config).into())
}
