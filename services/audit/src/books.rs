//! The other services' databases, through sessions in which PostgreSQL refuses every write.

use std::time::Duration;

use contracts::Service;
use sqlx::{
    ConnectOptions, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use url::Url;

const CONNECTIONS: u32 = 3;
const CONNECT_WAIT: Duration = Duration::from_secs(30);
const SESSION: [(&str, &str); 2] =
    [("default_transaction_read_only", "on"), ("statement_timeout", "30s")];

pub struct Books {
    pub(crate) user: PgPool,
    pub(crate) wallet: PgPool,
    pub(crate) order: PgPool,
    pub(crate) payment: PgPool,
    pub(crate) entitlement: PgPool,
}

impl Books {
    /// Connects on first use, so a database that is down does not keep the console from starting.
    pub fn open(url_of: impl Fn(Service) -> anyhow::Result<Url>) -> anyhow::Result<Self> {
        let open = |service| {
            let options = PgConnectOptions::from_url(&url_of(service)?)?.options(SESSION);
            let pool =
                PgPoolOptions::new().max_connections(CONNECTIONS).acquire_timeout(CONNECT_WAIT);
            anyhow::Ok(pool.connect_lazy_with(options))
        };
        Ok(Self {
            user: open(Service::User)?,
            wallet: open(Service::Wallet)?,
            order: open(Service::Order)?,
            payment: open(Service::Payment)?,
            entitlement: open(Service::Entitlement)?,
        })
    }
}

impl crate::Audit {
    /// Every database with an inbox and an outbox, in the order in which events travel.
    pub fn mailboxes(&self) -> [(Service, &PgPool); 6] {
        [
            (Service::Payment, &self.books.payment),
            (Service::Order, &self.books.order),
            (Service::Entitlement, &self.books.entitlement),
            (Service::Wallet, &self.books.wallet),
            (Service::User, &self.books.user),
            (Service::Audit, &self.db),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_audit_cannot_write_to_another_services_database() {
        let url = testkit::database_url().await;
        let books = Books::open(|_| Ok(url.clone())).unwrap();
        let refusal = sqlx::query("CREATE TABLE stray ()").execute(&books.order).await.unwrap_err();
        assert!(refusal.to_string().contains("read-only transaction"), "{refusal}");
    }
}
