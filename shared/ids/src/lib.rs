//! Ids that never repeat, across processes, restarts and clocks that go back.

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
