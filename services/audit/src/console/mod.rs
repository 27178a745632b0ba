//! The operator console's routes. The gateway lets only operators reach them.

pub mod actions;
mod audits;
mod caches;
mod catalogue;
mod export;
mod orders;
mod period;
mod phones;
mod refunds;
mod revenue;
mod search;
mod stuck;
mod timeline;

use utoipa_axum::{router::OpenApiRouter, routes};

pub fn routes() -> OpenApiRouter<crate::App> {
    OpenApiRouter::new()
        .routes(routes!(revenue::get_revenue))
        .routes(routes!(search::search_orders))
        .routes(routes!(phones::reveal_phone))
        .routes(routes!(orders::list_all_orders))
        .routes(routes!(orders::get_order_story))
        .routes(routes!(refunds::force_refund))
        .routes(routes!(refunds::list_refunds))
        .routes(routes!(stuck::list_stuck_sagas))
        .routes(routes!(stuck::resume_order))
        .routes(routes!(stuck::list_dead_letters))
        .routes(routes!(stuck::replay_dead_letter))
        .routes(routes!(audits::list_findings))
        .routes(routes!(audits::repair_finding))
        .routes(routes!(audits::dismiss_finding))
        .routes(routes!(audits::run_audit, audits::list_audits))
        .routes(routes!(catalogue::list_all_products))
        .routes(routes!(catalogue::save_product))
        .routes(routes!(caches::list_cache_keys))
        .routes(routes!(caches::purge_caches))
        .routes(routes!(export::export_table))
        .routes(routes!(actions::list_operator_actions))
}
