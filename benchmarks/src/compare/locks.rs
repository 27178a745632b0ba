//! The four kinds of lock, free and fought over.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use anyhow::Result;
use locks::Locks;
use uuid::Uuid;

use super::{
    stores::{Stores, connect},
    table::Table,
};
use crate::{
    pace,
    timings::{Timings, ms_since},
};

const LEASE: Duration = Duration::from_secs(15);
const TIME: Duration = Duration::from_secs(10);
const HOLD: Duration = Duration::from_millis(2);

pub async fn compare(stores: &Stores) -> Result<Vec<Table>> {
    let db = stores.database(&[locks::migrator()], "").await?;
    let three = [testkit::redis().await, testkit::redis().await, testkit::redis().await];
    let zookeeper = testkit::zookeeper().await;
    let kinds = [
        ("One Redis (Vitae)", Locks::redis(stores.redis.clone(), LEASE)),
        (
            "Redlock, 3 servers",
            Locks::redlock(three.iter().map(connect).collect::<Result<_>>()?, LEASE),
        ),
        ("ZooKeeper, 1 server", Locks::zookeeper(&zookeeper.address.to_string(), LEASE)),
        ("PostgreSQL", Locks::postgres(db, LEASE)),
    ];
    let mut table = Table::new(
        "locks",
        "A free lock, and one that 16 contenders each want for 2 ms",
        &[
            ["Taking a free lock", "median, ms"],
            ["Contended: turns", "a second"],
            ["Contended: wait", "median, ms"],
            ["Contended: wait", "longest, ms"],
        ],
    );
    for (name, locks) in kinds {
        let mut free = Timings::default();
        for number in 0..3000 {
            let name = format!("free-{number}");
            free.time(async { Ok(locks.acquire(&name, Uuid::new_v4(), LEASE).await?) }).await?;
            tokio::time::sleep(HOLD).await;
        }
        let (waits, began) = (RefCell::new(Timings::default()), Instant::now());
        let turns = pace::in_turn(TIME, &[(); 16], async |()| {
            let asked = Instant::now();
            let _guard = locks.acquire("contended", Uuid::new_v4(), 3 * TIME).await?;
            waits.borrow_mut().0.push(ms_since(asked));
            tokio::time::sleep(HOLD).await;
            Ok(())
        });
        let (rate, waits) = (turns.await? / began.elapsed().as_secs_f64(), waits.take());
        table.add(name, &[free.median(), rate, waits.median(), waits.percentile(100)]);
    }
    Ok(vec![table])
}
