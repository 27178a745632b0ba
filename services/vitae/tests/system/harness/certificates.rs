//! An authority that only these tests trust.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

static AUTHORITY: LazyLock<CertifiedIssuer<KeyPair>> = LazyLock::new(|| {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, "Vitae's tests");
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
});

pub fn authority() -> reqwest::Certificate {
    reqwest::Certificate::from_der(AUTHORITY.der()).unwrap()
}

pub struct Certificate {
    pub der: Vec<u8>,
    pub chain: PathBuf,
    pub key: PathBuf,
    pub authority: PathBuf,
}

/// Writes a new one for this host into the folder, over any that is there.
pub fn issue(folder: &Path, host: &str) -> Certificate {
    let key = KeyPair::generate().unwrap();
    let signed =
        CertificateParams::new([host.to_owned()]).unwrap().signed_by(&key, &AUTHORITY).unwrap();
    let write = |name: &str, pem: String| {
        servers::files::replace_private(&folder.join(name), &pem).unwrap();
        folder.join(name)
    };
    Certificate {
        der: signed.der().to_vec(),
        chain: write("server.crt", signed.pem()),
        key: write("server.key", key.serialize_pem()),
        authority: write("authority.crt", AUTHORITY.pem()),
    }
}
