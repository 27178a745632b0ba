//! What a service keeps in its own database to take part in work that spans several.

pub mod recovery;
pub mod tcc;

use sqlx::{PgPool, migrate::MigrateError};

pub async fn migrate(db: &PgPool) -> Result<(), MigrateError> {
    sqlx::migrate!().dangerous_set_table_name("_transactions_migrations").run(db).await
}
