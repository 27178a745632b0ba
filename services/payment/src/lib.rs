//! Takes and returns money through WeChat Pay and Stripe.
//!
//! Whatever a provider settles is recorded once, whether a notification or a query tells of it.
//! Every intention is stored before the provider is called, and a job carries it to its end.

mod attempt;
mod callbacks;
mod check;
mod events;
mod follow_up;
mod open;
mod provider;
mod refund;
mod refund_driver;
mod reversals;
mod settings;
mod settle;
mod stripe;
mod wechat;

use std::sync::Arc;

use axum::{Router, extract::State, routing::post};
use contracts::{
    Call, Platform,
    payment::{
        CheckPayments, ClosePayments, ListSettlements, OpenPayment, RefundPayment, Statement,
    },
};
use ids::Snowflakes;
use provider::Providers;
pub use settings::Settings;
use sqlx::PgPool;
use utoipa_axum::{router::OpenApiRouter, routes};
use web::{Json, Problem};

type App = Arc<Payments>;

struct Payments {
    db: PgPool,
    platform: Platform,
    providers: Providers,
    numbers: Snowflakes,
}

pub async fn migrate(db: &PgPool) -> anyhow::Result<()> {
    ids::migrate(db).await?;
    messaging::migrate(db).await?;
    Ok(sqlx::migrate!("../../migrations/payment").run(db).await?)
}

pub fn openapi() -> utoipa::openapi::OpenApi {
    public_routes().into_openapi()
}

pub async fn start(platform: Platform, settings: Settings) -> anyhow::Result<Router> {
    let providers = Providers::new(&settings, &platform.public_url)?;
    let numbers = Snowflakes::lease(platform.db.clone()).await?;
    platform.jobs.spawn(numbers.clone().keep_leased());
    platform.subscribe(events::OrderEvents);

    let app = Arc::new(Payments { db: platform.db.clone(), platform, providers, numbers });
    follow_up::start(&app);
    Ok(Router::from(public_routes())
        .route(OpenPayment::PATH, post(open::open_payment))
        .route(CheckPayments::PATH, post(check::check_payments))
        .route(ClosePayments::PATH, post(check::close_payments))
        .route(RefundPayment::PATH, post(refund::refund_payment))
        .route(ListSettlements::PATH, post(list_settlements))
        .with_state(app))
}

fn public_routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(callbacks::wechat_callback))
        .routes(routes!(callbacks::stripe_callback))
}

async fn list_settlements(
    State(app): State<App>,
    Json(request): Json<ListSettlements>,
) -> Result<Json<Option<Statement>>, Problem> {
    let client =
        app.providers.get(request.provider).ok_or_else(|| Problem::not_found("provider"))?;
    client.statement(request.date).await.map(Json).map_err(Problem::unavailable)
}
