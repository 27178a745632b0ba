//! Resumes: documents, import, preview and export.

mod charge;
mod command;
mod copies;
mod docx;
mod example;
mod export;
mod history;
mod importing;
mod json_resume;
mod key_locks;
mod listing;
mod markdown;
mod owner;
mod receipt;
mod render;
mod routes;
mod saving;
mod sharing;
mod sheet;
mod store;
mod templates;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use contracts::Platform;
use crypto::Vault;
use sqlx::migrate::Migrator;

pub use command::render_file;
pub use render::run_renderer;

#[derive(clap::Args, Clone)]
#[group(skip)]
pub struct Settings {
    /// How many resumes are laid out at once, each in its own process.
    #[arg(long, env = "VITAE_RENDER_PROCESSES", default_value = "2")]
    render_processes: NonZeroUsize,
    /// How many PDF exports may run or wait at once. Previews have a quarter as many places.
    #[arg(long, env = "VITAE_RENDER_QUEUE", default_value = "128")]
    render_queue: NonZeroUsize,
    /// How long a resume may wait for a renderer.
    #[arg(long, env = "VITAE_RENDER_WAIT", default_value = "30s", value_parser = humantime::parse_duration)]
    render_wait: Duration,
    /// How long one layout may take before its process is killed.
    #[arg(long, env = "VITAE_RENDER_TIMEOUT", default_value = "25s", value_parser = humantime::parse_duration)]
    render_timeout: Duration,
}

#[derive(Clone)]
struct App {
    platform: Platform,
    vault: Vault,
    renderers: Arc<render::Pool>,
    export_keys: key_locks::KeyLocks,
    shared_renders: sharing::Renders,
    known_links: Arc<cache::Known>,
}

pub fn migrators() -> Vec<Migrator> {
    vec![crypto::migrator(), idempotency::migrator(), sqlx::migrate!("../../migrations/resume")]
}

pub fn openapi() -> utoipa::openapi::OpenApi {
    routes::all().into_openapi()
}

pub async fn start(
    platform: Platform,
    settings: Settings,
    vault: Vault,
) -> anyhow::Result<axum::Router> {
    let limits = render::Limits {
        processes: settings.render_processes.get(),
        queue: settings.render_queue.get(),
        wait: settings.render_wait,
        time: settings.render_timeout,
    };
    let renderers = render::Pool::new(render::Program::own()?, limits);
    let export_keys = key_locks::KeyLocks::new(limits.wait + limits.time);
    let shared_renders = sharing::Renders::new(renderers.clone(), &platform.caches);
    let known_links = Arc::new(cache::Known::default());
    known_links.catch_up(|number| sharing::links::made_after(&platform.db, number)).await?;
    Ok(routes::all()
        .with_state(App { platform, vault, renderers, export_keys, shared_renders, known_links })
        .into())
}

/// The copyright notices and licences of the fonts inside the binary.
pub fn font_licences() -> &'static str {
    fonts::LICENCES
}
