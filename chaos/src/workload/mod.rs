//! Customers who register, buy, cancel, refund, write and export, and remember what they were told.

mod client;
mod customer;
mod purchase;
mod told;

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Result;
pub use client::{Client, Request};
use customer::Customer;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
pub use told::{Goods, Told, ToldOrder};

/// How often each thing was done.
pub type Tally = BTreeMap<&'static str, u64>;

pub struct Workload {
    pub client: Client,
    pub purchases: watch::Sender<u64>,
    told: Mutex<Vec<Told>>,
    stopping: CancellationToken,
    tasks: TaskTracker,
}

impl Workload {
    pub fn start(gateways: [String; 2], seed: u32, at_a_time: u32) -> Result<Arc<Self>> {
        let workload = Arc::new(Self {
            client: Client::new(gateways)?,
            purchases: watch::Sender::new(0),
            told: Mutex::default(),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
        });
        for first in 0..at_a_time {
            let this = workload.clone();
            workload.tasks.spawn(async move {
                for number in (first..)
                    .step_by(at_a_time as usize)
                    .take_while(|_| !this.stopping.is_cancelled())
                {
                    let told = Customer::new(&this, seed, number).visit().await;
                    // The run has failed, and more of it might never end.
                    if told.trouble.is_some()
                        && this.told.lock().iter().filter(|told| told.trouble.is_some()).count()
                            > 20
                    {
                        this.stopping.cancel();
                    }
                    this.told.lock().push(told);
                }
            });
        }
        Ok(workload)
    }

    pub async fn reaches(&self, wanted: u64) {
        let mut purchases = self.purchases.subscribe();
        drop(self.stopping.run_until_cancelled(purchases.wait_for(|&count| count >= wanted)).await);
    }

    /// Each customer finishes what they have begun.
    pub async fn stop(&self) -> Vec<Told> {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        std::mem::take(&mut self.told.lock())
    }
}
