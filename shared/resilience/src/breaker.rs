//! Stops waiting for a party that has stopped answering.
//!
//! Only silence counts. An error that is answered, or a connection that is refused, costs no wait,
//! and may concern one request alone.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

const SILENCES_IN_A_ROW: u32 = 8;
/// A burst can time out together while the party is merely busy.
const QUIET_FOR: Duration = Duration::from_secs(2);
/// While open, one call is let through this often, to see.
const TRIAL_EVERY: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
#[error("{0} has stopped answering, so it was not asked")]
pub struct BreakerOpen(&'static str);

pub struct Breaker {
    party: &'static str,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    silences: u32,
    answered_at: Option<Instant>,
    /// Set while it is open.
    next_trial: Option<Instant>,
}

impl Breaker {
    pub fn new(party: &'static str) -> Self {
        metrics::gauge!("vitae_breaker_open", "to" => party).set(0);
        Self { party, state: Mutex::default() }
    }

    pub fn admit(&self) -> Result<(), BreakerOpen> {
        match &mut self.state.lock().next_trial {
            Some(trial) if *trial > Instant::now() => return Err(BreakerOpen(self.party)),
            Some(trial) => *trial = Instant::now() + TRIAL_EVERY,
            None => {}
        }
        Ok(())
    }

    pub fn note_answer(&self) {
        let closed = State { answered_at: Some(Instant::now()), ..State::default() };
        if std::mem::replace(&mut *self.state.lock(), closed).next_trial.is_some() {
            tracing::info!("{} answers again", self.party);
            metrics::gauge!("vitae_breaker_open", "to" => self.party).set(0);
        }
    }

    pub fn note_silence(&self) {
        let mut state = self.state.lock();
        state.silences = state.silences.saturating_add(1);
        let is_quiet = state.answered_at.is_none_or(|at| at.elapsed() >= QUIET_FOR);
        if state.silences >= SILENCES_IN_A_ROW && is_quiet && state.next_trial.is_none() {
            state.next_trial = Some(Instant::now() + TRIAL_EVERY);
            tracing::warn!("{} has stopped answering: its breaker is open", self.party);
            metrics::gauge!("vitae_breaker_open", "to" => self.party).set(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_opens_on_silence_lets_one_trial_through_and_closes_on_an_answer() {
        let breaker = Breaker::new("test");
        for _ in 0..SILENCES_IN_A_ROW {
            breaker.admit().unwrap();
            breaker.note_silence();
        }
        breaker.admit().unwrap_err();

        breaker.state.lock().next_trial = Some(Instant::now());
        breaker.admit().unwrap();
        breaker.admit().unwrap_err();
        breaker.note_answer();
        breaker.admit().unwrap();
    }

    #[test]
    fn a_party_that_has_just_answered_is_busy_and_not_down() {
        let breaker = Breaker::new("test");
        breaker.note_answer();
        (0..100).for_each(|_| breaker.note_silence());
        breaker.admit().unwrap();
    }
}
