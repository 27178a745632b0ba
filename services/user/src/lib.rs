//! Accounts: registration, sign-in, and the SMS that they need.

mod codes;
mod directory;
mod login;
mod orphans;
mod phone;
mod receipts;
mod register;
mod settings;
mod tokens;
mod twilio;

use std::{sync::Arc, time::Duration};

use axum::{Router, routing::post};
use contracts::{
    Call, Platform,
    user::{FindUser, GetMaskedPhone, ListTokenKeys},
};
use crypto::{Keyring, MasterKey, PasswordCost, Passwords};
pub use directory::set_operator;
use ids::Snowflakes;
pub use settings::Settings;
use sqlx::PgPool;
use utoipa::openapi::OpenApi;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{phone::PhoneKeys, tokens::Tokens, twilio::Twilio};

struct Users {
    platform: Platform,
    settings: Settings,
    ids: Snowflakes,
    passwords: Passwords,
    phones: PhoneKeys,
    code_keys: Keyring,
    tokens: Tokens,
    sms: Option<Twilio>,
}

type App = Arc<Users>;

pub async fn migrate(db: &PgPool) -> anyhow::Result<()> {
    crypto::migrate(db).await?;
    ids::migrate(db).await?;
    messaging::migrate(db).await?;
    Ok(sqlx::migrate!("../../migrations/user").run(db).await?)
}

fn public_routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(codes::send_sms_code))
        .routes(routes!(register::register))
        .routes(routes!(login::login))
        .routes(routes!(directory::get_me))
}

pub fn openapi() -> OpenApi {
    public_routes().into_openapi()
}

pub async fn start(
    platform: Platform,
    settings: Settings,
    master: &MasterKey,
) -> anyhow::Result<Router> {
    let db = &platform.db;
    let cost =
        PasswordCost { memory_kib: settings.argon2_memory_kib, passes: settings.argon2_passes };
    let app = Arc::new(Users {
        sms: Twilio::from_settings(&settings)?,
        phones: PhoneKeys::load(db, master).await?,
        code_keys: Keyring::load(db, master, "sms-code").await?,
        tokens: Tokens::new(&Keyring::load(db, master, "access-token").await?)?,
        passwords: Passwords::new(cost).await?,
        ids: Snowflakes::lease(db.clone()).await?,
        platform: platform.clone(),
        settings,
    });
    platform.jobs.spawn(app.ids.clone().keep_leased());
    platform.subscribe(receipts::AnnounceReceipts(app.clone()));
    let sweep_period = (app.settings.orphan_wallet_grace / 4)
        .clamp(Duration::from_millis(250), Duration::from_secs(60));
    platform.every("sweep orphan wallets", sweep_period, app.clone(), orphans::sweep);
    platform.every("send queued SMS", Duration::from_secs(1), app.clone(), receipts::send_queued);
    platform.every(
        "forget SMS codes",
        Duration::from_secs(600),
        app.clone(),
        codes::forget_expired,
    );
    Ok(Router::from(public_routes())
        .route(ListTokenKeys::PATH, post(tokens::list_keys))
        .route(FindUser::PATH, post(directory::find))
        .route(GetMaskedPhone::PATH, post(directory::get_masked_phone))
        .with_state(app))
}
