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
        if self.0.entry(digest(&SHA256, &request).as_ref().to_vec()).or_insert(()).await.is_fresh()
        {
            return Ok(());
        }
        metrics::counter!("vitae_repeated_requests_total").increment(1);
        let detail = "The same request was made a moment ago.";
        Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, "repeated-request", detail)
            .retry_after(WINDOW))
    }
}
