use std::time::Duration;

use clap::{ArgAction, builder::BoolishValueParser};
use humantime::parse_duration;

#[derive(Debug, Clone, Copy, clap::Args)]
#[group(skip)]
pub struct Settings {
    /// How long after an event its order is checked.
    #[arg(long, env = "VITAE_AUDIT_DELAY", default_value = "30s", value_parser = parse_duration)]
    pub audit_delay: Duration,

    /// How often all that has changed is checked.
    #[arg(long, env = "VITAE_AUDIT_INTERVAL", default_value = "10m", value_parser = parse_duration)]
    pub audit_interval: Duration,

    /// How often everything is checked.
    #[arg(long, env = "VITAE_FULL_AUDIT_INTERVAL", default_value = "24h", value_parser = parse_duration)]
    pub full_audit_interval: Duration,

    /// How late work may be before it is a finding.
    #[arg(long, env = "VITAE_AUDIT_DEADLINE", default_value = "2m", value_parser = parse_duration)]
    pub audit_deadline: Duration,

    /// The same for a refund that its provider has accepted.
    #[arg(long, env = "VITAE_AUDIT_REFUND_DEADLINE", default_value = "3days", value_parser = parse_duration)]
    pub audit_refund_deadline: Duration,

    /// Whether the audit repairs when no one has asked it to run.
    #[arg(long, env = "VITAE_AUDIT_REPAIRS", default_value = "on", value_name = "on|off", hide_possible_values = true,
        action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    pub audit_repairs: bool,
}
