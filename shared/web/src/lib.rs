//! What every service needs to speak HTTP: errors, extractors, request ids, links and background jobs.

mod extract;
mod idempotent;
pub mod internal;
mod jobs;
mod link;
mod page;
mod problem;
mod provider;
pub mod request_id;
mod under_way;

pub use extract::{Body, Json, Path, Query};
pub use idempotent::{IdempotencyKey, REPLAYED, first_response, json_answer, replayed_response};
pub use jobs::Jobs;
pub use link::{Link, Policy};
pub use page::{Page, PageQuery};
pub use problem::{Problem, ProblemBody};
pub use provider::{PROVIDER_TIMEOUT, ProviderClient};
pub use under_way::{Counted, UnderWay};
