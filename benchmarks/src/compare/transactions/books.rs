//! What the four ways share: the two databases, and a purchase that times itself and can be cut short.

use std::time::Instant;

use anyhow::Result;
use sqlx::{PgConnection, PgExecutor, PgPool};
use uuid::Uuid;

use crate::{compare::stores::Stores, timings::ms_since};

// Every order costs 1, and a balance counts down from zero.
const WALLET: &str = "
    CREATE TABLE wallets (id int PRIMARY KEY, balance int NOT NULL DEFAULT 0, held int NOT NULL DEFAULT 0);
    INSERT INTO wallets SELECT generate_series(1, 16);
    CREATE TABLE debits (purchase uuid PRIMARY KEY)";
const SHOP: &str = "
    CREATE TABLE orders (id uuid PRIMARY KEY, wallet int NOT NULL, state text NOT NULL);
    CREATE TABLE decisions (purchase text PRIMARY KEY)";

pub struct Books {
    pub wallet: PgPool,
    pub shop: PgPool,
}

pub struct Purchase {
    pub id: Uuid,
    pub wallet: i32,
    pub locked_ms: f64,
    /// From when the money is seen to be gone until the order is seen to be paid.
    pub apart_ms: f64,
    since: Instant,
    points_to_pass: u32,
}

#[derive(Debug, thiserror::Error)]
#[error("the coordinator died")]
pub struct Crashed;

impl Books {
    pub async fn open(stores: &Stores) -> Result<Self> {
        let migrators = [transactions::migrator(), messaging::migrator()];
        let wallet = stores.database(&migrators, WALLET).await?;
        Ok(Self { wallet, shop: stores.database(&migrators, SHOP).await? })
    }

    pub async fn agree(&self) -> Result<bool> {
        let wallets = sqlx::query_as("SELECT -sum(balance), sum(held) FROM wallets");
        let (spent, held): (i64, i64) = wallets.fetch_one(&self.wallet).await?;
        let paid = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM orders WHERE state = 'paid'");
        Ok(held == 0 && spent == paid.fetch_one(&self.shop).await?)
    }

    pub async fn is_locked(&self) -> Result<bool> {
        let free = sqlx::query("SELECT FROM wallets WHERE id = 1 FOR UPDATE SKIP LOCKED");
        Ok(free.fetch_optional(&self.wallet).await?.is_none())
    }

    pub async fn orders(&self, state: &str) -> Result<Vec<Purchase>> {
        let orders = sqlx::query_as("SELECT id, wallet FROM orders WHERE state = $1").bind(state);
        let as_purchase = |(id, wallet)| Purchase { id, ..Purchase::from_wallet(wallet) };
        Ok(orders.fetch_all(&self.shop).await?.into_iter().map(as_purchase).collect())
    }
}

impl Purchase {
    pub fn from_wallet(wallet: i32) -> Self {
        let (id, since) = (Uuid::now_v7(), Instant::now());
        Self { id, wallet, locked_ms: 0.0, apart_ms: 0.0, since, points_to_pass: u32::MAX }
    }

    pub fn crashing_at(point: u32) -> Self {
        Self { points_to_pass: point, ..Self::from_wallet(1) }
    }

    pub fn crash_point(&mut self) -> Result<(), Crashed> {
        self.points_to_pass = self.points_to_pass.checked_sub(1).ok_or(Crashed)?;
        Ok(())
    }

    /// Locks the wallet's row. Call [`Self::note_unlocked`] after the commit.
    pub async fn change_wallet(
        &mut self,
        tx: &mut PgConnection,
        balance: i32,
        held: i32,
    ) -> Result<()> {
        let change = sqlx::query(
            "UPDATE wallets SET balance = balance + $2, held = held + $3 WHERE id = $1",
        );
        change.bind(self.wallet).bind(balance).bind(held).execute(tx).await?;
        self.since = Instant::now();
        Ok(())
    }

    pub async fn set_order(&self, shop: impl PgExecutor<'_>, state: &str) -> Result<()> {
        let set = sqlx::query(
            "INSERT INTO orders VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET state = $3",
        );
        set.bind(self.id).bind(self.wallet).bind(state).execute(shop).await?;
        Ok(())
    }

    pub fn note_unlocked(&mut self) {
        self.locked_ms += ms_since(std::mem::replace(&mut self.since, Instant::now()));
    }

    pub fn note_paid(&mut self) {
        self.apart_ms = ms_since(self.since);
    }
}
