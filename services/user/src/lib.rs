//! Accounts, from registration to erasure, and the SMS that they need.

mod account;
mod api_keys;
mod attempts;
mod change_phone;
mod codes;
pub mod commands;
mod data_copy;
mod directory;
mod erasure;
mod login;
mod orphans;
mod passwords;
mod phone;
mod phone_index;
mod phone_reads;
mod receipts;
mod register;
mod second_factor;
mod settings;
mod sign_ins;
mod sms;

use std::{sync::Arc, time::Duration};

use axum::{Router, routing::post};
use contracts::{
    Call, Platform,
    user::{FindApiKeyOwner, FindUser, GetMaskedPhone, GetTrust, RevealPhone},
};
use crypto::{Passwords, Vault};
use ids::Snowflakes;
pub use phone_index::reindex_phones;
pub use settings::Settings;
pub use sms::Sms;
use sqlx::{PgPool, migrate::Migrator};
use utoipa::openapi::OpenApi;
use utoipa_axum::{router::OpenApiRouter, routes};

struct Users {
    db: PgPool,
    platform: Platform,
    settings: Settings,
    ids: Snowflakes,
    passwords: Passwords,
    vault: Vault,
    sms: Option<Sms>,
}

type App = Arc<Users>;

pub fn migrators() -> Vec<Migrator> {
    vec![
        crypto::migrator(),
        ids::migrator(),
        messaging::migrator(),
        sqlx::migrate!("../../migrations/user"),
    ]
}

fn public_routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(codes::send_sms_code))
        .routes(routes!(register::register))
        .routes(routes!(login::login))
        .routes(routes!(sign_ins::refresh::refresh))
        .routes(routes!(sign_ins::refresh::logout))
        .routes(routes!(passwords::routes::reset_password))
        .routes(routes!(passwords::routes::change_password))
        .routes(routes!(directory::get_me))
        .routes(routes!(change_phone::change_phone))
        .routes(routes!(sign_ins::devices::list_sign_ins, sign_ins::devices::end_all_sign_ins))
        .routes(routes!(sign_ins::devices::end_sign_in))
        .routes(routes!(api_keys::list_api_keys, api_keys::create_api_key))
        .routes(routes!(api_keys::revoke_api_key))
        .routes(routes!(second_factor::routes::begin_totp))
        .routes(routes!(second_factor::routes::confirm_totp))
        .routes(routes!(second_factor::routes::renew_recovery_codes))
        .routes(routes!(second_factor::routes::remove_totp))
        .routes(routes!(data_copy::download_my_data))
        .routes(routes!(erasure::routes::get_erasure_plan, erasure::routes::erase_account))
        .routes(routes!(erasure::routes::get_erasure))
        .routes(routes!(phone_reads::list_phone_reads))
}

pub fn openapi() -> OpenApi {
    public_routes().into_openapi()
}

pub async fn start(platform: Platform, settings: Settings, vault: Vault) -> anyhow::Result<Router> {
    let app = Arc::new(Users {
        db: platform.db.clone(),
        sms: Sms::new(&settings.sms)?,
        passwords: Passwords::new(settings.password_cost())?,
        ids: Snowflakes::lease(platform.db.clone()).await?,
        platform: platform.clone(),
        vault,
        settings,
    });
    platform.jobs.spawn(app.ids.clone().keep_leased());
    platform.subscribe(receipts::AnnounceReceipts(app.clone()));
    let second = Duration::from_secs(1);
    let sweep_period = (app.settings.orphan_wallet_grace / 4).clamp(second / 4, 60 * second);
    platform.every("sweep orphan wallets", sweep_period, app.clone(), orphans::sweep);
    platform.every("send queued SMS", second, app.clone(), receipts::send_queued);
    platform.every("advance erasures", second, app.clone(), erasure::saga::advance_due);
    platform.every("forget what has expired", 600 * second, app.clone(), forget_expired);
    Ok(Router::from(public_routes())
        .route(GetTrust::PATH, post(sign_ins::tokens::get_trust))
        .route(FindApiKeyOwner::PATH, post(api_keys::find_owner))
        .route(FindUser::PATH, post(directory::find))
        .route(GetMaskedPhone::PATH, post(directory::get_masked_phone))
        .route(RevealPhone::PATH, post(directory::reveal_phone))
        .with_state(app))
}

async fn forget_expired(app: App) -> anyhow::Result<()> {
    codes::forget_expired(&app.db).await?;
    attempts::forget_expired(&app.db).await?;
    Ok(sign_ins::forget_expired(&app).await?)
}
