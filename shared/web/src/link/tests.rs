use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use axum::{
    Router,
    body::Bytes,
    extract::Request,
    http::{HeaderMap, HeaderValue, Response, StatusCode},
    middleware::from_fn,
    routing::{any, get},
};
use futures_util::future::join_all;
use tokio::{io::AsyncReadExt, net::TcpListener};
use url::Url;

use crate::{Link, Policy, internal};

const LONG: Duration = Duration::from_secs(60);

#[derive(Clone)]
struct Stub {
    url: Url,
    calls: Arc<AtomicUsize>,
}

impl Stub {
    async fn listen() -> (Self, TcpListener) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
        (Self { url, calls: Arc::default() }, listener)
    }

    async fn answering(status: StatusCode, readiness: StatusCode) -> Self {
        let (stub, listener) = Self::listen().await;
        let calls = stub.calls.clone();
        let work = any(async move || (status, calls.fetch_add(1, SeqCst).to_string()));
        let router = Router::new().route("/work", work).route("/readyz", get(readiness));
        tokio::spawn(axum::serve(listener, router).into_future());
        stub
    }

    async fn working() -> Self {
        Self::answering(StatusCode::OK, StatusCode::OK).await
    }

    /// Reads each request and never answers: it hangs up, or keeps the caller waiting.
    async fn mute(hangs_up: bool) -> Self {
        let (stub, listener) = Self::listen().await;
        let calls = stub.calls.clone();
        tokio::spawn(async move {
            let mut kept = Vec::new();
            while let Ok((mut stream, _)) = listener.accept().await {
                let mut start = [0; 10];
                if stream.read_exact(&mut start).await.is_ok() && &start == b"POST /work" {
                    calls.fetch_add(1, SeqCst);
                }
                kept.extend((!hangs_up).then_some(stream));
            }
        });
        stub
    }

    fn calls(&self) -> usize {
        self.calls.load(SeqCst)
    }
}

fn link(stubs: &[&Stub]) -> Link {
    let urls = stubs.iter().map(|stub| stub.url.clone()).collect();
    Link::http("stub", 3, urls, HeaderValue::from_static("secret"), LONG).unwrap()
}

fn work() -> Request<Bytes> {
    Request::post("/work").body(Bytes::new()).unwrap()
}

async fn send(link: &Link, policy: Policy) -> anyhow::Result<Response<Bytes>> {
    link.send(work(), policy, LONG).await
}

/// A service in this process that passes each request on.
fn relay(to: Link, policy: Policy) -> Link {
    let pass_on = any(async move || {
        let answer = send(&to, policy).await.unwrap();
        (answer.status(), answer.into_body())
    });
    serving(Router::new().route("/work", pass_on))
}

fn serving(router: Router) -> Link {
    let link = Link::in_process("local", 3);
    link.attach(&router.layer(from_fn(internal::serve_detached)));
    link
}

#[tokio::test]
async fn each_policy_tries_as_often_as_it_says() {
    for (policy, after_silence, after_a_503) in
        [(Policy::Failfast, 1, 1), (Policy::Failover, 3, 1), (Policy::Retry, 3, 3)]
    {
        let mute = Stub::mute(true).await;
        send(&link(&[&mute]), policy).await.unwrap_err();
        let failing = Stub::answering(StatusCode::SERVICE_UNAVAILABLE, StatusCode::OK).await;
        assert_eq!(send(&link(&[&failing]), policy).await.unwrap().status(), 503);
        assert_eq!((mute.calls(), failing.calls()), (after_silence, after_a_503));
    }
}

#[tokio::test]
async fn even_a_failfast_write_goes_elsewhere_if_it_reached_no_one() {
    let (dead, working) = (Stub::listen().await.0, Stub::working().await);
    send(&link(&[&dead, &working]), Policy::Failfast).await.unwrap();
    assert_eq!(working.calls(), 1);
}

#[tokio::test]
async fn of_three_layers_that_would_retry_only_the_first_does() {
    let failing = Stub::answering(StatusCode::INTERNAL_SERVER_ERROR, StatusCode::OK).await;
    let chain = relay(relay(link(&[&failing]), Policy::Retry), Policy::Retry);
    send(&chain, Policy::Retry).await.unwrap();
    assert_eq!(failing.calls(), 3);
}

#[tokio::test]
async fn the_first_callers_deadline_reaches_the_end_of_the_chain() {
    let tell = any(async |headers: HeaderMap| headers[internal::TIME_LEFT_MS].as_bytes().to_vec());
    let chain = relay(serving(Router::new().route("/work", tell)), Policy::Retry);
    let answer = chain.send(work(), Policy::Failfast, LONG / 2).await.unwrap();
    let left_ms: u64 = String::from_utf8_lossy(answer.body()).parse().unwrap();
    assert!((1..=30_000).contains(&left_ms), "{left_ms}");
}

#[tokio::test]
async fn the_budget_keeps_retries_from_trebling_a_rush() {
    let calls = Arc::new(AtomicUsize::new(0));
    let count = calls.clone();
    let fail = any(async move || {
        (StatusCode::SERVICE_UNAVAILABLE, count.fetch_add(1, SeqCst).to_string())
    });
    let link = serving(Router::new().route("/work", fail));
    join_all((0..1000).map(|_| send(&link, Policy::Retry))).await;
    assert!((1001..=1400).contains(&calls.load(SeqCst)), "{calls:?}");
}

#[tokio::test]
async fn a_frozen_service_is_soon_not_waited_for() {
    let frozen = Stub::mute(false).await;
    let link = link(&[&frozen]);
    let hurried = || link.send(work(), Policy::Failfast, Duration::from_millis(100));
    join_all((0..8).map(|_| hurried())).await;
    let refusal = hurried().await.unwrap_err();
    assert!(refusal.is::<resilience::BreakerOpen>(), "{refusal}");
}

#[tokio::test]
async fn a_read_leaves_a_frozen_instance_once_its_health_check_fails() {
    let (frozen, working) = (Stub::mute(false).await, Stub::working().await);
    let link = link(&[&frozen, &working]);
    link.send(work(), Policy::Failover, 100 * LONG).await.unwrap();
    for _ in 0..10 {
        send(&link, Policy::Failfast).await.unwrap();
    }
    assert_eq!((frozen.calls(), working.calls()), (1, 11));
}

#[tokio::test]
async fn calls_are_spread_over_the_instances_that_are_ready() {
    let unready = Stub::answering(StatusCode::OK, StatusCode::SERVICE_UNAVAILABLE).await;
    let [first, second] = [Stub::working().await, Stub::working().await];
    let link = link(&[&first, &unready, &second]);
    link.0.instances.pick(None);
    while link.0.instances.all().all(|instance| instance.is_up()) {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    for _ in 0..30 {
        send(&link, Policy::Failfast).await.unwrap();
    }
    assert_eq!(unready.calls(), 0);
    assert!(first.calls() >= 10 && second.calls() >= 10);
}

#[tokio::test]
async fn a_forked_read_takes_the_first_answer() {
    let (frozen, working) = (Stub::mute(false).await, Stub::working().await);
    send(&link(&[&frozen, &working]), Policy::Forking(Duration::from_millis(20))).await.unwrap();
    assert_eq!(working.calls(), 1);
}

#[tokio::test]
async fn a_broadcast_reaches_every_instance_and_names_the_one_that_it_missed() {
    let [first, second, dead] =
        [Stub::working().await, Stub::working().await, Stub::listen().await.0];
    let outcomes = link(&[&first, &dead, &second]).broadcast(work(), LONG).await.unwrap();
    let missed: Vec<_> = outcomes
        .iter()
        .filter(|(_, outcome)| outcome.is_err())
        .map(|(address, _)| address)
        .collect();
    assert_eq!(missed, [dead.url.authority()]);
    assert_eq!((first.calls(), second.calls()), (1, 1));
}
