//! One worker's snowflake ids against the most that the format holds.

use std::time::Instant;

use anyhow::{Result, ensure};
use ids::Snowflakes;

use super::{Figure, Goal};
use crate::site::Site;

const COUNT: u32 = 20_000_000;
const FORMAT_LIMIT: f64 = 4_096_000.0;

pub async fn measure(site: &Site) -> Result<Vec<Figure>> {
    let worker = Snowflakes::lease(site.database("order")?).await?;
    let (began, first) = (Instant::now(), worker.next()?);
    let mut last = first;
    for _ in 0..COUNT {
        let id = worker.next()?;
        ensure!(id > last, "an id did not rise");
        last = id;
    }
    // A worker that fills a millisecond borrows the next, which it cannot keep up. So the ids' own
    // times count, if they span more than the clock's.
    let (taken, spanned) = (
        began.elapsed().as_secs_f64(),
        (ids::time_of(last) - ids::time_of(first)).as_seconds_f64(),
    );
    let rate = f64::from(COUNT) / taken.max(spanned);
    let basis =
        format!("{rate:.0} a second; {:.0} ns of CPU each.", taken * 1e9 / f64::from(COUNT));
    Ok(vec![Goal::AtLeast(0.9).of(
        "Snowflake ids, as a share of the format's limit",
        rate / FORMAT_LIMIT,
        basis,
    )])
}
