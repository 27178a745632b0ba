//! Under overload, a checkout is turned away at its first step. One that has begun is let finish, so no
//! work is spent on purchases that are then dropped halfway.

use std::time::Duration;

use web::Problem;

use crate::App;

/// Paid orders wait this long only if they come faster than they are handled.
const MAX_LAG: Duration = Duration::from_millis(500);

pub fn admit_checkout(app: &App) -> Result<(), Problem> {
    let is_crowded = app.checkouts.count() >= app.settings.max_checkouts.into();
    if is_crowded || app.platform.inbox.lag() > MAX_LAG {
        return Err(Problem::overloaded());
    }
    Ok(())
}
