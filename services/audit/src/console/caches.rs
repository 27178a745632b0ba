//! The caches of every instance: their big and hot keys, and purging them.

use std::cmp::Reverse;

use axum::{extract::State, http::StatusCode};
use contracts::{Operator, Service, VisitCaches};
use futures_util::future::try_join_all;
use serde::Serialize;
use utoipa::ToSchema;
use web::{Json, Page, Problem};

use super::actions::{Action, ActionKind, ActionRequest};
use crate::App;

const MAX_LISTED: usize = 50;

#[derive(Serialize, ToSchema)]
pub struct CacheInstance {
    service: &'static str,
    address: String,
    /// Its 50 hottest, then biggest. Null if it did not answer.
    #[schema(required)]
    keys: Option<Vec<CacheKey>>,
}

#[derive(Serialize, ToSchema)]
pub struct CacheKey {
    cache: String,
    key: String,
    /// As stored, after compression.
    bytes: usize,
    /// A big value is split over several Redis keys.
    parts: usize,
    /// Estimated from a sample.
    reads_a_minute: u32,
    /// A hot value is served from the instance's memory.
    hot: bool,
}

/// List the big and hot cache keys
#[utoipa::path(get, path = "/api/v1/admin/caches", tag = "console", security(("bearer" = ["operator"])),
    responses((status = OK, description = "Each instance that has caches", body = Page<CacheInstance>)))]
pub async fn list_cache_keys(
    State(app): State<App>,
    _: Operator,
) -> Result<Json<Page<CacheInstance>>, Problem> {
    Ok(Json(Page::whole(visit(&app, VisitCaches { purge: false }).await?)))
}

/// Empty every instance's caches
#[utoipa::path(post, path = "/api/v1/admin/caches/purge", tag = "console", security(("bearer" = ["operator"])),
    request_body = ActionRequest,
    responses(
        (status = NO_CONTENT, description = "All are empty"),
        (status = SERVICE_UNAVAILABLE, description = "`not-all-purged`, naming the instances that are not")))]
pub async fn purge_caches(
    State(app): State<App>,
    Operator(operator): Operator,
    Json(ActionRequest { reason }): Json<ActionRequest>,
) -> Result<StatusCode, Problem> {
    let purging = async {
        let instances = visit(&app, VisitCaches { purge: true }).await?;
        let missed = instances.iter().filter(|instance| instance.keys.is_none());
        let missed: Vec<_> = missed.map(|it| format!("{} at {}", it.service, it.address)).collect();
        if missed.is_empty() {
            return Ok(StatusCode::NO_CONTENT);
        }
        let detail =
            format!("These did not answer, or could not reach Redis: {}.", missed.join(", "));
        Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, "not-all-purged", detail))
    };
    Action {
        operator,
        kind: ActionKind::PurgeCaches,
        target: "*".to_owned(),
        order_no: None,
        reason: &reason,
    }
    .perform(&app, purging)
    .await
}

async fn visit(app: &App, call: VisitCaches) -> anyhow::Result<Vec<CacheInstance>> {
    let services: Vec<_> =
        Service::ALL.iter().copied().filter(|service| service.has_caches()).collect();
    let answers =
        try_join_all(services.iter().map(|&service| call.broadcast(&app.platform.peers, service)))
            .await?;
    let mut instances = Vec::new();
    for (service, answers) in services.into_iter().zip(answers) {
        for (address, keys) in answers {
            let keys = keys.map(|mut keys| {
                keys.sort_by_key(|key| Reverse((key.hot.then_some(key.reads_a_minute), key.bytes)));
                let listed = keys.into_iter().take(MAX_LISTED).map(|it| CacheKey {
                    cache: it.cache,
                    key: it.key,
                    bytes: it.bytes,
                    parts: it.parts,
                    reads_a_minute: it.reads_a_minute,
                    hot: it.hot,
                });
                listed.collect()
            });
            instances.push(CacheInstance { service: service.name(), address, keys });
        }
    }
    Ok(instances)
}
