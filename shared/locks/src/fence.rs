use sqlx::{PgConnection, PgPool};

use crate::Guard;

/// A holder's number. PostgreSQL issues it, as a counter in Redis would restart after a flush.
#[derive(Debug)]
pub struct Fence {
    name: String,
    token: i64,
}

impl Fence {
    /// Voids the fence of every earlier holder of this lock.
    pub async fn issue(db: &PgPool, guard: &Guard) -> sqlx::Result<Self> {
        let name = guard.name().to_owned();
        let token = sqlx::query_scalar!(
            "INSERT INTO lock_fences (name, token) VALUES ($1, 1)
             ON CONFLICT (name) DO UPDATE SET token = lock_fences.token + 1 RETURNING token",
            name,
        )
        .fetch_one(db)
        .await?;
        Ok(Self { name, token })
    }

    /// If true, no later fence is issued until `tx` ends. So that a holder paused within `tx` does
    /// not stop all others, set PostgreSQL's `idle_in_transaction_session_timeout`.
    pub async fn holds(&self, tx: &mut PgConnection) -> sqlx::Result<bool> {
        let latest = sqlx::query_scalar!(
            "SELECT token FROM lock_fences WHERE name = $1 FOR SHARE",
            self.name
        );
        Ok(latest.fetch_one(tx).await? == self.token)
    }
}
