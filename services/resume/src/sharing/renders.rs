//! Shared resumes, laid out once for all their visitors.

use std::sync::Arc;
use std::time::Duration;

use aws_lc_rs::digest::{SHA256, digest};
use document::Document;
use web::Problem;

use crate::render::{Job, Output, Pool, RenderError, Rendered};

const MAX_BYTES: u64 = 64 << 20;
const LIFETIME: Duration = Duration::from_secs(10 * 60);

type Outcome = Result<Arc<Rendered>, Problem>;

/// Keyed by what is printed, so an edit needs no invalidation and no link gets another's details.
#[derive(Clone)]
pub struct Renders {
    pool: Arc<Pool>,
    outcomes: moka::future::Cache<Vec<u8>, Outcome>,
}

impl Renders {
    pub fn new(pool: Arc<Pool>) -> Self {
        let builder = moka::future::Cache::builder().max_capacity(MAX_BYTES).time_to_live(LIFETIME);
        Self { pool, outcomes: builder.weigher(|_, outcome| weight(outcome)).build() }
    }

    /// Visitors who arrive together share one job, in the previews' part of the queue.
    pub async fn get(&self, document: &Document, output: Output) -> Outcome {
        let asked = serde_json::to_vec(&(document, &output)).map_err(Problem::internal)?;
        let render = async {
            match self.pool.admit_preview()?.render(Job::new(document, output)?).await {
                Err(passing @ (RenderError::Busy | RenderError::Failed(_))) => {
                    Err(Problem::from(passing))
                }
                // A resume that is too much for a renderer is remembered too: it costs the most.
                lasting => Ok(lasting.map(Arc::new).map_err(Problem::from)),
            }
        };
        let key = digest(&SHA256, &asked).as_ref().to_vec();
        self.outcomes.try_get_with(key, render).await.map_err(Arc::unwrap_or_clone)?
    }
}

fn weight(outcome: &Outcome) -> u32 {
    let pages = outcome.iter().flat_map(|rendered| &rendered.pages);
    let svg: usize = pages.filter_map(|page| page.svg.as_ref()).map(String::len).sum();
    let pdf = outcome.as_ref().map_or(0, |rendered| rendered.pdf.len());
    u32::try_from(1024 + svg + pdf).unwrap_or(u32::MAX)
}
