/// SQLSTATE classes that say nothing about the statement: connection, deadlock, resources,
/// lock timeout, shutdown and I/O. `25006` is a server that has turned read-only.
const OUTAGE_CODES: [&str; 7] = ["08", "25006", "40", "53", "55P03", "57", "58"];

/// Whether the same statement may well succeed later.
pub fn is_outage(error: &sqlx::Error) -> bool {
    use sqlx::Error::{Database, Io, PoolClosed, PoolTimedOut, Protocol, Tls, WorkerCrashed};
    match error {
        Database(error) => error
            .code()
            .is_some_and(|code| OUTAGE_CODES.iter().any(|class| code.starts_with(class))),
        other => matches!(
            other,
            Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed | WorkerCrashed
        ),
    }
}
