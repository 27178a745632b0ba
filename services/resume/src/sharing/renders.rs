//! Shared resumes, laid out once for all their visitors.

use std::sync::Arc;
use std::time::Duration;

use document::Document;
use web::Problem;

use crate::owner::Owner;
use crate::render::{Job, Output, Pool, RenderError, Rendered};

const MAX_BYTES: u64 = 64 << 20;
const LIFETIME: Duration = Duration::from_secs(10 * 60);

const PLACE: &str = "render";

/// A render is sealed under its owner's key, and so is of no use once that is destroyed.
type Outcome = Result<Arc<[u8]>, Problem>;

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
    pub async fn get(
        &self,
        owner: &Owner,
        document: &Document,
        output: Output,
    ) -> Result<Rendered, Problem> {
        let asked = serde_json::to_vec(&(document, &output)).map_err(Problem::internal)?;
        let render = async {
            match self.pool.admit_preview()?.render(Job::new(document, output)?).await {
                Err(passing @ (RenderError::Busy | RenderError::Failed(_))) => {
                    Err(Problem::from(passing))
                }
                // A resume that is too much for a renderer is remembered too: it costs the most.
                Err(lasting) => Ok(Err(Problem::from(lasting))),
                Ok(rendered) => Ok(Ok(owner.key.seal_json(PLACE, &rendered)?.into())),
            }
        };
        let key = owner.key.keyed_hash(PLACE, &asked);
        let sealed =
            self.outcomes.try_get_with(key, render).await.map_err(Arc::unwrap_or_clone)??;
        Ok(owner.key.open_json(PLACE, &sealed)?)
    }
}

fn weight(outcome: &Outcome) -> u32 {
    u32::try_from(1024 + outcome.as_ref().map_or(0, |sealed| sealed.len())).unwrap_or(u32::MAX)
}
