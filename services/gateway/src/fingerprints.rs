//! Turns away the same request made twice in a moment, as by a double click.
//!
//! A courtesy and never the guarantee: each gateway remembers only what it has seen itself.

use std::{net::IpAddr, time::Duration};

use aws_lc_rs::digest::{SHA256, digest};
use axum::http::StatusCode;
use web::Problem;

const WINDOW: Duration = Duration::from_secs(2);
const MAX_REMEMBERED: u64 = 100_000;

pub struct Fingerprints(moka::future::Cache<Vec<u8>, ()>);

impl Fingerprints {
    pub fn new() -> Self {
        Self(
            moka::future::Cache::builder()
                .max_capacity(MAX_REMEMBERED)
                .time_to_live(WINDOW)
                .build(),
        )
    }

    pub async fn admit(&self, address: IpAddr, path: &str, body: &[u8]) -> Result<(), Problem> {
        let request = [format!("{address} {path} ").as_bytes(), body].concat();
        let entry = self.0.entry(digest(&SHA256, &request).as_ref().to_vec());
        // `or_insert` reads and then writes, so two copies could each be the first.
        if entry.or_insert_with(async {}).await.is_fresh() {
            return Ok(());
        }
        metrics::counter!("vitae_repeated_requests_total").increment(1);
        let detail = "The same request was made a moment ago.";
        Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, "repeated-request", detail)
            .retry_after(WINDOW))
    }
}

#[cfg(test)]
mod tests {
    use std::{net::Ipv4Addr, sync::Barrier, thread};

    use super::*;

    #[test]
    fn of_two_copies_at_the_same_instant_one_is_admitted() {
        // Nothing expires here, as a slow round could outlast the window.
        let (fingerprints, start) =
            (Fingerprints(moka::future::Cache::builder().build()), Barrier::new(2));
        let admitted = || {
            let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
            let is_admitted = |body: &u32| {
                start.wait();
                runtime
                    .block_on(fingerprints.admit(
                        Ipv4Addr::LOCALHOST.into(),
                        "/",
                        &body.to_le_bytes(),
                    ))
                    .is_ok()
            };
            (0..5000).filter(is_admitted).count()
        };
        let total = thread::scope(|scope| {
            let other = scope.spawn(admitted);
            admitted() + other.join().unwrap()
        });
        assert_eq!(total, 5000);
    }
}
