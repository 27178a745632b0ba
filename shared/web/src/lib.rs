//! What every service needs to speak HTTP: errors, extractors, request ids, links and background jobs.

mod extract;
mod idempotent;
mod jobs;
mod link;
mod page;
mod problem;
pub mod request_id;

pub use extract::{Body, Json, Path, Query};
pub use idempotent::{IdempotencyKey, REPLAYED, first_response, json_answer, replayed_response};
pub use jobs::Jobs;
pub use link::{CLUSTER_SECRET, Link, provider_client, require_cluster_secret};
pub use page::{Page, PageQuery};
pub use problem::{Problem, ProblemBody};
