//! The accounts that the sandbox pretends the operator has, one JSON file a provider.

use std::{fs, io, os::unix::fs::DirBuilderExt, path::Path};

use anyhow::Context;
use aws_lc_rs::{encoding::AsDer, rsa, signature::KeyPair};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tempfile::NamedTempFile;
use url::Url;

use crate::random;

#[derive(Clone)]
pub struct Credentials {
    pub base_url: Url,
    pub wechat: WechatCredentials,
    pub stripe: StripeCredentials,
    pub twilio: TwilioCredentials,
    pub alibaba: AlibabaCredentials,
}

/// Both sides' keys, as PEM text, so that a client can play the merchant or the provider.
#[derive(Clone, Serialize, Deserialize)]
pub struct WechatCredentials {
    pub mchid: String,
    pub appid: String,
    pub api_v3_key: String,
    pub merchant_serial: String,
    pub merchant_private_key: String,
    pub public_key_id: String,
    pub platform_public_key: String,
    pub platform_private_key: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StripeCredentials {
    pub secret_key: String,
    pub webhook_secret: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TwilioCredentials {
    pub account_sid: String,
    pub auth_token: String,
    pub from: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct AlibabaCredentials {
    pub access_key_id: String,
    pub access_key_secret: String,
    pub sign_name: String,
    pub code_template: String,
    pub receipt_template: String,
}

impl Credentials {
    /// Where the sandbox that wrote the accounts in `dir` was listening.
    pub fn last_base_url(dir: &Path) -> anyhow::Result<Url> {
        let file: AccountFile<StripeCredentials> =
            serde_json::from_slice(&fs::read(dir.join("stripe.json"))?)?;
        Ok(file.base_url.parse()?)
    }

    /// Reads the accounts in `dir`, making the missing ones. Processes that race get the same keys.
    pub fn load_or_create(dir: &Path, base_url: &Url) -> anyhow::Result<Self> {
        fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(dir)
            .with_context(|| format!("cannot create {}", dir.display()))?;
        let lock = fs::File::open(dir)?;
        lock.lock().with_context(|| format!("cannot lock {}", dir.display()))?;

        let url = base_url.as_str().trim_end_matches('/');
        Ok(Self {
            base_url: base_url.clone(),
            wechat: account(dir, "wechat.json", url, new_wechat)?,
            stripe: account(dir, "stripe.json", url, new_stripe)?,
            twilio: account(dir, "twilio.json", url, new_twilio)?,
            alibaba: account(dir, "alibaba.json", url, new_alibaba)?,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct AccountFile<T> {
    base_url: String,
    #[serde(flatten)]
    account: T,
}

fn account<T: Serialize + DeserializeOwned>(
    dir: &Path,
    name: &str,
    base_url: &str,
    create: fn() -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let path = dir.join(name);
    let account = match fs::read(&path) {
        Ok(bytes) => {
            let stored: AccountFile<T> = serde_json::from_slice(&bytes).with_context(|| {
                format!("{} is damaged; delete it to get new sandbox keys", path.display())
            })?;
            if stored.base_url == base_url {
                return Ok(stored.account);
            }
            stored.account
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => create()?,
        Err(error) => return Err(error).context(format!("cannot read {}", path.display())),
    };
    let contents = AccountFile { base_url: base_url.to_owned(), account };
    // A temporary file has mode 0600, and readers never see it half written.
    let file = NamedTempFile::new_in(dir)?;
    fs::write(&file, serde_json::to_vec_pretty(&contents)?)?;
    file.as_file().sync_all()?;
    file.persist(&path).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(contents.account)
}

fn new_wechat() -> anyhow::Result<WechatCredentials> {
    let merchant = rsa::KeyPair::generate(rsa::KeySize::Rsa2048)?;
    let platform = rsa::KeyPair::generate(rsa::KeySize::Rsa2048)?;
    Ok(WechatCredentials {
        mchid: format!("19{}", random::digits(8)),
        appid: format!("wx{}", random::hex(16)),
        api_v3_key: random::letters(32),
        merchant_serial: random::hex(40).to_uppercase(),
        merchant_private_key: to_pem("PRIVATE KEY", merchant.as_der()?.as_ref()),
        public_key_id: format!("PUB_KEY_ID_{}", random::digits(32)),
        platform_public_key: to_pem("PUBLIC KEY", platform.public_key().as_der()?.as_ref()),
        platform_private_key: to_pem("PRIVATE KEY", platform.as_der()?.as_ref()),
    })
}

fn to_pem(tag: &str, der: &[u8]) -> String {
    let unix_lines = pem::EncodeConfig::new().set_line_ending(pem::LineEnding::LF);
    pem::encode_config(&pem::Pem::new(tag, der), unix_lines)
}

fn new_stripe() -> anyhow::Result<StripeCredentials> {
    Ok(StripeCredentials {
        secret_key: format!("sk_test_{}", random::letters(32)),
        webhook_secret: format!("whsec_{}", random::letters(32)),
    })
}

fn new_twilio() -> anyhow::Result<TwilioCredentials> {
    Ok(TwilioCredentials {
        account_sid: format!("AC{}", random::hex(32)),
        auth_token: random::hex(32),
        from: "+15005550006".to_owned(),
    })
}

fn new_alibaba() -> anyhow::Result<AlibabaCredentials> {
    Ok(AlibabaCredentials {
        access_key_id: format!("SANDBOX{}", random::letters(17)),
        access_key_secret: random::letters(30),
        sign_name: "Vitae 沙盒".to_owned(),
        code_template: format!("SMS_{}", random::digits(9)),
        receipt_template: format!("SMS_{}", random::digits(9)),
    })
}

#[cfg(test)]
mod tests {
    use std::{os::unix::fs::PermissionsExt, thread};

    use super::*;

    fn load(dir: &Path, port: u16) -> Credentials {
        let url = format!("http://127.0.0.1:{port}").parse().unwrap();
        Credentials::load_or_create(&dir.join("sandbox"), &url).unwrap()
    }

    #[test]
    fn racing_starts_agree_on_the_keys() {
        let dir = tempfile::tempdir().unwrap();
        let keys = thread::scope(|scope| {
            let starts = [(); 4].map(|()| scope.spawn(|| load(dir.path(), 1).wechat.api_v3_key));
            starts.map(|start| start.join().unwrap())
        });
        assert!(keys.iter().all(|key| *key == keys[0]));
    }

    #[test]
    fn a_new_address_is_written_beside_the_old_keys() {
        let dir = tempfile::tempdir().unwrap();
        let first = load(dir.path(), 1);
        load(dir.path(), 2);

        let path = dir.path().join("sandbox/wechat.json");
        let file: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        assert_eq!(file["base_url"], "http://127.0.0.1:2");
        assert_eq!(file["merchant_private_key"], first.wechat.merchant_private_key);
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
