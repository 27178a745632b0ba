//! Each service has so many places for requests under way, so a slow one cannot use up the gateway.

use std::collections::HashMap;

use contracts::Service;
use tokio::sync::{Semaphore, SemaphorePermit};
use web::Problem;

pub struct Places(HashMap<Service, Semaphore>);

impl Places {
    pub fn new(each: u16) -> Self {
        let places = Service::ALL.iter().map(|&service| (service, Semaphore::new(each.into())));
        metrics::counter!("vitae_shed_requests_total").increment(0);
        Self(places.collect())
    }

    pub fn take(&self, service: Service) -> Result<SemaphorePermit<'_>, Problem> {
        self.0[&service].try_acquire().map_err(|_| Problem::overloaded())
    }
}
