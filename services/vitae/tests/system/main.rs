//! Tests of the whole product: the real binary on real servers, driven as its clients drive it.
//!
//! `VITAE_TEST_SHAPE` is `single` (the default) or `cluster`; `./dev test` runs both.

// Clippy allows `unwrap` in a test, but does not see the helpers here as tests.
#![allow(clippy::unwrap_used)]

mod compose;
mod harness;
mod lifecycle;
