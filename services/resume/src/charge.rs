//! Pays for an export with try, confirm, cancel against the entitlement service.
//!
//! The file is returned only after the confirm. A reservation that a crash or a silence leaves
//! behind expires by itself, and trying again costs nothing more: the same content is charged once.

use contracts::Peers;
use contracts::entitlement::{CancelExport, ConfirmExport, ReserveExport};
use web::Problem;

pub async fn charged<File>(
    peers: &Peers,
    reserve: ReserveExport,
    make: impl Future<Output = Result<File, Problem>>,
) -> Result<File, Problem> {
    let ReserveExport { reservation_id, user_id, .. } = reserve;
    peers.call(&reserve).await?;
    sabotage::crash_point!("export-reserved");
    let made = make.await;
    if made.is_ok() {
        peers
            .call(&ConfirmExport { reservation_id, user_id })
            .await
            .map_err(Problem::unavailable)?;
        sabotage::crash_point!("export-confirmed");
    } else if let Err(error) = peers.call(&CancelExport { reservation_id, user_id }).await {
        tracing::warn!(%reservation_id, "not cancelled, and left to expire: {error}");
    }
    made
}
