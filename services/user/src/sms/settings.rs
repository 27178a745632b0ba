use contracts::settings::{Setting, any_given, plain, secret};
use secrecy::SecretString;
use url::Url;

#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
pub struct Settings {
    /// The most codes that are sent in 24 hours, to all phones together.
    #[arg(long, env = "VITAE_SMS_DAILY_CAP", default_value_t = 2000, value_parser = clap::value_parser!(i32).range(0..))]
    pub sms_daily_cap: i32,

    /// Twilio account SID. With no SMS provider, sign-up needs no code.
    #[arg(long, env = "VITAE_TWILIO_ACCOUNT_SID")]
    pub twilio_account_sid: Option<String>,
    /// Twilio auth token.
    #[arg(long, env = "VITAE_TWILIO_AUTH_TOKEN", hide_env_values = true)]
    pub twilio_auth_token: Option<SecretString>,
    /// The sending number, or a messaging service SID.
    #[arg(long, env = "VITAE_TWILIO_FROM")]
    pub twilio_from: Option<String>,
    /// Where Twilio's API is.
    #[arg(long, env = "VITAE_TWILIO_BASE_URL", default_value = "https://api.twilio.com")]
    pub twilio_base_url: Url,

    /// Alibaba Cloud AccessKey ID, for SMS to mainland China.
    #[arg(long, env = "VITAE_ALIBABA_ACCESS_KEY_ID")]
    pub alibaba_access_key_id: Option<String>,
    /// Its AccessKey secret.
    #[arg(long, env = "VITAE_ALIBABA_ACCESS_KEY_SECRET", hide_env_values = true)]
    pub alibaba_access_key_secret: Option<SecretString>,
    /// The approved signature that starts each message.
    #[arg(long, env = "VITAE_ALIBABA_SIGN_NAME")]
    pub alibaba_sign_name: Option<String>,
    /// The code of a template with the variable `code`, SMS_…
    #[arg(long, env = "VITAE_ALIBABA_CODE_TEMPLATE")]
    pub alibaba_code_template: Option<String>,
    /// The code of a template with `amount` and `receipt`. Without it, no receipt is announced.
    #[arg(long, env = "VITAE_ALIBABA_RECEIPT_TEMPLATE")]
    pub alibaba_receipt_template: Option<String>,
    /// Where Alibaba Cloud's SMS API is.
    #[arg(long, env = "VITAE_ALIBABA_BASE_URL", default_value = "https://dysmsapi.aliyuncs.com")]
    pub alibaba_base_url: Url,
}

impl Settings {
    /// The address of each provider that has any of its settings.
    pub fn providers(&self) -> Vec<&Url> {
        let twilio = any_given(&self.twilio()).then_some(&self.twilio_base_url);
        twilio
            .into_iter()
            .chain(any_given(&self.alibaba()).then_some(&self.alibaba_base_url))
            .collect()
    }

    pub(super) fn twilio(&self) -> [Setting<'_>; 3] {
        [
            plain("VITAE_TWILIO_ACCOUNT_SID", &self.twilio_account_sid),
            secret("VITAE_TWILIO_AUTH_TOKEN", &self.twilio_auth_token),
            plain("VITAE_TWILIO_FROM", &self.twilio_from),
        ]
    }

    pub(super) fn alibaba(&self) -> [Setting<'_>; 4] {
        [
            plain("VITAE_ALIBABA_ACCESS_KEY_ID", &self.alibaba_access_key_id),
            secret("VITAE_ALIBABA_ACCESS_KEY_SECRET", &self.alibaba_access_key_secret),
            plain("VITAE_ALIBABA_SIGN_NAME", &self.alibaba_sign_name),
            plain("VITAE_ALIBABA_CODE_TEMPLATE", &self.alibaba_code_template),
        ]
    }
}
