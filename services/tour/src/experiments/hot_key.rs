use anyhow::Result;
use contracts::{Service, VisitCaches};
use futures_util::future::try_join_all;

use crate::{
    client::Call,
    lab::Lab,
    report::{Finding, Step},
};

const READERS: usize = 200;
/// Reads are sampled, so it takes many for every instance to be sure that the key is hot.
const WARMING_ROUNDS: usize = 5;

pub async fn expire(lab: &Lab) -> Result<()> {
    let read = |_| Call::get(Service::Order, "/api/v1/products").send(&lab.peers);
    lab.step(Step::WarmKey);
    for _ in 0..WARMING_ROUNDS {
        try_join_all((0..READERS).map(read)).await?;
    }
    lab.step(Step::DropKey);
    let before = loads(lab, VisitCaches { purge: true }).await?;
    lab.step(Step::ReadAtOnce);
    lab.found(Finding::ReadsAnswered, try_join_all((0..READERS).map(read)).await?.len());
    lab.found(Finding::Loads, loads(lab, VisitCaches { purge: false }).await? - before);
    Ok(())
}

/// How often the order service's instances have read the catalogue from PostgreSQL.
async fn loads(lab: &Lab, visit: VisitCaches) -> Result<i64> {
    let instances = visit.broadcast(&lab.peers, Service::Order).await?;
    let keys = instances.into_iter().filter_map(|(_, keys)| keys).flatten();
    Ok(keys.filter(|key| key.cache == "products").map(|key| i64::from(key.loads)).sum())
}
