//! Signing requests, verifying what WeChat Pay says, and opening its notifications.

use std::{collections::HashMap, fs};

use aes_gcm::{
    Aes256Gcm, KeyInit, Nonce,
    aead::{Aead, Payload},
};
use anyhow::{Context, anyhow, ensure};
use aws_lc_rs::{
    rand::SystemRandom,
    rsa::KeyPair,
    signature::{ParsedPublicKey, RSA_PKCS1_2048_8192_SHA256, RSA_PKCS1_SHA256},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use chrono::{DateTime, Utc};
use reqwest::header::HeaderMap;
use serde::Deserialize;

use crate::provider::MAX_SKEW_SECS;

pub struct Keys {
    merchant: KeyPair,
    /// By serial. While a merchant changes keys, WeChat Pay signs with either.
    platform: HashMap<String, ParsedPublicKey>,
    api_v3: Aes256Gcm,
}

#[derive(Deserialize)]
pub struct Resource {
    nonce: String,
    associated_data: Option<String>,
    ciphertext: String,
}

impl Keys {
    pub fn new(
        private_key: &str,
        api_v3_key: &str,
        (serial, key): (&str, &str),
        others: &[String],
    ) -> anyhow::Result<Self> {
        let key = public_key(key).context("VITAE_WECHAT_PUBLIC_KEY")?;
        let mut platform = HashMap::from([(serial.to_owned(), key)]);
        for other in others.iter().filter(|other| !other.trim().is_empty()) {
            let (serial, key) =
                other.split_once('=').context("VITAE_WECHAT_OTHER_KEYS is SERIAL=PATH")?;
            let key = public_key(key.trim()).context("VITAE_WECHAT_OTHER_KEYS")?;
            platform.insert(serial.trim().to_uppercase(), key);
        }
        let merchant =
            read_pem(private_key, "PRIVATE KEY").and_then(|der| Ok(KeyPair::from_pkcs8(&der)?));
        Ok(Self {
            merchant: merchant.context("VITAE_WECHAT_MERCHANT_PRIVATE_KEY")?,
            platform,
            api_v3: Aes256Gcm::new_from_slice(api_v3_key.as_bytes())
                .map_err(|_| anyhow!("VITAE_WECHAT_API_V3_KEY must have 32 characters"))?,
        })
    }

    pub fn sign(&self, message: &str) -> anyhow::Result<String> {
        let mut signature = vec![0; self.merchant.public_modulus_len()];
        self.merchant.sign(
            &RSA_PKCS1_SHA256,
            &SystemRandom::new(),
            message.as_bytes(),
            &mut signature,
        )?;
        Ok(BASE64_STANDARD.encode(signature))
    }

    pub fn verify(
        &self,
        headers: &HeaderMap,
        body: &[u8],
        now: DateTime<Utc>,
    ) -> anyhow::Result<()> {
        let header = |name: &str| {
            let value = headers.get(name).and_then(|value| value.to_str().ok());
            value.with_context(|| format!("{name} is missing"))
        };
        let key = self
            .platform
            .get(header("Wechatpay-Serial")?)
            .context("Wechatpay-Serial names no known key")?;
        let (timestamp, nonce) = (header("Wechatpay-Timestamp")?, header("Wechatpay-Nonce")?);
        let signed_at: i64 = timestamp.parse().context("Wechatpay-Timestamp is not a number")?;
        ensure!(
            now.timestamp().abs_diff(signed_at) < MAX_SKEW_SECS,
            "the timestamp is five minutes or more off"
        );

        let message = [timestamp.as_bytes(), b"\n", nonce.as_bytes(), b"\n", body, b"\n"].concat();
        let signature = BASE64_STANDARD.decode(header("Wechatpay-Signature")?).unwrap_or_default();
        key.verify_sig(&message, &signature).map_err(|_| anyhow!("the signature does not match"))
    }

    pub fn decrypt(&self, resource: &Resource) -> anyhow::Result<Vec<u8>> {
        let nonce = Nonce::try_from(resource.nonce.as_bytes())
            .map_err(|_| anyhow!("the nonce is not 12 bytes"))?;
        let ciphertext =
            BASE64_STANDARD.decode(&resource.ciphertext).context("the ciphertext is not base64")?;
        let aad = resource.associated_data.as_deref().unwrap_or_default().as_bytes();
        let plaintext = self.api_v3.decrypt(&nonce, Payload { msg: &ciphertext, aad });
        plaintext.map_err(|_| anyhow!("the APIv3 key does not open the resource"))
    }
}

fn public_key(setting: &str) -> anyhow::Result<ParsedPublicKey> {
    Ok(ParsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, read_pem(setting, "PUBLIC KEY")?)?)
}

/// A setting is PEM text, perhaps on one line with `\n` spelled out, or the path of a PEM file.
fn read_pem(setting: &str, label: &str) -> anyhow::Result<Vec<u8>> {
    let text = if setting.contains("-----BEGIN") {
        setting.replace("\\n", "\n")
    } else {
        // The value stays out of the message: it may be a key that lost its header.
        fs::read_to_string(setting).context("it is neither PEM text nor a readable file")?
    };
    let block = pem::parse(text).context("it is not PEM")?;
    ensure!(block.tag() == label, "it holds a {}, not a {label}", block.tag());
    Ok(block.into_contents())
}

#[cfg(test)]
mod tests {
    use aws_lc_rs::{encoding::AsDer, rsa::KeySize, signature::KeyPair as _};
    use chrono::TimeDelta;

    use super::*;

    const API_KEY: &str = "an APIv3 key of 32 characters ..";

    fn pem_pair() -> (String, String) {
        let pair = KeyPair::generate(KeySize::Rsa2048).unwrap();
        let encode = |label, der: &[u8]| pem::encode(&pem::Pem::new(label, der));
        (
            encode("PRIVATE KEY", pair.as_der().unwrap().as_ref()),
            encode("PUBLIC KEY", pair.public_key().as_der().unwrap().as_ref()),
        )
    }

    fn signed(signer: &Keys, serial: &str, at: DateTime<Utc>) -> HeaderMap {
        let timestamp = at.timestamp().to_string();
        let signature = signer.sign(&format!("{timestamp}\nonce\nbody\n")).unwrap();
        [
            ("serial", serial),
            ("timestamp", &timestamp),
            ("nonce", "once"),
            ("signature", &signature),
        ]
        .into_iter()
        .map(|(name, value)| (format!("wechatpay-{name}").parse().unwrap(), value.parse().unwrap()))
        .collect()
    }

    #[test]
    fn a_signature_holds_for_its_body_its_key_and_five_minutes() {
        let ((private, public), (_, stranger)) = (pem_pair(), pem_pair());
        let keys =
            Keys::new(&private, API_KEY, ("NEW", &stranger), &[format!("ab12={public}")]).unwrap();
        let now = Utc::now();
        let holds = |serial, age, body: &[u8]| {
            keys.verify(&signed(&keys, serial, now - TimeDelta::seconds(age)), body, now).is_ok()
        };
        assert!(holds("AB12", 299, b"body") && holds("AB12", -299, b"body"));
        assert!(!holds("AB12", 300, b"body") && !holds("AB12", -300, b"body"));
        assert!(!holds("AB12", 0, b"bodY"));
        assert!(!holds("NEW", 0, b"body") && !holds("UNKNOWN", 0, b"body"));
    }

    #[test]
    fn a_key_is_read_as_people_save_it_or_named_as_wrong() {
        let (private, public) = pem_pair();
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, format!("\u{feff}{private}")).unwrap();
        let load = |key: &str| Keys::new(key, API_KEY, ("ID", &public), &[]).map(drop);

        load(file.path().to_str().unwrap()).unwrap();
        load(&private.replace("\r\n", "\\n")).unwrap();
        assert_eq!(
            format!("{:#}", load(&public).unwrap_err()),
            "VITAE_WECHAT_MERCHANT_PRIVATE_KEY: it holds a PUBLIC KEY, not a PRIVATE KEY"
        );
    }
}
