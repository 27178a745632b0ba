//! Under overload, a checkout is turned away at its first step. One that has begun is let finish, so no
//! work is spent on purchases that are then dropped halfway.

use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use web::Problem;

use crate::App;

/// Paid orders wait this long only if they come faster than they are handled.
const MAX_LAG: Duration = Duration::from_millis(500);

/// Counts the requests that are placing or paying an order.
#[derive(Default)]
pub struct Checkouts(AtomicUsize);

pub struct UnderWay<'a>(&'a Checkouts);

impl Checkouts {
    pub fn enter(&self) -> UnderWay<'_> {
        self.0.fetch_add(1, Relaxed);
        UnderWay(self)
    }
}

impl Drop for UnderWay<'_> {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Relaxed);
    }
}

pub fn admit_checkout(app: &App) -> Result<(), Problem> {
    let is_crowded = app.checkouts.0.load(Relaxed) >= app.settings.max_checkouts.into();
    if is_crowded || app.platform.inbox.lag() > MAX_LAG {
        return Err(Problem::overloaded());
    }
    Ok(())
}
