//! The merchant's accounts.

use contracts::PaymentMethod;
use contracts::settings::{Setting, any_given, plain, secret};
use secrecy::SecretString;
use url::Url;

#[derive(clap::Args, Clone)]
#[group(skip)]
pub struct Settings {
    /// WeChat Pay's merchant id
    #[arg(long, env = "VITAE_WECHAT_MCHID")]
    pub wechat_mchid: Option<String>,
    /// The app id bound to that merchant
    #[arg(long, env = "VITAE_WECHAT_APPID")]
    pub wechat_appid: Option<String>,
    /// The 32-character APIv3 key
    #[arg(long, env = "VITAE_WECHAT_API_V3_KEY", hide_env_values = true)]
    pub wechat_api_v3_key: Option<SecretString>,
    /// The serial number of the merchant's API certificate
    #[arg(long, env = "VITAE_WECHAT_MERCHANT_SERIAL")]
    pub wechat_merchant_serial: Option<String>,
    /// That certificate's private key: PEM text, or the path of apiclient_key.pem
    #[arg(long, env = "VITAE_WECHAT_MERCHANT_PRIVATE_KEY", hide_env_values = true)]
    pub wechat_merchant_private_key: Option<SecretString>,
    /// The id of WeChat Pay's public key, PUB_KEY_ID_…
    #[arg(long, env = "VITAE_WECHAT_PUBLIC_KEY_ID")]
    pub wechat_public_key_id: Option<String>,
    /// WeChat Pay's public key: PEM text, or the path of pub_key.pem
    #[arg(long, env = "VITAE_WECHAT_PUBLIC_KEY")]
    pub wechat_public_key: Option<String>,
    /// Further public keys that WeChat Pay may sign with, as SERIAL=PATH
    #[arg(long, env = "VITAE_WECHAT_OTHER_KEYS", value_delimiter = ',')]
    pub wechat_other_keys: Vec<String>,
    /// Offer H5 payment to phones; WeChat Pay approves it separately
    #[arg(long, env = "VITAE_WECHAT_H5", value_parser = clap::builder::FalseyValueParser::new())]
    pub wechat_h5: bool,
    /// Where WeChat Pay's API is
    #[arg(long, env = "VITAE_WECHAT_BASE_URL", default_value = "https://api.mch.weixin.qq.com")]
    pub wechat_base_url: Url,

    /// Stripe's secret key, sk_… or rk_…
    #[arg(long, env = "VITAE_STRIPE_SECRET_KEY", hide_env_values = true)]
    pub stripe_secret_key: Option<SecretString>,
    /// The signing secret of the webhook endpoint, whsec_…
    #[arg(long, env = "VITAE_STRIPE_WEBHOOK_SECRET", hide_env_values = true)]
    pub stripe_webhook_secret: Option<SecretString>,
    /// Where Stripe's API is
    #[arg(long, env = "VITAE_STRIPE_BASE_URL", default_value = "https://api.stripe.com")]
    pub stripe_base_url: Url,
}

impl Settings {
    /// What buyers can pay with. A half-set provider counts, so it can never make everything free.
    pub fn methods(&self) -> Vec<PaymentMethod> {
        let (wechat, stripe) = (any_given(&self.wechat()), any_given(&self.stripe()));
        [
            wechat.then_some(PaymentMethod::Wechat),
            (wechat && self.wechat_h5).then_some(PaymentMethod::WechatH5),
            stripe.then_some(PaymentMethod::Stripe),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The address of each provider that has any of its settings.
    pub fn providers(&self) -> Vec<&Url> {
        let wechat = any_given(&self.wechat()).then_some(&self.wechat_base_url);
        wechat
            .into_iter()
            .chain(any_given(&self.stripe()).then_some(&self.stripe_base_url))
            .collect()
    }

    pub(crate) fn wechat(&self) -> [Setting<'_>; 7] {
        [
            plain("VITAE_WECHAT_MCHID", &self.wechat_mchid),
            plain("VITAE_WECHAT_APPID", &self.wechat_appid),
            secret("VITAE_WECHAT_API_V3_KEY", &self.wechat_api_v3_key),
            plain("VITAE_WECHAT_MERCHANT_SERIAL", &self.wechat_merchant_serial),
            secret("VITAE_WECHAT_MERCHANT_PRIVATE_KEY", &self.wechat_merchant_private_key),
            plain("VITAE_WECHAT_PUBLIC_KEY_ID", &self.wechat_public_key_id),
            plain("VITAE_WECHAT_PUBLIC_KEY", &self.wechat_public_key),
        ]
    }

    pub(crate) fn stripe(&self) -> [Setting<'_>; 2] {
        [
            secret("VITAE_STRIPE_SECRET_KEY", &self.stripe_secret_key),
            secret("VITAE_STRIPE_WEBHOOK_SECRET", &self.stripe_webhook_secret),
        ]
    }
}
