//! What every service answers besides its own routes.

use axum::{
    Router,
    extract::State,
    routing::{get, post},
};
use contracts::{Platform, RedeliverEvent, ReplayEvent, VisitCaches};
use web::{Json, Problem};

pub fn of(platform: &Platform) -> Router {
    Router::new()
        .route("/healthz", get("ok"))
        .route("/readyz", get(reach_database))
        .route(ReplayEvent::PATH, post(replay_event))
        .route(RedeliverEvent::PATH, post(redeliver_event))
        .route(VisitCaches::PATH, post(visit_caches))
        .with_state(platform.clone())
}

async fn reach_database(State(platform): State<Platform>) -> Result<&'static str, Problem> {
    platform.db.acquire().await?;
    Ok("ok")
}

async fn replay_event(
    State(platform): State<Platform>,
    Json(call): Json<ReplayEvent>,
) -> Result<Json<bool>, Problem> {
    Ok(Json(!platform.service.subscriptions().is_empty() && platform.inbox.replay(call.id).await?))
}

async fn redeliver_event(
    State(platform): State<Platform>,
    Json(call): Json<RedeliverEvent>,
) -> Result<Json<()>, Problem> {
    call.accept(&platform).await.map(Json)
}

async fn visit_caches(
    State(platform): State<Platform>,
    Json(call): Json<VisitCaches>,
) -> Result<Json<Vec<cache::NotableKey>>, Problem> {
    call.accept(&platform).await.map(Json)
}
