//! Redis as something that speeds work up and may vanish at any moment, and moka in front of it.
//!
//! **Guarantee.** Of all who miss a key at once, one loads it. A load that a change has overtaken
//! stores nothing. With Redis down, reads go to the source, once a process.
//!
//! **Limits.** A process that misses an invalidation answers with the old value until its
//! [`Policy`] runs out, so never base a charge on a cached value.

mod caches;
mod connection;
mod known;
mod packing;
mod servers;
mod shared;
mod store;
#[cfg(test)]
mod tests;
mod tiered;
mod usage;

pub use caches::Caches;
pub use connection::Redis;
pub use known::Known;
pub use packing::{Cached, Opaque, pack, unpack};
pub use servers::{Servers, Topology};
pub use store::{InMemory, Policy};
pub use tiered::Tiered;
pub use usage::NotableKey;
