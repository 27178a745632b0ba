//! Starts the product and talks to it. A helper that cannot do its job panics.

mod buyer;
pub mod certificates;
mod client;
mod device;
mod load;
mod metrics;
mod operator;
mod setup;
mod stack;
mod tripwire;
mod user;

pub use buyer::tally;
pub use client::{Answer, Client};
pub use device::Device;
pub use load::Load;
pub use setup::Shape;
pub use stack::Stack;
pub use testkit::{eventually, processes};
pub use tripwire::Tripwire;
pub use user::{User, fresh_phone};

/// Makes `count` calls at the same time, and returns their results in order.
pub async fn at_once<F: IntoFuture>(count: usize, call: impl FnMut(usize) -> F) -> Vec<F::Output> {
    futures_util::future::join_all((0..count).map(call).map(F::into_future)).await
}

/// A new `Idempotency-Key`.
pub fn fresh_key() -> String {
    uuid::Uuid::new_v4().to_string()
}
