//! Each service's migrations, API and start.

use anyhow::Context;
use axum::{Router, extract::DefaultBodyLimit, middleware::from_fn};
use contracts::{PaymentMethod, Peers, Platform, Service};
use crypto::MasterKey;
use sqlx::migrate::Migrator;
use utoipa::openapi::OpenApi;
use web::Jobs;

use crate::settings::Settings;

pub struct Shared {
    pub settings: Settings,
    pub master_key: MasterKey,
    pub credentials: Option<vitae_sandbox::Credentials>,
}

pub fn migrators(service: Service) -> Vec<Migrator> {
    let mut migrators = match service {
        Service::User => vitae_user::migrators(),
        Service::Wallet => vitae_wallet::migrators(),
        Service::Order => vitae_order::migrators(),
        Service::Payment => vitae_payment::migrators(),
        Service::Entitlement => vitae_entitlement::migrators(),
        Service::Resume => vitae_resume::migrators(),
        Service::Sandbox => vitae_sandbox::migrators(),
        Service::Audit => vitae_audit::migrators(),
        Service::Gateway => return Vec::new(),
    };
    // Every service is given locks, which may be kept in its database.
    migrators.push(locks::migrator());
    migrators
}

pub fn apis(services: &[Service]) -> Vec<(Service, OpenApi)> {
    let api = |service| match service {
        Service::User => Some(vitae_user::openapi()),
        Service::Wallet => Some(vitae_wallet::openapi()),
        Service::Order => Some(vitae_order::openapi()),
        Service::Payment => Some(vitae_payment::openapi()),
        Service::Entitlement => Some(vitae_entitlement::openapi()),
        Service::Resume => Some(vitae_resume::openapi()),
        Service::Sandbox => Some(vitae_sandbox::openapi().merge_from(vitae_tour::openapi())),
        Service::Audit => Some(vitae_audit::openapi()),
        Service::Gateway => None,
    };
    services.iter().filter_map(|&service| Some((service, api(service)?))).collect()
}

pub async fn start(
    Shared { settings, master_key, credentials }: &Shared,
    platform: &Platform,
) -> anyhow::Result<Router> {
    let own = platform.clone();
    let vault = super::keys::start(settings, master_key, platform);
    let router = match platform.service {
        Service::User => vitae_user::start(own, settings.user.clone(), vault.await?).await?,
        Service::Wallet => vitae_wallet::start(own),
        Service::Order => {
            vitae_order::start(
                own,
                settings.order.clone(),
                vault.await?,
                settings.payment.methods(),
            )
            .await?
        }
        Service::Payment => vitae_payment::start(own, settings.payment.clone()).await?,
        Service::Entitlement => vitae_entitlement::start(own, settings.entitlement),
        Service::Resume => vitae_resume::start(own, settings.resume.clone(), vault.await?).await?,
        Service::Sandbox => {
            let databases = vitae_tour::Databases::open(|service| settings.database_url(service))?;
            let sandbox = vitae_sandbox::start(own, credentials.clone().context("set --sandbox")?);
            sandbox.await?.merge(vitae_tour::start(platform, databases))
        }
        Service::Audit => {
            let books = vitae_audit::Books::open(|service| settings.database_url(service))?;
            vitae_audit::start(own, settings.audit, books, settings.user.orphan_wallet_grace)
        }
        Service::Gateway => anyhow::bail!("the gateway has no platform"),
    };
    super::databases::start_cleaning(settings, platform);
    let common = super::common_routes::of(platform);
    // The gateway has limited each body already.
    let body_limit = DefaultBodyLimit::disable();
    Ok(router.merge(common).layer(body_limit).layer(from_fn(web::internal::serve_detached)))
}

pub fn gateway(settings: &Settings, peers: Peers, jobs: &Jobs) -> anyhow::Result<Router> {
    let mut payment_methods = settings.payment.methods();
    payment_methods.extend((!payment_methods.is_empty()).then_some(PaymentMethod::Wallet));
    let site = vitae_gateway::Site {
        sandbox: settings.sandbox,
        sms_codes: !settings.user.sms.providers().is_empty(),
        default_region: settings.user.default_region.as_ref().to_owned(),
        payment_methods,
    };
    vitae_gateway::start(vitae_gateway::Setup {
        settings: settings.gateway.clone(),
        apis: apis(&settings.services()),
        rate_limits: settings.rate_limits,
        is_https: settings.is_https(),
        jobs: jobs.clone(),
        peers,
        site,
    })
}
