//! A person's right to a copy of their data, and to have it erased. Several services answer each call.

use resilience::Outcome;
use serde::{Deserialize, Serialize};
use web::Problem;

use crate::{Peers, Service, UserId};

#[derive(Debug, Serialize, Deserialize)]
pub struct CopyUserData {
    pub user_id: UserId,
    /// The `next` of the part before.
    pub after: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct DataPart {
    /// Each with its path in the archive.
    pub files: Vec<(String, serde_json::Value)>,
    pub next: Option<String>,
}

impl CopyUserData {
    pub const PATH: &str = "/internal/personal/copy";
    pub const SERVED_BY: [Service; 5] =
        [Service::Order, Service::Payment, Service::Wallet, Service::Entitlement, Service::Resume];

    pub async fn send(&self, peers: &Peers, to: Service) -> Outcome<DataPart, Problem> {
        peers.post(to, Self::PATH, self).await
    }
}

impl DataPart {
    pub fn only(path: &str, content: serde_json::Value) -> Self {
        Self { files: vec![(path.to_owned(), content)], next: None }
    }
}

/// Destroys what could identify the user.
#[derive(Debug, Serialize, Deserialize)]
pub struct ForgetUser {
    pub user_id: UserId,
}

impl ForgetUser {
    pub const PATH: &str = "/internal/personal/forget";
    /// The other services know a user only as a number.
    pub const SERVED_BY: [Service; 2] = [Service::Resume, Service::Audit];

    pub async fn send(&self, peers: &Peers, to: Service) -> Outcome<(), Problem> {
        peers.post(to, Self::PATH, self).await
    }
}
