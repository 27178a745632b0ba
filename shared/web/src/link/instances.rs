//! Balancing, by the caller: of the instances that are up, the one with the fewest calls under way.

use std::{
    ptr,
    sync::{
        Arc, Once,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use super::instance::{CHECK_EVERY, Health, Instance};

pub struct Instances {
    all: Vec<Arc<Instance>>,
    turn: AtomicUsize,
    checking: Once,
}

impl Instances {
    pub fn new(all: Vec<Instance>) -> Self {
        Self {
            all: all.into_iter().map(Arc::new).collect(),
            turn: AtomicUsize::new(0),
            checking: Once::new(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Instance> {
        self.all.iter().map(Arc::as_ref)
    }

    /// With none up it still picks one: a health check can be wrong, or a second old.
    pub fn pick(&self, just_failed: Option<&Instance>) -> &Instance {
        // Most services never call most others, so checks begin with the first call.
        self.checking.call_once(|| self.start_checks());
        let turn = self.turn.fetch_add(1, Relaxed) % self.all.len();
        let rank = |instance: &Instance| {
            (
                !instance.is_up(),
                just_failed.is_some_and(|it| ptr::eq(it, instance)),
                instance.load(),
            )
        };
        let others = self.all[turn + 1..].iter().chain(&self.all[..turn]);
        others.fold(&self.all[turn], |best, next| if rank(next) < rank(best) { next } else { best })
    }

    pub fn has_other_up(&self, than: &Instance) -> bool {
        self.all().any(|instance| instance.is_up() && !ptr::eq(instance, than))
    }

    /// Ends when the instance is found frozen while another is up.
    pub async fn replaceable(&self, instance: &Instance) {
        let mut health = instance.health.subscribe();
        drop(
            health
                .wait_for(|health| *health == Health::Silent && self.has_other_up(instance))
                .await,
        );
    }

    fn start_checks(&self) {
        for instance in self.all.iter().filter(|_| self.all.len() > 1).map(Arc::downgrade) {
            tokio::spawn(async move {
                while let Some(instance) = instance.upgrade() {
                    instance.check().await;
                    tokio::time::sleep(CHECK_EVERY).await;
                }
            });
        }
    }
}
