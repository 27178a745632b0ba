//! Rate limits, kept in each gateway's own memory.

use std::{net::IpAddr, num::NonZeroU32, sync::Arc, time::Duration};

use contracts::{UserId, subscriber_of};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
use web::{Jobs, Problem};

use crate::Settings;

const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).expect("not zero");

#[derive(Clone, PartialEq, Eq, Hash)]
enum Client {
    User(UserId),
    Address(IpAddr),
}

#[derive(Clone)]
pub struct Limits {
    requests: Arc<DefaultKeyedRateLimiter<Client>>,
    sign_ins: Arc<DefaultKeyedRateLimiter<Client>>,
}

impl Limits {
    pub fn start(settings: &Settings, jobs: &Jobs) -> Self {
        let rate = settings.requests_per_second;
        let limits = Self {
            requests: Arc::new(RateLimiter::keyed(
                Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS)),
            )),
            sign_ins: Arc::new(RateLimiter::keyed(Quota::per_minute(settings.sign_ins_per_minute))),
        };
        jobs.spawn(limits.clone().forget_idle_clients());
        limits
    }

    pub fn admit(&self, path: &str, user: Option<UserId>, address: IpAddr) -> Result<(), Problem> {
        // A provider speaks for every buyer from a few addresses, and proves itself by signature.
        if path.starts_with("/api/v1/payment-callbacks/") {
            return Ok(());
        }
        // Each page load refreshes, and there is nothing to guess there.
        let is_sign_in = path
            .strip_prefix("/api/v1/auth/")
            .is_some_and(|it| !matches!(it, "refresh" | "logout"));
        let limiter = if is_sign_in { &self.sign_ins } else { &self.requests };
        let client = user.map_or_else(|| Client::Address(subscriber_of(address)), Client::User);
        limiter
            .check_key(&client)
            .map_err(|until| Problem::rate_limited(until.wait_time_from(limiter.clock().now())))
    }

    async fn forget_idle_clients(self) {
        loop {
            tokio::time::sleep(Duration::from_secs(60)).await;
            for limiter in [&self.requests, &self.sign_ins] {
                limiter.retain_recent();
                limiter.shrink_to_fit();
            }
        }
    }
}
