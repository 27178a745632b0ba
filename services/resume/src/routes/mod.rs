mod attachment;
mod checks;
mod copies;
mod create;
mod etags;
mod exports;
mod imports;
mod personal;
mod photos;
mod preview;
mod problems;
mod resumes;
mod shared;
mod shares;
mod versions;

use axum::routing::post;
use contracts::Call;
use contracts::personal::{CopyUserData, ForgetUser};
use contracts::resume::RenderReceipt;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::{App, receipt};

pub fn all() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(preview::list_templates))
        .routes(routes!(preview::preview_resume))
        .routes(routes!(checks::check_resume))
        .routes(routes!(create::create_resume, resumes::list_resumes))
        .routes(routes!(imports::read_resume_file))
        .routes(routes!(imports::import_resume))
        .routes(routes!(resumes::get_resume, resumes::save_resume, resumes::delete_resume))
        .routes(routes!(photos::prepare_photo))
        .routes(routes!(exports::export_resume))
        .routes(routes!(copies::copy_resume))
        .routes(routes!(copies::list_differences, copies::decide_difference))
        .routes(routes!(copies::unlink_resume))
        .routes(routes!(versions::list_versions, versions::name_version))
        .routes(routes!(versions::get_version, versions::delete_version))
        .routes(routes!(versions::restore_version))
        .routes(routes!(shares::list_shares, shares::share_resume))
        .routes(routes!(shares::revoke_share))
        .routes(routes!(shared::view_shared_resume))
        .routes(routes!(shared::download_shared_resume))
        .routes(routes!(shared::unlock_shared_resume))
        .route(CopyUserData::PATH, post(personal::copy))
        .route(ForgetUser::PATH, post(personal::forget))
        .route(RenderReceipt::PATH, post(receipt::render))
}
