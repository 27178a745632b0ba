//! Takes and returns money through WeChat Pay and Stripe.
//!
//! Whatever a provider settles is recorded once, whether a notification or a query tells of it.
//! Every intention is stored before the provider is called, and a job carries it to its end.

mod attempt;
mod callbacks;
mod check;
mod events;
mod follow_up;
mod lost;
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
        AdoptPayment, CheckPayments, ClosePayments, ListSettlements, OpenPayment, RefundPayment,
        Statement,
    },
    personal::{CopyUserData, DataPart},
};
use ids::Snowflakes;
pub use lost::after_restore;
pub use provider::Providers;
pub use settings::Settings;
use sqlx::{PgPool, migrate::Migrator};
use utoipa_axum::{router::OpenApiRouter, routes};
use web::{Json, Problem};

type App = Arc<Payments>;

struct Payments {
    db: PgPool,
    platform: Platform,
    providers: Providers,
    numbers: Snowflakes,
}

pub fn migrators() -> Vec<Migrator> {
    vec![ids::migrator(), messaging::migrator(), sqlx::migrate!("../../migrations/payment")]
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
        .route(AdoptPayment::PATH, post(lost::adopt_payment))
        .route(CopyUserData::PATH, post(copy_user_data))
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

async fn copy_user_data(
    State(app): State<App>,
    Json(call): Json<CopyUserData>,
) -> Result<Json<DataPart>, Problem> {
    let payments = sqlx::query_scalar!(
        r#"SELECT coalesce(jsonb_agg(payment ORDER BY created_at), '[]') AS "payments!" FROM (
               SELECT created_at, payment_no, order_no, method, status, p.amount, p.currency, refunded, transaction_id
               FROM payments p LEFT JOIN settlements USING (payment_no) WHERE user_id = $1) payment"#,
        call.user_id.0,
    );
    Ok(Json(DataPart::only("payments.json", payments.fetch_one(&app.db).await?)))
}
