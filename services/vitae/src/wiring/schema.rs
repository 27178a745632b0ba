//! Whether a database is one that this binary, with these settings, may use.

use anyhow::ensure;
use contracts::Service;
use sqlx::{AssertSqlSafe, PgPool};

#[derive(PartialEq, Eq)]
pub enum Schema {
    Current,
    Behind,
}

/// Data that a newer Vitae has migrated is an error: this one could misread or spoil it.
pub async fn compare(service: Service, db: &PgPool) -> anyhow::Result<Schema> {
    let migrators = super::services::migrators(service);
    let tables = sqlx::query_scalar::<_, String>(
        r"SELECT tablename::text FROM pg_tables WHERE tablename LIKE '\_%\_migrations'",
    );
    let (tables, mut applied_count) = (tables.fetch_all(db).await?, 0);
    for table in tables {
        let known = migrators.iter().filter(|it| it.table_name == table).flat_map(|it| it.iter());
        let known: Vec<i64> = known.map(|migration| migration.version).collect();
        let query =
            AssertSqlSafe(format!("SELECT version FROM {}", super::databases::quoted(&table)));
        let applied: Vec<i64> = sqlx::query_scalar(query).fetch_all(db).await?;
        ensure!(
            applied.iter().all(|version| known.contains(version)),
            "the {service} database was migrated by a newer Vitae than this one, {}: run that, or restore an older backup",
            env!("CARGO_PKG_VERSION"),
        );
        applied_count += applied.len();
    }
    let known_count: usize = migrators.iter().map(|migrator| migrator.iter().count()).sum();
    Ok(if applied_count == known_count { Schema::Current } else { Schema::Behind })
}

pub async fn require_current(service: Service, db: &PgPool) -> anyhow::Result<()> {
    ensure!(
        compare(service, db).await? == Schema::Current,
        "the {service} database is not up to date: run `vitae migrate`"
    );
    Ok(())
}

pub async fn bring_up_to_date(service: Service, db: &PgPool) -> anyhow::Result<()> {
    compare(service, db).await?;
    for migrator in super::services::migrators(service) {
        migrator.run(db).await?;
    }
    Ok(())
}
