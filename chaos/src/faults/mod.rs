//! What can go wrong, dealt from a seeded deck so that every kind comes up.

mod inject;

use std::{fmt, time::Duration};

use rand::{
    RngExt,
    rngs::StdRng,
    seq::{IndexedRandom, SliceRandom},
};

use crate::cluster::{SERVICES, WITH_OWN_CLOCK};

/// Each lies between a commit and the step after it.
const CRASH_POINTS: [(&str, &str); 28] = [
    ("user", "wallet-created"),
    ("user", "user-created"),
    ("order", "order-placed"),
    ("order", "attempts-closed"),
    ("order", "funds-held"),
    ("order", "wallet-payment-decided"),
    ("order", "wallet-decision-sent"),
    ("order", "refund-accepted"),
    ("order", "refund-step-done"),
    ("order", "events-claimed"),
    ("order", "events-sent"),
    ("order", "events-received"),
    ("order", "event-handled"),
    ("payment", "attempt-stored"),
    ("payment", "attempt-opened"),
    ("payment", "settlement-recorded"),
    ("payment", "refund-sent"),
    ("payment", "events-claimed"),
    ("payment", "events-sent"),
    ("wallet", "call-committed"),
    ("wallet", "events-received"),
    ("wallet", "event-handled"),
    ("entitlement", "call-committed"),
    ("entitlement", "events-received"),
    ("entitlement", "event-handled"),
    ("resume", "resume-saved"),
    ("resume", "export-reserved"),
    ("resume", "export-confirmed"),
];
const SERVERS: [&str; 3] = ["postgres", "redis", "kafka"];

#[derive(Clone)]
pub enum Fault {
    Kill(String),
    Pause(String),
    FlushRedis,
    /// This instance is killed too, as only one that starts needs KMS.
    KmsOutage(String),
    Cut(String),
    Slow(String),
    LoseReplies(String),
    /// It runs for a while on the earlier time, and is then killed and started on it.
    ClockBack(String),
    Crash {
        service: &'static str,
        point: &'static str,
    },
}

/// With how long each lasts.
pub fn deal(rng: &mut StdRng, count: usize) -> Vec<(Fault, Duration)> {
    let (mut faults, mut points) = (Vec::new(), Vec::new());
    while faults.len() < count {
        let mut deck = vec![
            Fault::FlushRedis,
            Fault::Kill("sandbox".into()),
            Fault::LoseReplies("postgres".into()),
        ];
        deck.extend(SERVERS.map(|server| Fault::Kill(server.into())));
        deck.push(Fault::Pause(pick(rng, &SERVERS)));
        deck.push(Fault::KmsOutage(instance(rng, &["user", "order", "resume"])));
        deck.push(Fault::ClockBack(pick(rng, &WITH_OWN_CLOCK)));
        for spoil in [Fault::Cut, Fault::Slow, Fault::LoseReplies] {
            deck.push(spoil(if rng.random_bool(0.6) {
                instance(rng, &SERVICES[..SERVICES.len() - 1])
            } else {
                pick(rng, &["postgres", "redis", "sandbox"])
            }));
        }
        deck.extend([Fault::Kill, Fault::Pause].map(|strike| strike(instance(rng, &SERVICES))));
        for _ in 0..6 {
            if points.is_empty() {
                points = CRASH_POINTS.to_vec();
                points.shuffle(rng);
            }
            deck.extend(points.pop().map(|(service, point)| Fault::Crash { service, point }));
        }
        deck.shuffle(rng);
        faults.extend(deck);
    }
    // The longer ones outlast a call's timeout and Kafka's session.
    faults
        .into_iter()
        .take(count)
        .map(|fault| (fault, Duration::from_millis(rng.random_range(1000..8000))))
        .collect()
}

fn pick(rng: &mut StdRng, names: &[&str]) -> String {
    names.choose(rng).copied().unwrap_or_default().to_owned()
}

fn instance(rng: &mut StdRng, services: &[&str]) -> String {
    format!("{}-{}", pick(rng, services), rng.random_range(1..=2))
}

impl Fault {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Kill(_) => "kill -9",
            Self::Pause(_) => "pause",
            Self::FlushRedis => "flush",
            Self::KmsOutage(_) => "KMS outage",
            Self::Cut(_) => "cut link",
            Self::Slow(_) => "slow link",
            Self::LoseReplies(_) => "lost replies",
            Self::ClockBack(_) => "clock set back",
            Self::Crash { .. } => "crash point",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.kind())?;
        match self {
            Self::FlushRedis => f.write_str("redis"),
            Self::Crash { service, point } => write!(f, "{service} at {point}"),
            Self::Kill(target)
            | Self::Pause(target)
            | Self::KmsOutage(target)
            | Self::Cut(target)
            | Self::Slow(target)
            | Self::LoseReplies(target)
            | Self::ClockBack(target) => f.write_str(target),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_seed_deals_the_same_faults_and_twenty_hold_every_kind() {
        let dealt =
            |seed| deal(&mut StdRng::seed_from_u64(seed), 20).into_iter().map(|(fault, _)| fault);
        let names = |seed| dealt(seed).map(|fault| fault.to_string()).collect::<Vec<_>>();
        assert_eq!(names(1), names(1));
        assert_ne!(names(1), names(2));
        assert_eq!(dealt(1).map(|fault| fault.kind()).collect::<BTreeSet<_>>().len(), 9);
    }
}
