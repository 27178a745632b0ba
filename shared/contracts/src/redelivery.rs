use resilience::Outcome;
use serde::{Deserialize, Serialize};
use uuid::Uuid;
use web::Problem;

use crate::{Event, Peers, Platform, Service};

/// Hands one service an event again, for the audit, when its effect is missing.
///
/// It goes under a new id, as an inbox drops one that it has seen. That is safe because the handlers
/// that move money also recognise a repeat by the order or payment itself.
#[derive(Debug, Serialize, Deserialize)]
pub struct RedeliverEvent {
    pub id: Uuid,
    pub event: Event,
}

impl RedeliverEvent {
    pub const PATH: &str = "/internal/events/redeliver";

    pub async fn send(&self, peers: &Peers, to: Service) -> Outcome<(), Problem> {
        peers.post(to, Self::PATH, self).await
    }

    pub async fn accept(self, platform: &Platform) -> Result<(), Problem> {
        let original = self.event.to_message().map_err(Problem::internal)?;
        Ok(platform.inbox.accept(&[messaging::Message { id: self.id, ..original }]).await?)
    }
}
