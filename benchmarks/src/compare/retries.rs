//! Vitae's backoffs and its rule of one retrying layer, against a modelled service in this process.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    time::Duration,
};

use futures_util::future::join_all;
use resilience::{CallError, Outcome, backoff, retry_unknown, terms::Terms};
use tokio::time::{Instant, sleep};

use super::table::Table;
use crate::timings::Timings;

const CLIENTS: usize = 1000;
const ROUND_TRIP: Duration = Duration::from_millis(5);
const FIRST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// The service counts calls in windows. It is down for the first ones, and then has a capacity.
const WINDOW_MS: u128 = 100;
const WINDOWS_DOWN: u128 = 20;
const CALLS_A_WINDOW: u32 = 100;

pub async fn compare() -> Vec<Table> {
    let mut backoffs = Table::new(
        "backoffs",
        "1,000 clients of a service that is down for 2 s, and then takes 100 calls in 100 ms",
        &[
            ["Calls", "in all"],
            ["Most in 100 ms", "once it is back"],
            ["Half are served", "s after it is back"],
            ["All are served", "s after it is back"],
        ],
    );
    backoffs.add("Immediate", &recover(backoff::immediate).await);
    backoffs.add("Fixed", &recover(|| backoff::fixed(FIRST_WAIT)).await);
    backoffs.add("Linear", &recover(|| backoff::linear(FIRST_WAIT, LONGEST_WAIT)).await);
    backoffs.add("Exponential", &recover(|| backoff::exponential(FIRST_WAIT, LONGEST_WAIT)).await);
    backoffs
        .add("With jitter (Vitae)", &recover(|| backoff::jittered(FIRST_WAIT, LONGEST_WAIT)).await);

    let mut layers = Table::new(
        "retry-layers",
        "One request through three layers, with three tries, to a dead service",
        &[["Calls", "that reach it"], ["Until the error", "ms"]],
    );
    layers.add("Every layer retries", &through_layers(false).await);
    layers.add("One layer retries (Vitae)", &through_layers(true).await);
    vec![backoffs, layers]
}

async fn recover<Waits: Iterator<Item = Duration>>(waits: impl Fn() -> Waits) -> [f64; 4] {
    let (began, calls) = (Instant::now(), RefCell::new(BTreeMap::<u128, u32>::new()));
    let is_served = || {
        let (window, mut calls) = (began.elapsed().as_millis() / WINDOW_MS, calls.borrow_mut());
        let count = calls.entry(window).or_default();
        *count += 1;
        window >= WINDOWS_DOWN && *count <= CALLS_A_WINDOW
    };
    let client = async |_| {
        for wait in waits() {
            if is_served() {
                break;
            }
            sleep(ROUND_TRIP + wait).await;
        }
        began.elapsed().as_secs_f64() - (WINDOWS_DOWN * WINDOW_MS) as f64 / 1000.0
    };
    let served = Timings(join_all((0..CLIENTS).map(client)).await);
    let calls = calls.take();
    let peak = calls.range(WINDOWS_DOWN..).map(|(_, count)| *count).max().unwrap_or(0);
    [calls.values().sum::<u32>().into(), peak.into(), served.median(), served.percentile(100)]
}

async fn through_layers(caller_retries: bool) -> [f64; 2] {
    let (began, calls) = (Instant::now(), Cell::new(0));
    let terms = || Terms { deadline: began + Duration::from_secs(60), caller_retries };
    let dead = || async {
        calls.set(calls.get() + 1);
        Outcome::<(), ()>::Err(CallError::unknown("down"))
    };
    let third = || terms().apply(retry_unknown(3, dead));
    let second = || terms().apply(retry_unknown(3, third));
    retry_unknown(3, second).await.ok();
    [calls.get().into(), began.elapsed().as_secs_f64() * 1000.0]
}
