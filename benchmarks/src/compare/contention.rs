//! Four ways to sell from one row of stock, as more buyers want it at once.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use locks::{Fence, Locks};
use sqlx::{PgConnection, PgPool};
use uuid::Uuid;

use super::{stores::Stores, table::Table};
use crate::{
    pace,
    timings::{Timings, ms_since},
};

const TIME: Duration = Duration::from_secs(5);
const PATIENCE: Duration = Duration::from_secs(60);
const SCHEMA: &str = "
    CREATE TABLE stock (remaining int NOT NULL, version int NOT NULL);
    INSERT INTO stock VALUES (1000000, 0);
    CREATE TABLE sales (id serial PRIMARY KEY)";

#[derive(Clone, Copy)]
enum Way {
    Version,
    Condition,
    RowLock,
    Distributed,
}

pub async fn compare(stores: &Stores) -> Result<Vec<Table>> {
    let mut table = Table::new(
        "contention",
        "Sales from one row of stock",
        &[
            ["1 buyer", "sales a second"],
            ["4 buyers", "sales a second"],
            ["16 buyers", "sales a second"],
            ["64 buyers", "sales a second"],
            ["64 buyers", "p99 of a sale, ms"],
        ],
    );
    let locks = Locks::redis(stores.redis.clone(), PATIENCE);
    for (name, way) in [
        ("Optimistic: a version", Way::Version),
        ("Optimistic: a condition (Vitae)", Way::Condition),
        ("Pessimistic: FOR UPDATE", Way::RowLock),
        ("Redis lock and fence (Vitae)", Way::Distributed),
    ] {
        let db = stores.database(&[locks::migrator()], SCHEMA).await?;
        let (mut row, timings) = (Vec::new(), RefCell::new(Timings::default()));
        for buyers in [1, 4, 16, 64] {
            // Connections are opened before the clock starts.
            futures_util::future::try_join_all((0..buyers).map(|_| db.acquire())).await?;
            timings.take();
            let began = Instant::now();
            let sold = pace::in_turn(TIME, &vec![(); buyers], async |()| {
                let asked = Instant::now();
                while !sell(way, &db, &locks).await? {}
                timings.borrow_mut().0.push(ms_since(asked));
                Ok(())
            })
            .await?;
            row.push(sold / began.elapsed().as_secs_f64());
        }
        let all = sqlx::query_scalar("SELECT remaining + (SELECT count(*) FROM sales) FROM stock");
        let all: i64 = all.fetch_one(&db).await?;
        ensure!(all == 1_000_000, "{name}: stock and sales add up to {all}");
        row.push(timings.take().percentile(99));
        table.add(name, &row);
        db.close().await;
    }
    Ok(vec![table])
}

/// False if another buyer got in between.
async fn sell(way: Way, db: &PgPool, locks: &Locks) -> Result<bool> {
    let mut turn = None;
    if let Way::Distributed = way {
        let guard = locks.acquire("stock", Uuid::new_v4(), PATIENCE).await?;
        turn = Some((Fence::issue(db, &guard).await?, guard));
    }
    let mut tx = db.begin().await?;
    let taken = match (way, &turn) {
        (_, Some((fence, _))) => {
            fence.holds(&mut tx).await? && read_then_write(&mut tx, READ).await?
        }
        (Way::RowLock, _) => read_then_write(&mut tx, READ_AND_LOCK).await?,
        (Way::Condition, _) => {
            let take =
                sqlx::query("UPDATE stock SET remaining = remaining - 1 WHERE remaining > 0");
            take.execute(&mut *tx).await?.rows_affected() == 1
        }
        _ => read_then_write(&mut tx, READ).await?,
    };
    if taken {
        sqlx::query("INSERT INTO sales DEFAULT VALUES").execute(&mut *tx).await?;
        tx.commit().await?;
    }
    Ok(taken)
}

const READ: &str = "SELECT remaining, version FROM stock";
const READ_AND_LOCK: &str = "SELECT remaining, version FROM stock FOR UPDATE";

async fn read_then_write(tx: &mut PgConnection, read: &'static str) -> Result<bool> {
    let (remaining, version): (i32, i32) = sqlx::query_as(read).fetch_one(&mut *tx).await?;
    let write = sqlx::query("UPDATE stock SET remaining = $1, version = $2 + 1 WHERE version = $2");
    Ok(write.bind(remaining - 1).bind(version).execute(tx).await?.rows_affected() == 1)
}
