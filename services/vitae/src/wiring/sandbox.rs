//! With `--sandbox`, each provider's address and keys are the sandbox's. Nothing else differs.

use anyhow::Context;
use contracts::Service;
use tokio::net::TcpListener;
use vitae_sandbox::Credentials;

use crate::settings::Settings;

/// Real keys that are also set are replaced, so that a sandbox never moves real money.
pub fn stand_in(
    settings: &mut Settings,
    own_socket: Option<&TcpListener>,
) -> anyhow::Result<Option<Credentials>> {
    if !settings.sandbox {
        return Ok(None);
    }
    let base_url = match own_socket {
        Some(listener) => format!("http://{}", listener.local_addr()?).parse()?,
        None => settings
            .peer_urls(Service::Sandbox)
            .pop()
            .context("VITAE_PEERS has no address for sandbox")?,
    };
    let credentials = Credentials::load_or_create(&settings.data_dir.join("sandbox"), &base_url)?;
    let Credentials { wechat, stripe, twilio, .. } = credentials.clone();
    settings.payment = vitae_payment::Settings {
        wechat_mchid: Some(wechat.mchid),
        wechat_appid: Some(wechat.appid),
        wechat_api_v3_key: Some(wechat.api_v3_key.into()),
        wechat_merchant_serial: Some(wechat.merchant_serial),
        wechat_merchant_private_key: Some(wechat.merchant_private_key.into()),
        wechat_public_key_id: Some(wechat.public_key_id),
        wechat_public_key: Some(wechat.platform_public_key),
        wechat_other_keys: Vec::new(),
        wechat_h5: true,
        wechat_base_url: base_url.clone(),
        stripe_secret_key: Some(stripe.secret_key.into()),
        stripe_webhook_secret: Some(stripe.webhook_secret.into()),
        stripe_base_url: base_url.clone(),
    };
    settings.user.twilio_account_sid = Some(twilio.account_sid);
    settings.user.twilio_auth_token = Some(twilio.auth_token.into());
    settings.user.twilio_from = Some(twilio.from);
    settings.user.twilio_base_url = base_url;
    Ok(Some(credentials))
}
