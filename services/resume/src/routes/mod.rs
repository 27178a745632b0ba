mod create;
mod exports;
mod preview;
mod problems;
mod resumes;

use axum::routing::post;
use contracts::Call;
use contracts::resume::RenderReceipt;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use exports::KeyLocks;

use crate::{App, receipt};

pub fn all() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(preview::list_templates))
        .routes(routes!(preview::preview_resume))
        .routes(routes!(create::create_resume, resumes::list_resumes))
        .routes(routes!(create::import_resume))
        .routes(routes!(resumes::get_resume, resumes::save_resume, resumes::delete_resume))
        .routes(routes!(exports::export_resume))
        .route(RenderReceipt::PATH, post(receipt::render))
}
