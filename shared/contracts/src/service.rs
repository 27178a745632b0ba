use std::{fmt, str::FromStr, time::Duration};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Service {
    Gateway,
    User,
    Wallet,
    Order,
    Payment,
    Entitlement,
    Resume,
    Audit,
    Sandbox,
}

impl Service {
    pub const ALL: &[Self] = &[
        Self::Sandbox,
        Self::Wallet,
        Self::Entitlement,
        Self::User,
        Self::Payment,
        Self::Order,
        Self::Resume,
        Self::Audit,
        Self::Gateway,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gateway => "gateway",
            Self::User => "user",
            Self::Wallet => "wallet",
            Self::Order => "order",
            Self::Payment => "payment",
            Self::Entitlement => "entitlement",
            Self::Resume => "resume",
            Self::Audit => "audit",
            Self::Sandbox => "sandbox",
        }
    }

    pub fn has_database(self) -> bool {
        self != Self::Gateway
    }

    /// Those that publish have an outbox.
    pub fn publishes(self) -> bool {
        matches!(self, Self::Order | Self::Payment)
    }

    pub fn has_caches(self) -> bool {
        matches!(self, Self::Order | Self::Resume)
    }

    pub fn has_recovery_log(self) -> bool {
        matches!(self, Self::Order | Self::Wallet | Self::Entitlement)
    }

    pub fn has_idempotency_keys(self) -> bool {
        matches!(self, Self::Order | Self::Resume | Self::Audit)
    }

    /// How long its inbox lets events gather under load: briefly where a buyer waits for the grant.
    pub fn event_linger(self) -> Duration {
        Duration::from_millis(if matches!(self, Self::Order | Self::Entitlement) {
            10
        } else {
            100
        })
    }

    /// The kinds of event that reach its inbox.
    pub fn subscriptions(self) -> &'static [&'static str] {
        match self {
            Self::Order => &["PaymentSucceeded", "PaymentRefunded"],
            Self::Payment => &["OrderPaid", "OrderClosed", "PaymentRejected"],
            Self::Entitlement | Self::Wallet | Self::User => &["OrderPaid"],
            Self::Audit => &[
                "PaymentSucceeded",
                "PaymentRefunded",
                "PaymentRejected",
                "OrderPaid",
                "OrderClosed",
                "OrderRefunded",
            ],
            Self::Gateway | Self::Resume | Self::Sandbox => &[],
        }
    }
}

impl fmt::Display for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Service {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL
            .iter()
            .copied()
            .find(|service| service.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let names: Vec<_> = Self::ALL.iter().map(|service| service.name()).collect();
                format!("`{name}` is not one of the services: {}", names.join(", "))
            })
    }
}
