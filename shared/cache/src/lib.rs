//! Redis as something that speeds work up and may vanish at any moment, and moka in front of it.

mod connection;
mod tiered;

pub use connection::connect;
pub use redis::aio::ConnectionManager as Redis;
pub use tiered::{Lifetimes, Tiered};
