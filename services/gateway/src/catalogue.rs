//! The catalogue's last answer, kept for an instant. Every visitor asks for it and all get the same,
//! so under load nearly none need go on to the order service.

use std::time::Duration;

use axum::{body::Bytes, http::Response};
use web::Problem;

pub const PATH: &str = "/api/v1/products";
const KEPT_FOR: Duration = Duration::from_millis(100);

pub struct LastAnswer(moka::future::Cache<(), Response<Bytes>>);

impl LastAnswer {
    pub fn new() -> Self {
        Self(moka::future::Cache::builder().time_to_live(KEPT_FOR).build())
    }

    pub async fn or_ask(
        &self,
        ask: impl Future<Output = Result<Response<Bytes>, Problem>>,
    ) -> Result<Response<Bytes>, Problem> {
        if let Some(kept) = self.0.get(&()).await {
            return Ok(kept);
        }
        let answer = ask.await?;
        if answer.status().is_success() {
            self.0.insert((), answer.clone()).await;
        }
        Ok(answer)
    }

    pub async fn forget(&self) {
        self.0.invalidate(&()).await;
    }
}
