//! With `--sandbox`, each provider's address and keys are the sandbox's. Nothing else differs.

use std::path::Path;

use anyhow::{Context, ensure};
use contracts::Service;
use tokio::net::TcpListener;
use url::Url;
use vitae_sandbox::Credentials;

use crate::settings::Settings;

/// The file in a data directory that says `sandbox` or `real`.
const MODE: &str = "mode";

pub fn refuse_real_keys(settings: &Settings) -> anyhow::Result<()> {
    ensure!(
        !settings.sandbox || settings.providers().is_empty(),
        "--sandbox does not mix with a real payment or SMS provider's settings: leave out one or the other"
    );
    Ok(())
}

/// Made-up payments must never meet real ones.
pub fn keep_databases_apart(settings: &Settings, existing: &[Service]) -> anyhow::Result<()> {
    let is_sandbox = (!existing.is_empty()).then(|| existing.contains(&Service::Sandbox));
    keep_apart(settings, is_sandbox, "PostgreSQL server")
}

pub fn keep_directory_apart(settings: &Settings) -> anyhow::Result<()> {
    keep_apart(settings, is_sandbox_directory(&settings.data_dir), "data directory")
}

/// `None` if it has not been used.
pub fn is_sandbox_directory(data_dir: &Path) -> Option<bool> {
    std::fs::read_to_string(data_dir.join(MODE)).ok().map(|mode| mode.trim() == "sandbox")
}

pub fn mark_directory(settings: &Settings) -> anyhow::Result<()> {
    servers::files::replace_private(
        &settings.data_dir.join(MODE),
        if settings.sandbox { "sandbox" } else { "real" },
    )
}

fn keep_apart(settings: &Settings, is_sandbox: Option<bool>, place: &str) -> anyhow::Result<()> {
    let (holds, cure) =
        if settings.sandbox { ("real", "leave out") } else { ("a sandbox's", "add") };
    ensure!(
        is_sandbox.is_none_or(|it| it == settings.sandbox),
        "this {place} holds {holds} data: {cure} --sandbox, or use another {place}"
    );
    Ok(())
}

pub fn stand_in(
    settings: &mut Settings,
    own_socket: Option<&TcpListener>,
) -> anyhow::Result<Option<Credentials>> {
    refuse_real_keys(settings)?;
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
    stand_in_at(settings, base_url).map(Some)
}

pub fn stand_in_at(settings: &mut Settings, base_url: Url) -> anyhow::Result<Credentials> {
    let credentials = Credentials::load_or_create(&settings.data_dir.join("sandbox"), &base_url)?;
    let Credentials { wechat, stripe, twilio, alibaba, .. } = credentials.clone();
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
    let sms = &mut settings.user.sms;
    sms.twilio_account_sid = Some(twilio.account_sid);
    sms.twilio_auth_token = Some(twilio.auth_token.into());
    sms.twilio_from = Some(twilio.from);
    sms.twilio_base_url = base_url.clone();
    sms.alibaba_access_key_id = Some(alibaba.access_key_id);
    sms.alibaba_access_key_secret = Some(alibaba.access_key_secret.into());
    sms.alibaba_sign_name = Some(alibaba.sign_name);
    sms.alibaba_code_template = Some(alibaba.code_template);
    sms.alibaba_receipt_template = Some(alibaba.receipt_template);
    sms.alibaba_base_url = base_url;
    Ok(credentials)
}
