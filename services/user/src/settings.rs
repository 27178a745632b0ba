use std::time::Duration;

use crypto::PasswordCost;
use phonenumber::country;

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

    /// How long a device stays signed in without being used.
    #[arg(long, env = "VITAE_SIGN_IN_LIFETIME", default_value = "30days", value_parser = humantime::parse_duration)]
    pub sign_in_lifetime: Duration,

    /// How long a refresh token that has just been replaced still works, for a second tab.
    #[arg(long, env = "VITAE_REFRESH_GRACE", default_value = "30s", value_parser = humantime::parse_duration)]
    pub refresh_grace: Duration,

    /// Keep the console shut to an operator until they have set up TOTP.
    #[arg(long, env = "VITAE_OPERATORS_NEED_TOTP", value_parser = clap::builder::BoolishValueParser::new())]
    pub operators_need_totp: bool,

    #[command(flatten)]
    pub sms: crate::sms::Settings,
}

impl Settings {
    pub(crate) fn password_cost(&self) -> PasswordCost {
        PasswordCost { memory_kib: self.argon2_memory_kib, passes: self.argon2_passes }
    }
}

fn parse_region(code: &str) -> Result<country::Id, &'static str> {
    code.trim()
        .to_uppercase()
        .parse()
        .map_err(|_| "expected a two-letter country code, such as CN or US")
}
