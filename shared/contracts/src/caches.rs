//! Calls that go to every instance of a service that has caches.

use cache::NotableKey;
use serde::{Deserialize, Serialize};
use web::Problem;

use crate::{Peers, Platform, Service};

/// Answered with the instance's big and hot keys.
#[derive(Debug, Serialize, Deserialize)]
pub struct VisitCaches {
    pub purge: bool,
}

impl VisitCaches {
    pub const PATH: &str = "/internal/caches";

    /// Each instance's address, with its answer if it gave one.
    pub async fn broadcast(
        &self,
        peers: &Peers,
        to: Service,
    ) -> anyhow::Result<Vec<(String, Option<Vec<NotableKey>>)>> {
        peers.post_to_each(to, Self::PATH, self).await
    }

    pub async fn accept(&self, platform: &Platform) -> Result<Vec<NotableKey>, Problem> {
        if self.purge {
            platform.caches.purge().await.map_err(Problem::unavailable)?;
        }
        Ok(platform.caches.notable_keys())
    }
}
