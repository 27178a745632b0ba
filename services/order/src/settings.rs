use std::time::Duration;

use humantime::parse_duration;

#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
pub struct Settings {
    /// How long an unused order token stays valid.
    #[arg(long, env = "VITAE_ORDER_TOKEN_LIFETIME", default_value = "5m", value_parser = parse_duration)]
    pub order_token_lifetime: Duration,

    /// When an unpaid order closes.
    #[arg(long, env = "VITAE_UNPAID_ORDER_LIFETIME", default_value = "35m", value_parser = parse_duration)]
    pub unpaid_order_lifetime: Duration,

    /// How long after paying a buyer can refund an unused purchase.
    #[arg(long, env = "VITAE_REFUND_WINDOW", default_value = "7days", value_parser = parse_duration)]
    pub refund_window: Duration,

    /// When a wallet payment whose request died is cancelled.
    #[arg(long, env = "VITAE_WALLET_PAYMENT_TIMEOUT", default_value = "20s", value_parser = parse_duration)]
    pub wallet_payment_timeout: Duration,

    /// How long a buyer waits for a limited offer's lock.
    #[arg(long, env = "VITAE_LOCK_WAIT", default_value = "3s", value_parser = parse_duration)]
    pub lock_wait: Duration,

    /// With so many orders being placed or paid at one instance, it starts no new checkout.
    #[arg(long, env = "VITAE_MAX_CHECKOUTS", default_value_t = 256, value_parser = clap::value_parser!(u16).range(1..))]
    pub max_checkouts: u16,

    /// Receipt numbers fetched at a time. A restart skips the unused ones.
    #[arg(long, env = "VITAE_RECEIPT_SEGMENT_SIZE", default_value_t = 1000)]
    pub receipt_segment_size: u32,

    /// Who receipts say was paid.
    #[arg(long, env = "VITAE_SELLER_NAME", default_value = "Vitae")]
    pub seller_name: String,
}
