//! Finds all that an audit covers, and has it examined a batch at a time.
//!
//! Keys come from every table that can hold one, so a row is found even if its order or user is gone.

mod everything;
mod recent;

use anyhow::Context;
use chrono::{DateTime, Utc};

use crate::{App, checks::statements, examine::Examination, fault::Entity};

const BATCH: u16 = 200;

#[derive(Clone, Copy)]
enum Source {
    KeptApart,
    Orders,
    Payments,
    Grants,
    TopUps,
    Holds,
    Events(usize),
    Users,
    Offers,
    OpenFindings(Entity),
}

/// Examines what has changed `since` then, or everything. It follows the money from the providers to
/// the accounts, so work that moves on meanwhile is met further along.
pub async fn walk(audit: &mut Examination<'_>, since: Option<DateTime<Utc>>) -> anyhow::Result<()> {
    use Source::*;
    let app = audit.app;
    let mut failed_providers = Vec::new();
    for (provider, key) in statements::keys(app, since).await? {
        // One provider that is down hides nothing else.
        if !failed_providers.contains(&provider)
            && let Err(error) = audit.examine(Entity::Statement, std::slice::from_ref(&key)).await
        {
            audit.report.errors.push(format!("cannot check the statement {key}: {error:#}"));
            failed_providers.push(provider);
        }
    }

    let mut sources = vec![KeptApart, Orders, Payments, Grants, TopUps, Holds];
    sources.extend((0..app.mailboxes().len()).map(Events).filter(|_| audit.users.is_none()));
    sources.extend([Users, Offers]);
    sources
        .extend([Entity::KeptApart, Entity::Order, Entity::User, Entity::Offer].map(OpenFindings));
    match since {
        Some(since) => recent::walk(audit, sources, since).await,
        None => everything::walk(audit, sources).await,
    }
}

async fn examine(
    audit: &mut Examination<'_>,
    entity: Entity,
    mut keys: Vec<String>,
) -> anyhow::Result<()> {
    // An open finding's rows may be old, or gone. Most were met earlier in the walk, and count once.
    keys.retain(|key| !audit.faulty.contains(&(entity, key.clone())));
    for batch in keys.chunks(BATCH.into()) {
        let examined = audit.examine(entity, batch).await;
        examined.with_context(|| format!("cannot check {entity:?} {}", batch[0]))?;
    }
    Ok(())
}

impl Source {
    fn entity(self) -> Entity {
        match self {
            Self::KeptApart => Entity::KeptApart,
            Self::Users => Entity::User,
            Self::Offers => Entity::Offer,
            Self::OpenFindings(entity) => entity,
            _ => Entity::Order,
        }
    }

    fn cannot_read(self, app: &App) -> String {
        let database = match self {
            Self::KeptApart | Self::Payments => "payment",
            Self::Orders | Self::Offers => "order",
            Self::Grants => "entitlement",
            Self::TopUps | Self::Holds => "wallet",
            Self::Events(index) => app.mailboxes()[index].0.name(),
            Self::Users => "user, wallet or entitlement",
            Self::OpenFindings(_) => "audit",
        };
        format!("cannot read the {database} database")
    }
}
