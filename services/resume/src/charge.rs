//! Pays for an export with try, confirm, cancel against the entitlement service.
//!
//! The file is returned only after the confirm. A reservation that a crash leaves behind expires by
//! itself, and a confirm whose reply is lost costs nothing more: the same content is charged once.

use contracts::Peers;
use contracts::entitlement::{CancelExport, ConfirmExport, ReserveExport};
use resilience::CallError;
use web::Problem;

pub async fn charged<File>(
    peers: &Peers,
    reserve: ReserveExport,
    make: impl Future<Output = Result<File, Problem>>,
) -> Result<File, Problem> {
    let ReserveExport { reservation_id, user_id, .. } = reserve;
    let outcome = match peers.call(&reserve).await {
        Err(CallError::Refused(problem)) => return Err(problem),
        // The reservation may have been made, so this too is cancelled.
        Err(unknown) => Err(unknown.into()),
        Ok(()) => match make.await {
            Ok(file) => {
                let confirmed = peers.call(&ConfirmExport { reservation_id, user_id }).await;
                confirmed.map(|()| file).map_err(Problem::unavailable)
            }
            Err(problem) => Err(problem),
        },
    };
    if outcome.is_err()
        && let Err(error) = peers.call(&CancelExport { reservation_id, user_id }).await
    {
        tracing::warn!(%reservation_id, "not cancelled, and left to expire: {error}");
    }
    outcome
}
