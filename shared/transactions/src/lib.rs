//! What a service keeps in its own database to take part in work that spans several.

pub mod recovery;
pub mod tcc;

use sqlx::migrate::Migrator;

pub fn migrator() -> Migrator {
    let mut migrator = sqlx::migrate!();
    migrator.dangerous_set_table_name("_transactions_migrations");
    migrator
}
