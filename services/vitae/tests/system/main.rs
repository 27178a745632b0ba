//! Tests of the whole product: the real binary on real servers, driven as its clients drive it.
//!
//! `VITAE_TEST_SHAPE` is `single` (the default) or `cluster`; `./dev test` runs both.

// Clippy allows `unwrap` in a test, but does not see the helpers here as tests.
#![allow(clippy::unwrap_used)]

mod accounts;
mod architecture;
mod audit;
mod audit_repairs;
mod audit_runs;
mod backups;
mod bulk_grants;
mod caches;
mod calls;
mod checks;
mod compose;
mod console;
mod copies;
mod credentials;
mod erasure;
mod events;
mod exports;
mod gateway;
mod guards;
mod harness;
mod history;
mod hosting;
mod imports;
mod keys;
mod lifecycle;
mod manual;
mod notifications;
mod observing;
mod offers;
mod order_tokens;
mod payment_calls;
mod provider_refunds;
mod providers;
mod purchase;
mod refunds;
mod render_command;
mod replicas;
mod resumes;
mod sandbox_clients;
mod secrets;
mod settings;
mod shares;
mod sign_ins;
mod steps;
mod tls;
mod wallet;
