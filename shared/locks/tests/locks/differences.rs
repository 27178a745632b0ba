use std::time::Duration;

use cache::{Redis, Servers, Topology};
use testkit::{RedisGroup, eventually};
use uuid::Uuid;
use vitae_locks::{Fence, LockError, Locks};

use crate::rig::{LONG, Rig, enter, stays_busy};

#[tokio::test]
async fn a_redis_failover_makes_two_holders_and_the_fence_stops_the_stale_one() {
    let (mut group, db) = (RedisGroup::sentinel().await, Rig::postgres().await.db);
    let servers = Servers {
        topology: Topology::Sentinel {
            master: RedisGroup::MASTER.into(),
            password: Some(RedisGroup::SENTINEL_PASSWORD.into()),
        },
        ..Servers::single(RedisGroup::url(group.entries[0]).parse().unwrap())
    };
    let locks = Locks::redis(Redis::new(servers).unwrap(), 10 * LONG);
    let at_once = async || locks.acquire("door", Uuid::new_v4(), Duration::ZERO).await.ok();

    group.stop_replicating().await;
    let stale = eventually("the master grants the lock", at_once).await;
    let stale_fence = Fence::issue(&db, &stale).await.unwrap();
    assert!(stays_busy(&locks, Duration::ZERO).await);

    group.fail_over().await;
    let successor = eventually("the new master grants it again", at_once).await;
    let fence = Fence::issue(&db, &successor).await.unwrap();
    let mut tx = db.begin().await.unwrap();
    assert!(!stale_fence.holds(&mut tx).await.unwrap());
    assert!(fence.holds(&mut tx).await.unwrap());
}

#[tokio::test]
async fn a_holder_that_redis_forgot_cannot_release_its_successor() {
    let rig = Rig::redis().await;
    let locks = rig.locks();
    let stale = enter(&locks).await;
    rig.redis[0].flush().await;
    let _successor = enter(&locks).await;
    drop(stale);
    assert!(stays_busy(&locks, Duration::from_millis(500)).await);
}

#[tokio::test]
async fn redlock_outlives_one_server_of_three_and_not_two() {
    let rig = Rig::redlock().await;
    let locks = rig.locks();
    let held = enter(&locks).await;
    rig.redis[0].flush().await;
    assert!(stays_busy(&locks, Duration::ZERO).await);

    rig.redis[0].stop().await;
    drop(held);
    drop(enter(&locks).await);
    rig.redis[1].stop().await;
    let refused = locks.acquire("door", Uuid::new_v4(), LONG).await;
    assert!(matches!(refused, Err(LockError::Unavailable(_))));
}

#[tokio::test]
async fn zookeeper_serves_waiters_in_order_past_one_that_gave_up() {
    let rig = Rig::zookeeper().await;
    let address = rig.zookeeper.as_ref().unwrap().address.to_string();
    let observer = zookeeper_client::Client::connect(&address).await.unwrap();
    let held = enter(&rig.locks()).await;
    let (served, mut order) = tokio::sync::mpsc::unbounded_channel();
    let mut waiters = Vec::new();
    for number in 0..5 {
        let (locks, served) = (rig.locks(), served.clone());
        waiters.push(tokio::spawn(async move {
            let _guard = enter(&locks).await;
            served.send(number).unwrap();
        }));
        eventually("it has queued", async || {
            let queue = observer.list_children("/vitae/locks/door").await.unwrap();
            (queue.len() == number + 2).then_some(())
        })
        .await;
    }
    waiters[2].abort();
    drop(held);
    for expected in [0, 1, 3, 4] {
        assert_eq!(order.recv().await, Some(expected));
    }
}
