//! The provider's side of the cryptography: its own private key, and the merchant's public one.

use aws_lc_rs::{
    aead::{AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey},
    rand::SystemRandom,
    rsa,
    signature::{KeyPair, ParsedPublicKey, RSA_PKCS1_2048_8192_SHA256, RSA_PKCS1_SHA256},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use chrono::Utc;
use serde_json::{Value, json};

use crate::{WechatCredentials, notifications::Headers, random};

pub const SCHEME: &str = "WECHATPAY2-SHA256-RSA2048";

pub struct Keys {
    id: String,
    platform: rsa::KeyPair,
    merchant: ParsedPublicKey,
    api_v3: LessSafeKey,
}

impl Keys {
    pub fn new(account: &WechatCredentials) -> anyhow::Result<Self> {
        let pair = |text: &str| anyhow::Ok(rsa::KeyPair::from_pkcs8(pem::parse(text)?.contents())?);
        let merchant = pair(&account.merchant_private_key)?;
        Ok(Self {
            id: account.public_key_id.clone(),
            platform: pair(&account.platform_private_key)?,
            merchant: ParsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, merchant.public_key())?,
            api_v3: LessSafeKey::new(UnboundKey::new(&AES_256_GCM, account.api_v3_key.as_bytes())?),
        })
    }

    pub fn merchant_signed(&self, message: &[u8], signature: &str) -> bool {
        let signature = BASE64_STANDARD.decode(signature);
        signature.is_ok_and(|signature| self.merchant.verify_sig(message, &signature).is_ok())
    }

    /// The headers that vouch for an answer or a notification.
    pub fn sign(&self, body: &[u8]) -> anyhow::Result<Headers> {
        let (timestamp, nonce) = (Utc::now().timestamp().to_string(), random::letters(32));
        let message = [format!("{timestamp}\n{nonce}\n").as_bytes(), body, b"\n"].concat();
        let mut signature = vec![0; self.platform.public_modulus_len()];
        self.platform.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), &message, &mut signature)?;
        Ok(vec![
            ("Wechatpay-Timestamp", timestamp),
            ("Wechatpay-Nonce", nonce),
            ("Wechatpay-Serial", self.id.clone()),
            ("Wechatpay-Signature", BASE64_STANDARD.encode(signature)),
            ("Wechatpay-Signature-Type", SCHEME.to_owned()),
        ])
    }

    /// The encrypted `resource` of a notification.
    pub fn seal(&self, kind: &str, plaintext: &Value) -> anyhow::Result<Value> {
        let nonce = random::letters(12);
        let mut data = plaintext.to_string().into_bytes();
        let once = Nonce::try_assume_unique_for_key(nonce.as_bytes())?;
        self.api_v3.seal_in_place_append_tag(once, Aad::from(kind), &mut data)?;
        Ok(json!({
            "original_type": kind, "algorithm": "AEAD_AES_256_GCM", "associated_data": kind,
            "nonce": nonce, "ciphertext": BASE64_STANDARD.encode(data),
        }))
    }
}
