//! A lost reply is asked for again, and a refusal is not.

use std::cell::Cell;

use vitae_resilience::{CallError, Outcome, retry_unknown};

#[tokio::main]
async fn main() {
    let calls = Cell::new(0);
    let charge = || async {
        calls.set(calls.get() + 1);
        Outcome::<(), _>::Err(match calls.get() {
            1 => CallError::unknown("the connection broke"),
            _ => CallError::Refused("the balance is too low"),
        })
    };
    let outcome = retry_unknown(5, charge).await;
    assert!(matches!(outcome, Err(CallError::Refused(_))));
    assert_eq!(calls.get(), 2);
}
