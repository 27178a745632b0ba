//! The catalogue against a route that does nothing, under wrk.

use anyhow::{Result, ensure};

use super::{Figure, Goal};
use crate::{program, site::Site, timings::Timings};

const ROUNDS: usize = 3;

pub async fn measure(site: &Site) -> Result<Vec<Figure>> {
    let (mut catalogue, mut health) = (Timings::default(), Timings::default());
    for _ in 0..ROUNDS {
        health.0.push(rate(site, "/healthz").await?);
        catalogue.0.push(rate(site, "/api/v1/products").await?);
    }
    let (catalogue, health) = (catalogue.median(), health.median());
    let basis = format!("{catalogue:.0} against {health:.0} a second.");
    Ok(vec![Goal::AtLeast(0.7).of(
        "Catalogue requests for each of /healthz",
        catalogue / health,
        basis,
    )])
}

async fn rate(site: &Site, path: &str) -> Result<f64> {
    let url = format!("{}{path}", site.run.url.trim_end_matches('/'));
    let report =
        program::output(program::command("wrk")?.args(["-t1", "-c64", "-d3s", &url])).await?;
    ensure!(!report.contains("Non-2xx") && !report.contains("Socket errors"), "{report}");
    program::number_after("Requests/sec:", &report)
}
