//! What a service keeps in its own database to take part in work that spans several.
//!
//! **Guarantee.** Each step of a [`tcc`] branch is applied once at most, and never after the
//! opposite one. The [`recovery`] log undoes a request whole or not at all.
//!
//! **Limits.** There is no coordinator here: the caller must store its decision, and repeat confirm
//! or cancel until it is answered. Branch records are never deleted.

pub mod recovery;
pub mod tcc;

use sqlx::migrate::Migrator;

pub fn migrator() -> Migrator {
    let mut migrator = sqlx::migrate!();
    migrator.dangerous_set_table_name("_transactions_migrations");
    migrator
}
