//! Redis as something that speeds work up and may vanish at any moment, and moka in front of it.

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
