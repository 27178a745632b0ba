//! The checker. It shares no code with the product or its audit: it reads the databases itself, and
//! works out from what customers were told and what the provider booked what they must hold.

mod books;
pub mod events;
mod history;
mod rules;
#[cfg(test)]
mod tests;

use std::{fmt, time::Duration};

use anyhow::Result;
use books::Books;
use futures_util::{StreamExt, stream};
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::{
    cluster::Cluster,
    safeguard::Safeguard,
    workload::{Client, Request, Told},
};

pub const SETTLE_LIMIT: Duration = Duration::from_secs(60);
/// So many get their order's history.
pub const EXPLAINED: usize = 3;
const READERS: usize = 8;

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    ChargedTwice,
    DeliveredTwice,
    RefundedUnasked,
    RepeatedId,
    NotDelivered,
    Lost,
    Unasked,
    WrongSum,
    BadAnswer,
    Unsettled,
    Audit,
}

#[derive(Debug)]
pub struct Damage {
    pub kind: Kind,
    pub order_no: Option<String>,
    pub detail: String,
    pub history: Vec<String>,
}

impl Kind {
    fn with(self, detail: String) -> Damage {
        Damage { kind: self, order_no: None, detail, history: Vec::new() }
    }

    /// No work in flight can look like these, or mend them.
    fn is_final(self) -> bool {
        matches!(
            self,
            Self::ChargedTwice | Self::DeliveredTwice | Self::RefundedUnasked | Self::RepeatedId
        )
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ChargedTwice => "charged twice",
            Self::DeliveredTwice => "delivered twice",
            Self::RefundedUnasked => "a purchase refunded unasked",
            Self::RepeatedId => "an id given twice",
            Self::NotDelivered => "paid for and not delivered",
            Self::Lost => "acknowledged and lost",
            Self::Unasked => "made though nobody was told",
            Self::WrongSum => "a sum that does not add up",
            Self::BadAnswer => "a wrong answer, or none",
            Self::Unsettled => "not settled in time",
            Self::Audit => "found by the audit",
        })
    }
}

/// Gives how long after `calm_since` all was right, and the damage.
pub async fn all(
    cluster: &Cluster,
    client: &Client,
    told: &[Told],
    calm_since: Instant,
    without: Option<Safeguard>,
) -> Result<(Option<Duration>, Vec<Damage>)> {
    let (mut damage, took) = loop {
        let books = Books::read(cluster).await?;
        let took = calm_since.elapsed();
        let damage = rules::apply(told, &books);
        if damage.is_empty()
            || took > SETTLE_LIMIT
            || damage.iter().any(|damage| damage.kind.is_final())
        {
            break (damage, took);
        }
        sleep(Duration::from_secs(1)).await;
    };
    let settled_in = damage.is_empty().then_some(took);
    if settled_in.is_some_and(|took| took > SETTLE_LIMIT) {
        damage.push(Kind::Unsettled.with(format!("all was first seen right after {took:.0?}")));
    }
    damage.extend(told.iter().filter_map(|told| {
        Some(Kind::BadAnswer.with(format!("{}: {}", told.phone, told.trouble.as_ref()?)))
    }));
    let visits = stream::iter(told).map(|told| come_back(client, told)).buffer_unordered(READERS);
    let lost = visits.collect::<Vec<_>>().await.into_iter().filter_map(Result::err);
    damage.extend(lost.map(|error| Kind::Lost.with(format!("{error:#}"))));
    // Without a safeguard, it is this checker that is on trial.
    if without.is_none() {
        damage.extend(audit(cluster).await?);
    }

    damage.sort_by_key(|damage| (damage.kind, damage.order_no.is_none()));
    for damage in damage.iter_mut().take(EXPLAINED) {
        if let Some(order_no) = &damage.order_no {
            damage.history = history::of(cluster, told, order_no).await?;
        }
    }
    Ok((settled_in, damage))
}

/// A resume is encrypted, so only its owner can say whether it is as they left it.
async fn come_back(client: &Client, told: &Told) -> Result<()> {
    let (Told { phone, password, .. }, Some((id, title))) = (told, &told.resume) else {
        return Ok(());
    };
    let login = Request::post("/auth/login", json!({"phone": phone, "password": password}));
    let token = client.send(login, &[200]).await?.text("access_token")?;
    let resume = client.send(Request::get(format!("/resumes/{id}")).signed(&token), &[200]).await?;
    let found = &resume.json["document"]["title"];
    anyhow::ensure!(
        found == title || told.trouble.is_some(),
        "resume {id} was saved as {title:?}, and is {found}"
    );
    Ok(())
}

async fn audit(cluster: &Cluster) -> Result<Option<Damage>> {
    let said = cluster.command(&["audit", "--no-repair", "--settle", "60"]).await?;
    let text = String::from_utf8_lossy(&[said.stdout, said.stderr].concat()).into_owned();
    println!("         vitae audit: {}", text.lines().last().unwrap_or_default());
    Ok((!said.status.success()).then(|| Kind::Audit.with(text)))
}
