use std::time::Duration;

use cache::{Redis, Servers};
use redis::AsyncCommands;
use testkit::{TestRedis, eventually};
use uuid::Uuid;

use crate::{Fence, Guard, LockError, Locks};

const LONG: Duration = Duration::from_secs(600);

fn connect(server: &TestRedis) -> Redis {
    Redis::new(Servers::single(server.url().parse().unwrap())).unwrap()
}

async fn try_lock(locks: &Locks, owner: Uuid) -> Option<Guard> {
    match locks.acquire("door", owner, Duration::ZERO).await {
        Err(LockError::Busy) => None,
        other => Some(other.unwrap()),
    }
}

#[tokio::test]
async fn an_owner_that_entered_twice_holds_until_it_has_left_twice() {
    let server = testkit::redis().await;
    let mut redis = connect(&server);
    let (locks, owner) = (Locks::new(redis.clone(), LONG), Uuid::new_v4());
    let outer = try_lock(&locks, owner).await.unwrap();
    drop(try_lock(&locks, owner).await.unwrap());
    while redis.hget::<_, _, i32>("lock:door", owner.to_string()).await.unwrap() > 1 {}
    assert!(try_lock(&locks, Uuid::new_v4()).await.is_none());

    drop(outer);
    locks.acquire("door", Uuid::new_v4(), LONG / 10).await.unwrap();
}

#[tokio::test]
async fn the_watchdog_renews_a_living_holders_lease() {
    let server = testkit::redis().await;
    let redis = connect(&server);
    let _held =
        try_lock(&Locks::new(redis.clone(), Duration::from_secs(9)), Uuid::new_v4()).await.unwrap();
    let expiry = async || {
        redis::cmd("PEXPIRETIME")
            .arg("lock:door")
            .query_async::<i64>(&mut redis.clone())
            .await
            .unwrap()
    };
    let first = expiry().await;
    eventually("the lease is extended", async || (expiry().await > first).then_some(())).await;
}

#[tokio::test]
async fn a_holder_that_lost_the_lock_can_neither_write_nor_release_its_successor() {
    let (server, db) = (testkit::redis().await, testkit::database().await);
    crate::migrator().run(&db).await.unwrap();
    let redis = connect(&server);
    let locks = Locks::new(redis.clone(), LONG);
    let stale = try_lock(&locks, Uuid::new_v4()).await.unwrap();
    let stale_fence = Fence::issue(&db, &stale).await.unwrap();

    server.flush().await;
    let successor = try_lock(&locks, Uuid::new_v4()).await.unwrap();
    let fence = Fence::issue(&db, &successor).await.unwrap();
    let mut tx = db.begin().await.unwrap();
    assert!(!stale_fence.holds(&mut tx).await.unwrap());
    assert!(fence.holds(&mut tx).await.unwrap());

    drop(stale);
    let contender = locks.acquire("door", Uuid::new_v4(), Duration::from_millis(500)).await;
    assert!(matches!(contender, Err(LockError::Busy)));
}
