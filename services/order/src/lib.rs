//! The catalogue, and each order from its token to its refund.

mod admission;
mod batch;
mod catalogue;
mod closing;
mod history;
mod leaving;
mod offers;
mod order;
mod paying;
mod placing;
mod products;
mod receipts;
mod refunds;
mod settings;
mod settling;
mod state;
mod tokens;
mod wallet_payments;

use std::{sync::Arc, time::Duration};

use axum::{Router, routing::post};
use contracts::{
    Call, PaymentMethod, Platform,
    order::{ForceRefund, GetOrderStanding, ResumeOrder, SaveProduct, WindUpOrders},
    personal::CopyUserData,
};
use crypto::Vault;
use ids::{Segments, Snowflakes};
pub use settings::Settings;
use sqlx::{PgPool, migrate::Migrator};
use utoipa::openapi::OpenApi;
use utoipa_axum::{router::OpenApiRouter, routes};

struct Orders {
    platform: Platform,
    settings: Settings,
    /// Those of the payment providers that are set up.
    provider_methods: Vec<PaymentMethod>,
    catalogue: catalogue::Catalogue,
    /// The requests that are placing or paying an order.
    checkouts: web::UnderWay,
    vault: Vault,
    ids: Snowflakes,
    receipt_numbers: Segments,
}

type App = Arc<Orders>;

const RECEIPTS: &str = "receipts";

pub fn migrators() -> Vec<Migrator> {
    vec![
        crypto::migrator(),
        idempotency::migrator(),
        ids::migrator(),
        messaging::migrator(),
        transactions::migrator(),
        sqlx::migrate!("../../migrations/order"),
    ]
}

fn public_routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(catalogue::list_products))
        .routes(routes!(tokens::create_order_token))
        .routes(routes!(placing::place_order, history::list_orders))
        .routes(routes!(history::get_order))
        .routes(routes!(paying::pay_order))
        .routes(routes!(closing::cancel_order))
        .routes(routes!(refunds::refund_order))
        .routes(routes!(receipts::get_receipt))
}

pub fn openapi() -> OpenApi {
    public_routes().into_openapi()
}

pub async fn start(
    platform: Platform,
    settings: Settings,
    vault: Vault,
    provider_methods: Vec<PaymentMethod>,
) -> anyhow::Result<Router> {
    let db = &platform.db;
    let app = Arc::new(Orders {
        catalogue: catalogue::Catalogue::new(&platform.caches),
        checkouts: web::UnderWay::default(),
        vault,
        ids: Snowflakes::lease(db.clone()).await?,
        receipt_numbers: Segments::open(db.clone(), RECEIPTS, settings.receipt_segment_size)
            .await?,
        platform: platform.clone(),
        provider_methods,
        settings,
    });
    // So that the first visitors after a start do not all find the cache cold.
    app.catalogue.list(db).await?;
    let second = Duration::from_secs(1);
    platform.jobs.spawn(app.ids.clone().keep_leased());
    platform.subscribe(settling::FollowPayments(app.clone()));
    platform.every("close expired orders", second, app.clone(), closing::close_expired);
    platform.every("finish wallet payments", second, app.clone(), wallet_payments::finish_overdue);
    platform.every("advance refunds", second / 2, app.clone(), refunds::advance_due);
    Ok(Router::from(public_routes())
        .route(ForceRefund::PATH, post(refunds::force))
        .route(ResumeOrder::PATH, post(refunds::resume))
        .route(SaveProduct::PATH, post(products::save))
        .route(GetOrderStanding::PATH, post(leaving::standing))
        .route(WindUpOrders::PATH, post(leaving::wind_up))
        .route(CopyUserData::PATH, post(history::copy))
        .with_state(app))
}

/// Receipts issued since the backup are in buyers' hands, so their numbers are passed over.
pub async fn after_restore(db: &PgPool) -> sqlx::Result<()> {
    Segments::open(db.clone(), RECEIPTS, 1_000_000).await.map(drop)
}
