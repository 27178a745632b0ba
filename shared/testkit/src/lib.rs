//! Real servers and small helpers for tests. A helper that cannot do its job panics.
//!
//! Every server runs in a [`Scratch`] folder, so none outlives the test process.

mod moto;
mod postgres;
pub mod processes;
mod proxy;
mod redis;
mod redis_group;
mod scratch;
mod wait;
mod zookeeper;

pub use moto::{Moto, moto};
pub use postgres::{database, database_url};
pub use proxy::Proxy;
pub use redis::{TestRedis, redis};
pub use redis_group::RedisGroup;
pub use scratch::Scratch;
pub use wait::eventually;
pub use zookeeper::{ZooKeeper, zookeeper};
