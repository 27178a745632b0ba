//! The safeguards that a run can remove, to show that the checker would notice.

use std::fmt;

use crate::check::Kind;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Safeguard {
    /// With the derived event id and the order's own test for a repeat.
    TransactionDedup,
    /// With the unique row of each grant and top-up.
    InboxDedup,
    /// Events are sent from memory after the commit.
    Outbox,
    /// With the constraints on holds.
    TccRecord,
}

impl Safeguard {
    pub fn prevents(self) -> Kind {
        match self {
            Self::TransactionDedup => Kind::RefundedUnasked,
            Self::InboxDedup => Kind::DeliveredTwice,
            Self::Outbox => Kind::NotDelivered,
            Self::TccRecord => Kind::ChargedTwice,
        }
    }

    /// The service and the crash point at which it is needed.
    pub fn needed_at(self) -> (&'static str, &'static str) {
        match self {
            Self::TransactionDedup => ("payment", "settlement-recorded"),
            Self::InboxDedup => ("order", "events-sent"),
            Self::Outbox => ("order", "events-claimed"),
            Self::TccRecord => ("order", "wallet-decision-sent"),
        }
    }

    /// What backs it up in the wallet's schema.
    pub fn drop_constraints(self) -> Option<&'static str> {
        matches!(self, Self::TccRecord).then_some(
            "ALTER TABLE wallets DROP CONSTRAINT wallets_frozen_check;
             ALTER TABLE wallet_holds DROP CONSTRAINT wallet_holds_pkey",
        )
    }
}

impl fmt::Display for Safeguard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = clap::ValueEnum::to_possible_value(self).ok_or(fmt::Error)?;
        f.write_str(value.get_name())
    }
}
