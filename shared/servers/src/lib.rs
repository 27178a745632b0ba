//! Private PostgreSQL, Redis and Kafka servers under one locked directory.
//!
//! Whatever was killed, and in whatever order, locking the directory again ends what the last
//! owner left running and nothing else, and each server then starts on its old data.

mod account;
mod directory;
pub mod files;
pub mod kafka;
mod ports;
pub mod postgres;
mod probe;
pub mod programs;
mod recipe;
mod record;
pub mod redis;
mod server;

pub use directory::Directory;
pub use ports::free_port;
pub use probe::Probe;
pub use recipe::Recipe;
pub use server::Server;
