use std::time::Duration;

use phonenumber::country;
use secrecy::SecretString;
use url::Url;

#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
pub struct Settings {
    /// The country of phone numbers typed without `+`, as a two-letter code.
    #[arg(long, env = "VITAE_DEFAULT_REGION", default_value = "CN", value_parser = parse_region)]
    pub default_region: country::Id,

    /// How long a wallet may be without its user before it is removed.
    #[arg(long, env = "VITAE_ORPHAN_WALLET_GRACE", default_value = "1h", value_parser = humantime::parse_duration)]
    pub orphan_wallet_grace: Duration,

    /// Argon2id's memory. Raising either cost rehashes each password at its next sign-in.
    #[arg(long, env = "VITAE_ARGON2_MEMORY_KIB", default_value_t = 19_456)]
    pub argon2_memory_kib: u32,

    /// Argon2id's passes over that memory.
    #[arg(long, env = "VITAE_ARGON2_PASSES", default_value_t = 2)]
    pub argon2_passes: u32,

    /// Twilio account SID. Without Twilio, sign-up needs no code and no SMS is sent.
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
}

fn parse_region(code: &str) -> Result<country::Id, &'static str> {
    code.trim()
        .to_uppercase()
        .parse()
        .map_err(|_| "expected a two-letter country code, such as CN or US")
}
