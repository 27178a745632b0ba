//! The provider's books and the services' final state, as plain sums.

use std::collections::HashMap;

use anyhow::Result;
use sqlx::{AssertSqlSafe, FromRow, Row, postgres::PgRow};

use crate::cluster::Cluster;

/// Work that is still under way, by service, apart from events.
const UNFINISHED: [(&str, &str); 6] = [
    ("order", "refund_sagas WHERE step NOT IN ('refunded', 'undone')"),
    ("order", "wallet_payments WHERE state NOT IN ('confirmed', 'cancelled')"),
    ("payment", "payments WHERE status IN ('pending', 'closing')"),
    ("payment", "payment_refunds WHERE status = 'pending'"),
    ("entitlement", "export_reservations"),
    ("sandbox", "sandbox_notifications WHERE due_at IS NOT NULL"),
];

#[derive(Default, FromRow)]
pub struct Order {
    pub user_id: i64,
    pub amount: i64,
    pub status: String,
    pub payment_no: Option<String>,
    pub receipt_no: Option<String>,
    pub refund_failure: Option<String>,
}

/// Money that the provider took.
#[derive(Default, FromRow)]
pub struct Taken {
    pub payment_no: String,
    pub transaction_id: String,
    pub amount: i64,
    pub refunded: i64,
}

/// What one order has moved in a wallet.
#[derive(Default, FromRow)]
pub struct Movements {
    pub purchases: i64,
    pub spent: i64,
    pub top_ups: i64,
    pub credited: i64,
}

#[derive(Default, FromRow)]
pub struct Wallet {
    pub balance: i64,
    pub frozen: i64,
}

#[derive(Default, FromRow)]
pub struct Entitlement {
    pub exports_left: i64,
    pub days_left: i64,
}

#[derive(FromRow)]
pub struct Number {
    pub value: i64,
}

/// Keyed by order number, down to `grants`; then by Transaction ID; then by user id.
#[derive(Default)]
pub struct Books {
    pub orders: HashMap<String, Order>,
    pub taken: HashMap<String, Vec<Taken>>,
    pub movements: HashMap<String, Movements>,
    pub grants: HashMap<String, Number>,
    pub settlements: HashMap<String, Number>,
    /// With whether each has an account, as 0 or 1.
    pub users: HashMap<String, Number>,
    pub wallets: HashMap<String, Wallet>,
    pub entitlements: HashMap<String, Entitlement>,
    pub resumes: HashMap<String, Number>,
    pub unfinished: Vec<String>,
}

impl Books {
    pub async fn read(cluster: &Cluster) -> Result<Self> {
        let mut books =
            Self { unfinished: super::events::unhandled(cluster).await?, ..Self::default() };
        for (service, rows) in UNFINISHED {
            let count = sqlx::query_scalar(AssertSqlSafe(format!("SELECT count(*) FROM {rows}")));
            if let count @ 1i64.. = count.fetch_one(&cluster.database(service)?).await? {
                books.unfinished.push(format!("{service} has {count} in {rows}"));
            }
        }
        let taken = "SELECT coalesce(order_no, '') AS key, payment_no, transaction_id, amount,
                            (SELECT coalesce(sum(amount), 0)::int8 FROM sandbox_refunds
                             WHERE payment_id = paid.id AND status = 'succeeded') AS refunded
                     FROM sandbox_payments paid WHERE paid_at IS NOT NULL";
        for (order_no, taken) in rows::<_, Vec<_>>(cluster, "sandbox", taken).await? {
            books.taken.entry(order_no).or_default().push(taken);
        }
        let movements = "SELECT order_no AS key,
                                count(*) FILTER (WHERE account = 'sales' AND amount > 0) AS purchases,
                                coalesce(sum(amount) FILTER (WHERE account = 'sales'), 0)::int8 AS spent,
                                count(*) FILTER (WHERE kind = 'top_up' AND amount > 0) AS top_ups,
                                coalesce(sum(-amount) FILTER (WHERE account = 'providers'), 0)::int8 AS credited
                         FROM wallet_entries GROUP BY order_no";
        let grants = "SELECT substr(cause, 7) AS key, count(*) AS value FROM entitlement_ledger
                      WHERE kind = 'grant' AND cause LIKE 'order:%' GROUP BY cause";
        let entitlements = "SELECT user_id::text AS key, exports_left::int8,
                                   greatest(0, round(extract(epoch FROM member_until - now()) / 86400))::int8 AS days_left
                            FROM entitlements";
        let users = "SELECT user_id::text AS key, count(accounts.user_id) AS value
                     FROM users LEFT JOIN accounts USING (user_id) GROUP BY user_id";
        let orders = "SELECT order_no AS key, user_id, amount, status, payment_no, receipt_no, refund_failure FROM orders";
        Ok(Self {
            orders: rows(cluster, "order", orders).await?,
            movements: rows(cluster, "wallet", movements).await?,
            grants: rows(cluster, "entitlement", grants).await?,
            settlements: rows(
                cluster,
                "payment",
                "SELECT transaction_id AS key, amount AS value FROM settlements",
            )
            .await?,
            users: rows(cluster, "user", users).await?,
            wallets: rows(
                cluster,
                "wallet",
                "SELECT user_id::text AS key, balance, frozen FROM wallets",
            )
            .await?,
            entitlements: rows(cluster, "entitlement", entitlements).await?,
            resumes: rows(
                cluster,
                "resume",
                "SELECT user_id::text AS key, count(*) AS value FROM resumes GROUP BY 1",
            )
            .await?,
            ..books
        })
    }
}

async fn rows<T, All>(cluster: &Cluster, service: &str, query: &'static str) -> Result<All>
where
    T: for<'row> FromRow<'row, PgRow>,
    All: FromIterator<(String, T)>,
{
    let rows = sqlx::query(query).fetch_all(&cluster.database(service)?).await?;
    rows.iter().map(|row| Ok((row.try_get("key")?, T::from_row(row)?))).collect()
}
