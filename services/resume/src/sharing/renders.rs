//! Shared resumes, laid out once for all their visitors, whichever instance they reach.

use std::sync::Arc;
use std::time::Duration;

use cache::{Caches, InMemory, Opaque, Policy, Tiered};
use document::Document;
use web::Problem;

use crate::owner::Owner;
use crate::render::{Job, Output, Pool, RenderError, Rendered};

const POLICY: Policy = Policy {
    in_memory: InMemory::WhenHot,
    fresh: Duration::from_secs(60),
    stale: Duration::from_secs(60),
    in_redis: Duration::from_secs(600),
    jitter: Duration::from_secs(300),
};
const PLACE: &str = "render";

/// Keyed by what is printed, so an edit needs no invalidation and no link gets another's details.
/// A render is sealed under its owner's key, and so is of no use once that is destroyed.
#[derive(Clone)]
pub struct Renders {
    pool: Arc<Pool>,
    sealed: Tiered<Opaque>,
}

impl Renders {
    pub fn new(pool: Arc<Pool>, caches: &Caches) -> Self {
        Self { pool, sealed: caches.tiered("renders", POLICY) }
    }

    /// Visitors who arrive together share one job, in the previews' part of the queue.
    pub async fn get(
        &self,
        owner: &Owner,
        document: &Document,
        output: Output,
    ) -> Result<Rendered, Problem> {
        // Another version may lay the same resume out differently.
        let asked = (env!("CARGO_PKG_VERSION"), document, &output);
        let asked = serde_json::to_vec(&asked).map_err(Problem::internal)?;
        let key = hex::encode(owner.key.keyed_hash(PLACE, &asked));
        let render = render(self.pool.clone(), owner.clone(), document.clone(), output);
        let Opaque(sealed) = self.sealed.get(&key, render).await.map_err(Arc::unwrap_or_clone)?;
        let packed = owner.key.open(PLACE, &sealed).map_err(Problem::internal)?;
        let outcome: Result<Rendered, RenderError> =
            cache::unpack(&packed).map_err(Problem::internal)?;
        Ok(outcome?)
    }
}

async fn render(
    pool: Arc<Pool>,
    owner: Owner,
    document: Document,
    output: Output,
) -> Result<Opaque, Problem> {
    match pool.admit_preview()?.render(Job::new(&document, output)?).await {
        Err(passing @ (RenderError::Busy | RenderError::Failed(_))) => Err(passing.into()),
        // A resume that is too much for a renderer is remembered too: it costs the most.
        lasting => Ok(Opaque(
            owner.key.seal(PLACE, &cache::pack(&lasting).map_err(Problem::internal)?).into(),
        )),
    }
}
