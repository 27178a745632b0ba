use std::time::Instant;

use anyhow::Result;

/// In milliseconds.
#[derive(Default, serde::Deserialize)]
pub struct Timings(pub Vec<f64>);

impl Timings {
    pub async fn time<T>(&mut self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let began = Instant::now();
        let done = work.await?;
        self.0.push(ms_since(began));
        Ok(done)
    }

    /// By nearest rank. Not a number if there are no timings.
    pub fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        let rank = (sorted.len() * percent).div_ceil(100);
        sorted.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }
}

pub fn ms_since(began: Instant) -> f64 {
    began.elapsed().as_secs_f64() * 1000.0
}
