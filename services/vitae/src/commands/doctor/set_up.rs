//! What the settings and their files show by themselves.

use std::{os::unix::fs::PermissionsExt, path::Path};

use anyhow::{Context, ensure};
use tokio_rustls::rustls::{
    client::verify_server_name,
    pki_types::{CertificateDer, ServerName, pem::PemObject},
    server::ParsedCertificate,
};
use url::{Host, Url};

use super::Report;
use crate::{
    settings::Settings,
    wiring::{links, sandbox, tls::Tls},
};

const RENEW_WITHIN_DAYS: i64 = 7;

pub fn check(report: &mut Report, settings: &Settings) {
    let apart =
        sandbox::refuse_real_keys(settings).and_then(|()| sandbox::keep_directory_apart(settings));
    report.check(
        "sandbox and real data are apart",
        apart,
        "Give the sandbox settings and a data directory of its own.",
    );
    report.check("the public address", public_address(settings), "Set VITAE_PUBLIC_URL to https://…, and either VITAE_TLS_CERT_FILE and VITAE_TLS_KEY_FILE, or a proxy's address in VITAE_TRUSTED_PROXIES.");
    if settings.tls_cert_file.is_some() || settings.tls_key_file.is_some() {
        report.check(
            "the certificate",
            certificate(settings),
            "Get one for the public URL's host, and put its chain and key in the two files.",
        );
    }
    if !settings.peers.is_empty() {
        report.check(
            "the cluster secret",
            links::secret(settings).map(drop),
            "Give every service the same output of `openssl rand -hex 32`.",
        );
    }
    let key_file =
        settings.master_key_file.clone().unwrap_or_else(|| settings.data_dir.join("master.key"));
    for path in [Some(&key_file), settings.tls_key_file.as_ref(), settings.config.as_ref()]
        .into_iter()
        .flatten()
    {
        if path.exists() {
            report.check(
                &format!("the mode of {}", path.display()),
                is_private(path),
                "Run `chmod o-rwx` on it.",
            );
        }
    }

    if !settings.rate_limits {
        report.note("VITAE_RATE_LIMITS is off: nothing limits guesses or SMS.");
    }
    let is_verified = |url: &Url| {
        url.query_pairs().any(|(name, value)| name == "sslmode" && value == "verify-full")
    };
    if settings.postgres_url.as_ref().is_some_and(|url| !is_local(url) && !is_verified(url)) {
        report.note("PostgreSQL is on another host, and its URL has no sslmode=verify-full.");
    }
    if settings.redis_url.as_ref().is_some_and(|url| !is_local(url) && url.scheme() != "rediss") {
        report.note("Redis is on another host, and its URL is not rediss://.");
    }
}

fn public_address(settings: &Settings) -> anyhow::Result<()> {
    let is_open = !settings.host.is_loopback()
        || settings.public_url.as_ref().is_some_and(|url| !is_local(url));
    let has_tls = settings.tls_cert_file.is_some();
    let Some(url) = &settings.public_url else {
        ensure!(!is_open, "it is not set, so links and providers' notifications would go astray");
        return Ok(());
    };
    ensure!(url.scheme() == "https" || !has_tls, "it is {url}, but the gateway serves HTTPS");
    ensure!(url.scheme() == "https" || is_local(url), "it is {url}, so passwords travel in clear");
    ensure!(
        url.scheme() != "https" || has_tls || !settings.gateway.trusted_proxies.is_empty(),
        "a proxy serves it but none is listed, so all visitors share one address and its limits"
    );
    Ok(())
}

fn certificate(settings: &Settings) -> anyhow::Result<()> {
    Tls::load(settings)?;
    let der =
        CertificateDer::from_pem_file(settings.tls_cert_file.as_ref().context("it is not set")?)?;
    let (_, certificate) = x509_parser::parse_x509_certificate(&der)?;
    let days_left =
        certificate.validity().time_to_expiration().context("it is out of date")?.whole_days();
    ensure!(days_left >= RENEW_WITHIN_DAYS, "it ends in {days_left} days");
    if let Some(host) = settings.public_url.as_ref().and_then(Url::host_str) {
        let name = ServerName::try_from(host.trim_matches(['[', ']']))?;
        verify_server_name(&ParsedCertificate::try_from(&der)?, &name)?;
    }
    Ok(())
}

fn is_private(path: &Path) -> anyhow::Result<()> {
    ensure!(
        path.metadata()?.permissions().mode() & 0o007 == 0,
        "every user of this machine may use it"
    );
    Ok(())
}

fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        // Outside http and https, an address is not told from a name.
        Some(Host::Domain(name)) => matches!(name, "localhost" | "127.0.0.1"),
        None => true,
    }
}
