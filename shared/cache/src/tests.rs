use std::{
    convert::Infallible,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use futures_util::future::join_all;
use parking_lot::Mutex;
use redis::AsyncCommands;
use testkit::{Proxy, RedisGroup, eventually};
use tokio::sync::{Notify, oneshot};

use crate::{Caches, InMemory, Known, Policy, Redis, Servers, Tiered, Topology};

const HOUR: Duration = Duration::from_secs(3600);
/// Nothing expires, so only an invalidation can end a value.
const LASTING: Policy =
    Policy { in_memory: InMemory::Always, fresh: HOUR, stale: HOUR, in_redis: HOUR, jitter: HOUR };

/// A value, and how often it has been loaded.
#[derive(Clone, Default)]
struct Source {
    value: Arc<Mutex<String>>,
    loads: Arc<AtomicUsize>,
}

impl Source {
    fn holding(value: &str) -> Self {
        Self { value: Arc::new(value.to_owned().into()), ..Self::default() }
    }

    async fn read(&self, cache: &Tiered<String>, key: &str) -> String {
        let this = self.clone();
        let load = async move {
            this.loads.fetch_add(1, SeqCst);
            tokio::task::yield_now().await;
            Ok::<_, Infallible>(this.value.lock().clone())
        };
        cache.get(key, load).await.unwrap()
    }

    async fn write(&self, cache: &Tiered<String>, value: &str) {
        cache.change("key", async { *self.value.lock() = value.to_owned() }).await;
    }

    async fn is_seen_by(&self, cache: &Tiered<String>) {
        let wanted = self.value.lock().clone();
        eventually("the new value", async || {
            (self.read(cache, "key").await == wanted).then_some(())
        })
        .await;
    }

    fn loads(&self) -> usize {
        self.loads.load(SeqCst)
    }
}

fn one(url: &str) -> Servers {
    Servers::single(url.parse().unwrap())
}

/// As in a process of its own that hears of no change.
fn deaf(servers: Servers, policy: Policy) -> (Caches, Tiered<String>) {
    let caches = Caches::new(Redis::new(servers).unwrap());
    (caches.clone(), caches.tiered("test", policy))
}

fn listening(servers: Servers) -> Tiered<String> {
    let (caches, cache) = deaf(servers, LASTING);
    tokio::spawn(caches.listen());
    cache
}

fn incompressible() -> String {
    (0..4000).map(|_| format!("{:016x}", rand::random::<u64>())).collect()
}

#[tokio::test]
async fn a_thousand_readers_of_an_expired_key_in_four_processes_cause_one_load() {
    let (server, source) = (testkit::redis().await, Source::holding("value"));
    let moment = Duration::from_millis(300);
    source
        .read(
            &deaf(
                one(server.url()),
                Policy { in_redis: moment, jitter: Duration::ZERO, ..LASTING },
            )
            .1,
            "key",
        )
        .await;
    let is_gone = async || {
        (!server.connection().await.exists::<_, bool>("cache:test:key").await.unwrap())
            .then_some(())
    };
    eventually("it to expire", is_gone).await;

    let processes = [(); 4].map(|()| deaf(one(server.url()), LASTING).1);
    let answers =
        join_all((0..1000).map(|reader| source.read(&processes[reader % 4], "key"))).await;
    assert!(answers.iter().all(|answer| answer == "value"));
    assert_eq!(source.loads(), 2);
}

#[tokio::test]
async fn with_redis_down_a_process_still_loads_once() {
    let (server, source) = (testkit::redis().await, Source::holding("value"));
    server.stop().await;
    let (_, cache) = deaf(one(server.url()), LASTING);
    join_all((0..1000).map(|_| source.read(&cache, "key"))).await;
    assert_eq!(source.loads(), 1);
}

#[tokio::test]
async fn a_stale_value_is_answered_with_while_one_reader_refreshes_it() {
    let (server, source) = (testkit::redis().await, Source::holding("old"));
    let (_, cache) = deaf(one(server.url()), Policy { fresh: Duration::ZERO, ..LASTING });
    source.read(&cache, "key").await;
    server.flush().await;
    let (finish, loads) = (Arc::new(Notify::new()), Arc::new(AtomicUsize::new(0)));
    for _ in 0..100 {
        let (finish, loads) = (finish.clone(), loads.clone());
        let slow = async move {
            loads.fetch_add(1, SeqCst);
            finish.notified().await;
            Ok::<_, Infallible>("new".to_owned())
        };
        assert_eq!(cache.get("key", slow).await.unwrap(), "old");
    }
    finish.notify_one();
    Source::holding("new").is_seen_by(&cache).await;
    assert_eq!(loads.load(SeqCst), 1);
}

#[tokio::test]
async fn a_slow_load_does_not_put_an_old_value_back() {
    let (server, source) = (testkit::redis().await, Source::holding("old"));
    let (_, cache) = deaf(one(server.url()), LASTING);
    let ((has_read, read), (may_end, end)) = (oneshot::channel(), oneshot::channel());
    let slow = async move {
        has_read.send(()).unwrap();
        end.await.map(|()| "old".to_owned())
    };
    let overtake = async {
        read.await.unwrap();
        source.write(&cache, "new").await;
        may_end.send(()).unwrap();
    };
    tokio::join!(cache.get("key", slow), overtake).0.unwrap();
    assert_eq!(source.read(&cache, "key").await, "new");
}

#[tokio::test]
async fn the_delayed_delete_ends_an_old_value_that_redis_brought_back() {
    let (server, source) = (testkit::redis().await, Source::holding("old"));
    let (cache, mut redis) = (deaf(one(server.url()), LASTING).1, server.connection().await);
    source.read(&cache, "key").await;
    let stored: Vec<u8> = redis.get("cache:test:key").await.unwrap();
    source.write(&cache, "new").await;
    redis.set::<_, _, ()>("cache:test:key", stored).await.unwrap();
    source.is_seen_by(&cache).await;
}

#[tokio::test]
async fn a_delete_that_redis_missed_is_made_later() {
    let (server, source) = (testkit::redis().await, Source::holding("old"));
    let link = Proxy::to(server.url()).await;
    let caches = Caches::new(Redis::new(one(link.url())).unwrap());
    let (_writer, reader) =
        (caches.tiered::<String>("test", LASTING), listening(one(server.url())));
    source.read(&reader, "key").await;
    link.cut().await;
    *source.value.lock() = "new".into();
    // Without `change`, whose delayed delete would do it too.
    let store = caches.stores.read()[0].clone();
    store.invalidate("key").await;
    assert_eq!(source.read(&reader, "key").await, "old");
    link.restore();
    source.is_seen_by(&reader).await;
}

#[tokio::test]
async fn a_process_that_was_cut_off_from_the_messages_forgets_what_it_had() {
    let (server, source) = (testkit::redis().await, Source::holding("old"));
    let link = Proxy::to(server.url()).await;
    let reader = listening(one(link.url()));
    source.read(&reader, "key").await;
    link.cut().await;
    *source.value.lock() = "new".into();
    server.flush().await;
    link.restore();
    source.is_seen_by(&reader).await;
}

#[tokio::test]
async fn keys_that_were_filled_together_expire_apart() {
    let (server, source) = (testkit::redis().await, Source::default());
    let (cache, mut lifetimes) = (deaf(one(server.url()), LASTING).1, Vec::new());
    for key in 0..20 {
        source.read(&cache, &key.to_string()).await;
        lifetimes.push(
            server.connection().await.ttl::<_, i64>(format!("cache:test:{key}")).await.unwrap(),
        );
    }
    assert!(lifetimes.iter().max().unwrap() - lifetimes.iter().min().unwrap() > 600);
}

#[tokio::test]
async fn a_big_value_is_compressed_or_else_split_and_a_lost_part_means_a_reload() {
    let server = testkit::redis().await;
    let (process, mut redis) = (|| deaf(one(server.url()), LASTING), server.connection().await);
    let (caches, cache) = process();
    let (dull, big) = (Source::holding(&"a".repeat(100_000)), Source::holding(&incompressible()));
    dull.read(&cache, "dull").await;
    let whole = big.read(&cache, "big").await;
    for key in redis.keys::<_, Vec<String>>("*").await.unwrap() {
        assert!(redis.strlen::<_, usize>(key).await.unwrap() <= 10 * 1024);
    }
    let parts: Vec<String> = redis.keys("cache:test:big:*").await.unwrap();
    let listed: Vec<_> =
        caches.notable_keys().into_iter().map(|key| (key.key, key.parts)).collect();
    assert_eq!(listed, [("big".to_owned(), parts.len())]);

    assert_eq!((big.read(&process().1, "big").await, big.loads()), (whole.clone(), 1));
    redis.del::<_, ()>(&parts[1]).await.unwrap();
    assert_eq!((big.read(&process().1, "big").await, big.loads()), (whole, 2));
}

#[tokio::test]
async fn only_a_hot_key_is_promoted_to_memory() {
    let (server, source) = (testkit::redis().await, Source::default());
    let (caches, cache) =
        deaf(one(server.url()), Policy { in_memory: InMemory::WhenHot, ..LASTING });
    source.read(&cache, "cold").await;
    for _ in 0..1000 {
        source.read(&cache, "hot").await;
    }
    assert!(matches!(&caches.notable_keys()[..], [only] if only.hot && only.key == "hot"));
    server.flush().await;
    source.read(&cache, "hot").await;
    assert_eq!(source.loads(), 2);
    source.read(&cache, "cold").await;
    assert_eq!(source.loads(), 3);
}

async fn shares_values_and_changes(servers: impl Fn() -> Servers) -> (Source, [Tiered<String>; 2]) {
    let (source, [writer, reader]) =
        (Source::holding(&incompressible()), [(); 2].map(|()| listening(servers())));
    assert_eq!(source.read(&writer, "key").await, source.read(&reader, "key").await);
    assert_eq!(source.loads(), 1);
    for value in ["second", "third"] {
        source.write(&writer, value).await;
        source.is_seen_by(&reader).await;
    }
    (source, [writer, reader])
}

#[tokio::test]
async fn it_works_on_one_server() {
    let server = testkit::redis().await;
    shares_values_and_changes(|| one(server.url())).await;
}

#[tokio::test]
async fn it_works_on_a_cluster() {
    let group = RedisGroup::cluster().await;
    shares_values_and_changes(|| Servers {
        topology: Topology::Cluster,
        ..one(&RedisGroup::url(group.entries[0]))
    })
    .await;
}

#[tokio::test]
async fn it_follows_a_sentinel_to_the_new_master() {
    let mut group = RedisGroup::sentinel().await;
    let (master, password) =
        (RedisGroup::MASTER.to_owned(), Some(RedisGroup::SENTINEL_PASSWORD.to_owned()));
    let (topology, url) =
        (Topology::Sentinel { master, password }, RedisGroup::url(group.entries[0]));
    let (source, [writer, reader]) =
        shares_values_and_changes(|| Servers { topology: topology.clone(), ..one(&url) }).await;
    group.fail_over().await;
    for value in ["fourth", "fifth"] {
        source.write(&writer, value).await;
        source.is_seen_by(&reader).await;
    }
}

#[tokio::test]
async fn the_filter_finds_a_key_made_elsewhere_and_a_miss_is_asked_for_once() {
    let (known, keys, loads) =
        (Known::default(), Mutex::new(vec![(1, b"gone".to_vec())]), AtomicUsize::new(0));
    let made_after = async |number| {
        Ok::<_, Infallible>(keys.lock().iter().filter(|key| key.0 > number).cloned().collect())
    };
    let find = async |key: &'static [u8]| {
        let load = async { Ok(Some(loads.fetch_add(1, SeqCst)).filter(|_| key == b"new")) };
        known.find(key, made_after, load).await.unwrap().is_some()
    };
    assert!(!find(b"never").await);
    assert_eq!(loads.load(SeqCst), 0);
    assert!(!find(b"gone").await && !find(b"gone").await);
    assert_eq!(loads.load(SeqCst), 1);

    keys.lock().push((2, b"new".to_vec()));
    tokio::time::sleep(Known::LAG).await;
    assert!(find(b"new").await);
}
