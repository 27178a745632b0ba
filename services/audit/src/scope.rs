//! Finds all that an audit covers, a batch at a time, and has it examined.
//!
//! Keys come from every table that can hold one, so a row is found even if its order or user is gone.

use anyhow::Context;
use chrono::{DateTime, Utc};
use contracts::UserId;
use sqlx::query_scalar;

use crate::{App, checks::statements, examine::Examination, fault::Entity};

const BATCH: i64 = 200;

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
    let filter = Filter { since: since.unwrap_or_default(), users: audit.users };
    for source in sources {
        let (entity, mut after) = (source.entity(), None);
        loop {
            let listing = source.keys_after(app, &filter, after.as_deref()).await;
            let mut keys = listing
                .with_context(|| format!("cannot read the {} database", source.database(app)))?;
            let Some(last) = keys.last().cloned() else { break };
            if matches!(source, Orders) {
                keys = keys.iter().filter_map(|key| Some(key.split_once('/')?.1.into())).collect();
            } else if entity == Entity::Order {
                let done = listed_as_orders(app, &filter, &keys).await?;
                keys.retain(|key| !done.contains(key));
            }
            // An open finding's rows may be old, or gone. Most were met above, and count once.
            keys.retain(|key| !audit.faulty.contains(&(entity, key.clone())));
            if !keys.is_empty() {
                audit
                    .examine(entity, &keys)
                    .await
                    .with_context(|| format!("cannot check {entity:?} {last}"))?;
            }
            after = Some(last);
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Filter<'a> {
    /// The epoch in a full audit.
    since: DateTime<Utc>,
    users: Option<&'a [UserId]>,
}

async fn listed_as_orders(
    app: &App,
    filter: &Filter<'_>,
    keys: &[String],
) -> sqlx::Result<Vec<String>> {
    query_scalar!(
        "SELECT order_no FROM orders WHERE bucket = ANY ($1) AND order_no = ANY ($2)
           AND (updated_at >= $3 OR status IN ('pending', 'refunding')) AND ($4::bigint[] IS NULL OR user_id = ANY ($4))",
        &crate::checks::buckets(keys),
        keys,
        filter.since,
        filter.users as _,
    )
    .fetch_all(&app.books.order)
    .await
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

    fn database(self, app: &App) -> &'static str {
        match self {
            Self::KeptApart | Self::Payments => "payment",
            Self::Orders | Self::Offers => "order",
            Self::Grants => "entitlement",
            Self::TopUps | Self::Holds => "wallet",
            Self::Events(index) => app.mailboxes()[index].0.name(),
            Self::Users => "user, wallet or entitlement",
            Self::OpenFindings(_) => "audit",
        }
    }

    async fn keys_after(
        self,
        app: &App,
        filter: &Filter<'_>,
        after: Option<&str>,
    ) -> sqlx::Result<Vec<String>> {
        let (books, Filter { since, users }, after) =
            (&app.books, *filter, after.unwrap_or_default());
        match self {
            Self::KeptApart => query_scalar!(
                "SELECT DISTINCT payment_no FROM mismatched_settlements WHERE payment_no > $1 AND recorded_at >= $2
                 ORDER BY 1 LIMIT $3", after, since, BATCH).fetch_all(&books.payment).await,
            Self::Orders => orders_after(app, filter, after).await,
            Self::Payments => query_scalar!(
                "SELECT DISTINCT order_no FROM payments
                 WHERE order_no > $1 AND (created_at >= $2 OR checked_at >= $2 OR check_at IS NOT NULL)
                   AND ($3::bigint[] IS NULL OR user_id = ANY ($3))
                 ORDER BY 1 LIMIT $4", after, since, users as _, BATCH).fetch_all(&books.payment).await,
            Self::Grants => query_scalar!(
                r#"SELECT substr(cause, 7) AS "order_no!" FROM grants
                   WHERE cause > 'order:' || $1 AND cause LIKE 'order:%' AND granted_at >= $2
                     AND ($3::bigint[] IS NULL OR user_id = ANY ($3))
                   ORDER BY cause LIMIT $4"#, after, since, users as _, BATCH).fetch_all(&books.entitlement).await,
            Self::TopUps => query_scalar!(
                "SELECT order_no FROM top_ups
                 WHERE order_no > $1 AND credited_at >= $2 AND ($3::bigint[] IS NULL OR user_id = ANY ($3))
                 ORDER BY 1 LIMIT $4", after, since, users as _, BATCH).fetch_all(&books.wallet).await,
            Self::Holds => query_scalar!(
                "SELECT DISTINCT order_no FROM wallet_holds
                 WHERE order_no > $1 AND created_at >= $2 AND ($3::bigint[] IS NULL OR user_id = ANY ($3))
                 ORDER BY 1 LIMIT $4", after, since, users as _, BATCH).fetch_all(&books.wallet).await,
            Self::Events(index) => query_scalar!(
                r#"SELECT key AS "key!" FROM inbox WHERE state <> 'done' AND key > $1
                   UNION SELECT key FROM outbox WHERE key > $1
                   ORDER BY 1 LIMIT $2"#, after, BATCH).fetch_all(app.mailboxes()[index].1).await,
            Self::Users => users_after(app, filter, after.parse().unwrap_or(i64::MIN)).await,
            Self::Offers => query_scalar!(
                "SELECT sku FROM offers
                 WHERE sku > $1 AND ($2::bigint[] IS NULL OR sku IN (SELECT sku FROM orders WHERE user_id = ANY ($2)))
                 ORDER BY 1 LIMIT $3", after, users as _, BATCH).fetch_all(&books.order).await,
            Self::OpenFindings(entity) => query_scalar!(
                "SELECT DISTINCT key FROM findings
                 WHERE closed_at IS NULL AND entity = $1 AND key > $2 AND ($3::bigint[] IS NULL OR user_id = ANY ($3))
                 ORDER BY 1 LIMIT $4", entity as _, after, users as _, BATCH).fetch_all(&app.db).await,
        }
    }
}

/// Each as `bucket/number`, its place in the primary key. A damaged number would not give its bucket.
async fn orders_after(app: &App, filter: &Filter<'_>, after: &str) -> sqlx::Result<Vec<String>> {
    let (bucket, order_no) = after.split_once('/').unwrap_or_default();
    query_scalar!(
        r#"SELECT bucket || '/' || order_no AS "place!" FROM orders
           WHERE (bucket, order_no) > ($1, $2) AND (updated_at >= $3 OR status IN ('pending', 'refunding'))
             AND ($4::bigint[] IS NULL OR user_id = ANY ($4))
           ORDER BY bucket, order_no LIMIT $5"#,
        bucket.parse().unwrap_or(i16::MIN),
        order_no,
        filter.since,
        filter.users as _,
        BATCH,
    )
    .fetch_all(&app.books.order)
    .await
}

async fn users_after(app: &App, filter: &Filter<'_>, after: i64) -> sqlx::Result<Vec<String>> {
    let (books, since) = (&app.books, filter.since);
    let mut ids: Vec<_> = filter
        .users
        .unwrap_or_default()
        .iter()
        .map(|user| user.0)
        .filter(|&id| id > after)
        .collect();
    if filter.users.is_none() {
        let users = query_scalar!(
            "SELECT user_id FROM users WHERE user_id > $1 AND (created_at >= $2
                 OR user_id IN (SELECT user_id FROM erasures WHERE state IN ('settling', 'erasing')))
             ORDER BY 1 LIMIT $3",
            after,
            since,
            BATCH
        );
        let wallets = query_scalar!(
            "SELECT user_id FROM wallets WHERE user_id > $1 AND (created_at >= $2 OR NOT swept
                 OR user_id IN (SELECT user_id FROM wallet_entries WHERE created_at >= $2))
             ORDER BY 1 LIMIT $3",
            after,
            since,
            BATCH
        );
        let entitlements = query_scalar!(
            "SELECT user_id FROM entitlements WHERE user_id > $1 AND ($2::timestamptz = 'epoch'
                 OR user_id IN (SELECT user_id FROM entitlement_ledger WHERE at >= $2)
                 OR user_id IN (SELECT user_id FROM export_charges JOIN export_reservations ON charge_id = export_charges.id))
             ORDER BY 1 LIMIT $3", after, since, BATCH);
        ids.extend(users.fetch_all(&books.user).await?);
        ids.extend(wallets.fetch_all(&books.wallet).await?);
        ids.extend(entitlements.fetch_all(&books.entitlement).await?);
    }
    ids.sort_unstable();
    ids.dedup();
    Ok(ids.iter().take(BATCH as usize).map(i64::to_string).collect())
}
