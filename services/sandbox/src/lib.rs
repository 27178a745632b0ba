//! Stand-ins for WeChat Pay, Stripe, Twilio and Alibaba Cloud SMS that speak the providers' wire protocols.
//!
//! No protocol code is shared with Vitae's clients, so a mistake on one side shows on the other.

mod alibaba;
mod books;
mod buyer;
mod controls;
mod credentials;
mod faults;
mod inspect;
mod notifications;
mod pay_page;
mod random;
mod refunds;
mod sms;
mod stripe;
mod twilio;
mod wechat;

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use axum::{Router, middleware::from_fn_with_state};
use contracts::Platform;
pub use credentials::{
    AlibabaCredentials, Credentials, StripeCredentials, TwilioCredentials, WechatCredentials,
};
use sqlx::{PgPool, migrate::Migrator};
use url::Url;
use utoipa_axum::{router::OpenApiRouter, routes};

const MAX_BODY_BYTES: usize = 1 << 20;
const TICK: Duration = Duration::from_millis(250);

type Sandbox = Arc<State>;

struct State {
    db: PgPool,
    http: reqwest::Client,
    credentials: Credentials,
    wechat_keys: wechat::Keys,
    public_url: Url,
}

impl State {
    /// The address of `path` at Vitae's gateway.
    fn public(&self, path: &str) -> String {
        format!("{}{path}", self.public_url.as_str().trim_end_matches('/'))
    }

    fn pay_page(&self, payment: &books::Payment) -> String {
        self.public(&format!("/sandbox/checkout/{}", payment.id))
    }
}

pub fn migrators() -> Vec<Migrator> {
    vec![sqlx::migrate!("../../migrations/sandbox")]
}

/// The `/sandbox` routes. The providers' own are reached at the sandbox's socket only.
pub fn openapi() -> utoipa::openapi::OpenApi {
    public_routes().into_openapi()
}

pub async fn start(platform: Platform, credentials: Credentials) -> anyhow::Result<Router> {
    let sandbox = Arc::new(State {
        db: platform.db.clone(),
        // Its notifications are about no real money, and a trial's certificate is often self-signed.
        http: reqwest::Client::builder()
            .no_proxy()
            .tls_danger_accept_invalid_certs(true)
            .build()?,
        wechat_keys: wechat::Keys::new(&credentials.wechat)
            .context("the keys in the sandbox's wechat.json are damaged")?,
        credentials,
        public_url: platform.public_url.clone(),
    });
    platform.every("sandbox refunds", TICK, sandbox.clone(), refunds::finish_due);
    platform.every("sandbox notifications", TICK, sandbox.clone(), notifications::send_due);
    Ok(Router::new()
        .merge(wechat::routes(&sandbox))
        .merge(stripe::routes(&sandbox))
        .route_layer(from_fn_with_state(sandbox.clone(), faults::spoil_reply))
        .merge(twilio::routes())
        .merge(alibaba::routes())
        .merge(public_routes())
        .with_state(sandbox))
}

fn public_routes() -> OpenApiRouter<Sandbox> {
    OpenApiRouter::new()
        .routes(routes!(sms::list_sandbox_sms))
        .routes(routes!(controls::pay_in_sandbox))
        .routes(routes!(controls::refund_in_sandbox))
        .routes(routes!(controls::dispute_in_sandbox))
        .routes(routes!(controls::reinstate_in_sandbox))
        .routes(routes!(inspect::get_sandbox_payment))
        .routes(routes!(inspect::list_sandbox_payments))
        .routes(routes!(faults::set_sandbox_fault))
        .routes(routes!(faults::get_sandbox_fault, faults::delete_sandbox_fault))
        .routes(routes!(pay_page::show_sandbox_checkout, pay_page::submit_sandbox_checkout))
        .routes(routes!(pay_page::get_sandbox_stylesheet))
}
