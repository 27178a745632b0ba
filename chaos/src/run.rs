//! One run: start, work under faults, wait for all to settle, check.

use std::{
    fs,
    path::Path,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use anyhow::Result;
use futures_util::future::try_join_all;
use parking_lot::Mutex;
use rand::{SeedableRng, rngs::StdRng};
use tokio::time::{Instant, sleep};

use crate::{
    check::{self, Damage},
    cluster::Cluster,
    faults::{self, Fault},
    safeguard::Safeguard,
    workload::{Tally, Workload},
};

const SECOND: Duration = Duration::from_secs(1);
const PROGRESS_EVERY_SECONDS: usize = 15;

#[derive(Clone, Copy)]
pub struct Plan {
    pub seed: u32,
    pub purchases: u64,
    pub faults: u64,
    pub customers: u32,
    pub without: Option<Safeguard>,
}

/// Times count from the start of the work.
pub struct Struck {
    pub fault: Fault,
    pub from: Duration,
    pub until: Duration,
}

/// Totals so far. One is taken each second.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub purchases: u64,
    pub retries: u64,
}

pub struct Outcome {
    pub plan: Plan,
    pub faults: Vec<Struck>,
    pub samples: Vec<Sample>,
    pub tally: Tally,
    /// From the end of the last fault.
    pub settled_in: Option<Duration>,
    pub damage: Vec<Damage>,
}

impl Plan {
    pub fn name(&self) -> String {
        let removed = self.without.map(|safeguard| format!("-without-{safeguard}"));
        format!("seed-{}{}", self.seed, removed.unwrap_or_default())
    }
}

pub async fn run(plan: Plan, reports: &Path) -> Result<Outcome> {
    println!("\n== {}: starting two of each service", plan.name());
    let cluster = Cluster::start(plan.without).await?;
    let supervising =
        try_join_all(cluster.processes.values().map(|process| process.clone().keep_running()));
    let outcome = tokio::select! {
        outcome = work_and_check(plan, &cluster) => outcome,
        Err(error) = supervising => Err(error),
    };
    let logs = reports.join(plan.name()).join("logs");
    fs::create_dir_all(&logs)?;
    for log in fs::read_dir(cluster.folder().join("logs"))?.flatten() {
        fs::copy(log.path(), logs.join(log.file_name()))?;
    }
    outcome
}

async fn work_and_check(plan: Plan, cluster: &Cluster) -> Result<Outcome> {
    let gateways = ["gateway-1", "gateway-2"].map(|name| cluster.links[name].url().to_owned());
    let (workload, began) = (Workload::start(gateways, plan.seed, plan.customers)?, Instant::now());
    let samples = Mutex::new(vec![Sample::default()]);
    let work = async {
        let faults = inject(plan, cluster, &workload, began).await?;
        workload.reaches(plan.purchases).await;
        let calm_since =
            began + faults.iter().map(|struck| struck.until).max().unwrap_or(began.elapsed());
        let told = workload.stop().await;
        println!("{:>5} s  the work has ended; checking", began.elapsed().as_secs());
        let (settled_in, damage) =
            check::all(cluster, &workload.client, &told, calm_since, plan.without).await?;
        let (samples, tally) = (samples.lock().clone(), workload.client.tally.lock().clone());
        Ok(Outcome { plan, faults, samples, tally, settled_in, damage })
    };
    tokio::select! {
        outcome = work => outcome,
        never = sample(&workload, &samples, began) => never,
    }
}

/// Faults are spread over the purchases, so they overlap more on a quicker machine.
async fn inject(
    plan: Plan,
    cluster: &Cluster,
    workload: &Workload,
    began: Instant,
) -> Result<Vec<Struck>> {
    let mut dealt =
        faults::deal(&mut StdRng::seed_from_u64(plan.seed.into()), plan.faults.try_into()?);
    if let Some((service, point)) = plan.without.map(Safeguard::needed_at) {
        dealt.iter_mut().for_each(|(fault, _)| *fault = Fault::Crash { service, point });
    }
    let strikes = dealt.into_iter().zip(1..).map(async |((fault, lasting), number)| {
        workload.reaches(plan.purchases * number / plan.faults).await;
        let from = began.elapsed();
        println!("{:>5} s  fault {number}/{}: {fault}", from.as_secs(), plan.faults);
        Ok(Struck { fault: fault.inject(cluster, lasting).await?, from, until: began.elapsed() })
    });
    try_join_all(strikes).await
}

async fn sample<Never>(
    workload: &Arc<Workload>,
    samples: &Mutex<Vec<Sample>>,
    began: Instant,
) -> Never {
    loop {
        let second = samples.lock().len();
        sleep((SECOND * second as u32).saturating_sub(began.elapsed())).await;
        let (purchases, retries) =
            (*workload.purchases.borrow(), workload.client.retries.load(Relaxed));
        samples.lock().push(Sample { purchases, retries });
        if second.is_multiple_of(PROGRESS_EVERY_SECONDS) {
            println!("{second:>5} s  {purchases} purchases, {retries} requests tried again");
        }
    }
}
