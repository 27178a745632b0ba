//! Ids that never repeat, across processes, restarts and clocks that go back.

mod lease;
mod segments;
mod snowflake;

pub use lease::{SnowflakeError, Snowflakes};
pub use segments::Segments;
use sqlx::{PgPool, migrate::MigrateError};

pub async fn migrate(db: &PgPool) -> Result<(), MigrateError> {
    sqlx::migrate!().dangerous_set_table_name("_ids_migrations").run(db).await
}
