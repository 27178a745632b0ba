//! Whole purchases: the most a second, the wait for a grant at half that, and twice that on offer.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sqlx::{AssertSqlSafe, PgPool};
use tokio::process::Command;

use super::{
    Figure, Goal,
    buyer::{Buyer, PACK},
};
use crate::{
    client::until,
    pace, program,
    site::Site,
    timings::{Timings, ms_since},
    usage::Usage,
};

const BUYERS: usize = 200;
const WARM_UP: Duration = Duration::from_secs(4);
const RUN: Duration = Duration::from_secs(20);
/// How often a buyer looks for the grant, as the rate is measured and as the wait is.
const PATIENT: Duration = Duration::from_millis(150);
const EAGER: Duration = Duration::from_millis(5);
const PGBENCH_CLIENTS: [u32; 5] = [4, 8, 16, 32, 64];

pub async fn in_one_process(site: &Site) -> Result<Vec<Figure>> {
    let (baseline, clients) = pgbench(site).await?;
    let buyers = Buyer::many(&site.client()?, BUYERS).await?;
    let (peak, mut figures) = peak(site, &buyers).await?;
    let basis = format!("{peak:.0} against {baseline:.0} a second, with {clients} clients.");
    figures.push(Goal::AtLeast(0.1).of(
        "Purchases for each TPC-B transaction",
        peak / baseline,
        basis,
    ));
    figures.push(wait_for_grant(&buyers, peak / 2.0, Goal::Under(100.0), "in one process").await?);
    figures.extend(overload(site, &buyers, peak).await?);
    Ok(figures)
}

pub async fn through_kafka(site: &Site) -> Result<Vec<Figure>> {
    let buyers = Buyer::many(&site.client()?, BUYERS).await?;
    // Kafka's JVM is slow until it has compiled what it runs.
    pace::in_turn(RUN, &buyers, async |buyer| buyer.buy(PACK, PATIENT).await).await?;
    let (peak, mut figures) = peak(site, &buyers).await?;
    figures.push(wait_for_grant(&buyers, peak / 2.0, Goal::Under(250.0), "through Kafka").await?);
    Ok(figures)
}

/// The best rate, and its number of clients.
async fn pgbench(site: &Site) -> Result<(f64, u32)> {
    let server = PgPool::connect(site.run.postgres_url.as_str()).await?;
    sqlx::raw_sql("CREATE DATABASE pgbench").execute(&server).await?;
    let (program, url) =
        (servers::postgres::client_program("pgbench")?, site.run.postgres_url.join("pgbench")?);
    let run = async |flags: &str| {
        program::output(Command::new(&program).args(flags.split(' ')).arg(url.as_str())).await
    };
    run("--initialize --scale=20").await?;
    let mut best = (0.0, 0);
    for clients in PGBENCH_CLIENTS {
        let report = run(&format!("--client={clients} --jobs=2 --time=5")).await?;
        let rate = program::number_after("tps =", &report)?;
        println!("pgbench with {clients} clients: {rate:.0} a second");
        best = if rate > best.0 { (rate, clients) } else { best };
    }
    sqlx::raw_sql("DROP DATABASE pgbench").execute(&server).await?;
    Ok(best)
}

async fn peak(site: &Site, buyers: &[Buyer]) -> Result<(f64, Vec<Figure>)> {
    let buy_for = async |time| {
        let bought =
            pace::in_turn(time, buyers, async |buyer| buyer.buy(PACK, PATIENT).await).await?;
        queues_empty(site).await?;
        anyhow::Ok(bought)
    };
    buy_for(WARM_UP).await?;
    // Only a transaction that writes takes an id.
    let db = site.database("order")?;
    let next_id = || sqlx::query_scalar::<_, i64>("SELECT txid_current()").fetch_one(&db);
    let (first_id, began) = (next_id().await?, Instant::now());
    let (bought, usage) = Usage::during(site, buy_for(RUN)).await;
    let (bought, seconds) = (bought?, began.elapsed().as_secs_f64());
    let commits = (next_id().await? - first_id) as f64 / bought;

    let cpu = usage.cpu_ms_each(bought);
    let shares: Vec<_> = cpu.iter().map(|(name, ms)| format!("{name} {ms:.2}")).collect();
    let figures = vec![
        Goal::None.of(
            "Purchases a second",
            bought / seconds,
            format!("{bought} in {seconds:.1} s."),
        ),
        Goal::None.of("Commits a purchase", commits, "With the sandbox's."),
        Goal::None.of(
            "CPU ms a purchase",
            cpu.iter().map(|it| it.1).sum(),
            shares.join("; ") + ".",
        ),
    ];
    Ok((bought / seconds, figures))
}

/// A purchase is not over until its events are handled and its SMS is sent.
async fn queues_empty(site: &Site) -> Result<()> {
    let inboxes = ["payment", "order", "entitlement", "wallet", "user", "audit"];
    let queues =
        inboxes.map(|service| (service, "inbox")).into_iter().chain([("user", "sms_queue")]);
    for (service, table) in queues {
        let db = site.database(service)?;
        let is_empty = async || {
            let waiting = format!("SELECT FROM {table} WHERE state = 'pending' LIMIT 1");
            Ok(sqlx::query(AssertSqlSafe(waiting))
                .fetch_optional(&db)
                .await?
                .is_none()
                .then_some(()))
        };
        until(table, EAGER, is_empty).await?;
    }
    Ok(())
}

/// Timed from the request that makes the sandbox notify, which is a little early.
async fn wait_for_grant(buyers: &[Buyer], rate: f64, goal: Goal, how: &str) -> Result<Figure> {
    let waits = pace::at_rate(rate, RUN, buyers, async |buyer| {
        let payment_no = buyer.check_out(PACK).await?.context("a checkout was turned away")?;
        let began = Instant::now();
        buyer.pay(&payment_no, PACK, EAGER).await?;
        Ok(ms_since(began))
    });
    let waits = Timings(waits.await?);
    let basis = format!("Median {:.0} ms, at {rate:.0} purchases a second.", waits.median());
    Ok(goal.of(format!("Notification to grant {how}, p99 in ms"), waits.percentile(99), basis))
}

async fn overload(site: &Site, buyers: &[Buyer], peak: f64) -> Result<[Figure; 2]> {
    let began = Instant::now();
    let outcomes = pace::at_rate(2.0 * peak, RUN, buyers, async |buyer| {
        let arrived = Instant::now();
        let payment_no = buyer.check_out(PACK).await?;
        if let Some(payment_no) = &payment_no {
            buyer.pay(payment_no, PACK, 2 * PATIENT).await?;
        }
        Ok((payment_no.is_some(), ms_since(arrived)))
    });
    let outcomes = outcomes.await?;
    queues_empty(site).await?;
    let [bought, refused] = [true, false].map(|wanted| {
        Timings(outcomes.iter().filter(|it| it.0 == wanted).map(|it| it.1).collect())
    });
    let rate = bought.0.len() as f64 / began.elapsed().as_secs_f64();
    let (done, turned_away) = (
        format!("{rate:.0} a second; each took {:.0} ms at the median.", bought.median()),
        format!(
            "Median {:.0} ms; {} refused, all at the first step.",
            refused.median(),
            refused.0.len()
        ),
    );
    Ok([
        Goal::AtLeast(0.8).of(
            "Offered twice the peak, the share of the peak done",
            rate / peak,
            done,
        ),
        Goal::None.of("A refusal, p99 in ms", refused.percentile(99), turned_away),
    ])
}
