//! Ids that never repeat, across processes, restarts and clocks that go back.
//!
//! **Guarantee.** All who share a database get different ids. One worker's snowflakes rise.
//!
//! **Limits.** 1,024 workers, 4,096 ids a millisecond each, until 2095. A worker that cannot renew
//! its lease stops. Numbers have gaps, and both kinds can be guessed: neither is a secret.

mod lease;
mod segments;
mod snowflake;

pub use lease::{SnowflakeError, Snowflakes};
pub use segments::Segments;
pub use snowflake::{first_id_at, time_of};
use sqlx::migrate::Migrator;

pub fn migrator() -> Migrator {
    let mut migrator = sqlx::migrate!();
    migrator.dangerous_set_table_name("_ids_migrations");
    migrator
}
