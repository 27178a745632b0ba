//! The catalogue, and each order from its token to its refund.

mod batch;
mod catalogue;
mod closing;
mod history;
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
    order::{ForceRefund, ResumeOrder, SaveProduct},
};
use crypto::{Keyring, MasterKey};
use ids::{Segments, Snowflakes};
pub use settings::Settings;
use sqlx::PgPool;
use utoipa::openapi::OpenApi;
use utoipa_axum::{router::OpenApiRouter, routes};

struct Orders {
    platform: Platform,
    settings: Settings,
    /// Those of the payment providers that are set up.
    provider_methods: Vec<PaymentMethod>,
    catalogue: catalogue::Catalogue,
    token_keys: Keyring,
    ids: Snowflakes,
    receipt_numbers: Segments,
}

type App = Arc<Orders>;

pub async fn migrate(db: &PgPool) -> anyhow::Result<()> {
    crypto::migrate(db).await?;
    idempotency::migrate(db).await?;
    ids::migrate(db).await?;
    locks::migrate(db).await?;
    messaging::migrate(db).await?;
    transactions::migrate(db).await?;
    Ok(sqlx::migrate!("../../migrations/order").run(db).await?)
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
    master: &MasterKey,
    provider_methods: Vec<PaymentMethod>,
) -> anyhow::Result<Router> {
    let db = &platform.db;
    let app = Arc::new(Orders {
        catalogue: catalogue::Catalogue::new(&platform.redis),
        token_keys: Keyring::load(db, master, "order-token").await?,
        ids: Snowflakes::lease(db.clone()).await?,
        receipt_numbers: Segments::open(db.clone(), "receipts", settings.receipt_segment_size)
            .await?,
        platform: platform.clone(),
        provider_methods,
        settings,
    });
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
        .with_state(app))
}
