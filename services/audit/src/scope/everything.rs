//! A full audit pages through each table by its key, so its memory does not grow with history.

use anyhow::Context;
use contracts::UserId;
use sqlx::query_scalar;

use super::{BATCH, Source, examine};
use crate::{App, examine::Examination, fault::Entity};

const PAGE: i64 = BATCH as i64;

/// Everyone if none.
type Users<'a> = Option<&'a [UserId]>;

pub async fn walk(audit: &mut Examination<'_>, sources: Vec<Source>) -> anyhow::Result<()> {
    let (app, users) = (audit.app, audit.users);
    for source in sources {
        let mut after = String::new();
        loop {
            let listing = keys_after(app, source, users, &after).await;
            let mut keys = listing.with_context(|| source.cannot_read(app))?;
            let Some(last) = keys.last() else { break };
            after.clone_from(last);
            if matches!(source, Source::Orders) {
                keys = keys.iter().filter_map(|key| Some(key.split_once('/')?.1.into())).collect();
            } else if source.entity() == Entity::Order {
                let done = listed_as_orders(app, users, &keys).await?;
                keys.retain(|key| !done.contains(key));
            }
            examine(audit, source.entity(), keys).await?;
        }
    }
    Ok(())
}

async fn listed_as_orders(
    app: &App,
    users: Users<'_>,
    keys: &[String],
) -> sqlx::Result<Vec<String>> {
    query_scalar!(
        "SELECT order_no FROM orders
         WHERE (bucket, order_no) IN (SELECT * FROM unnest($1::smallint[], $2::text[]))
           AND ($3::bigint[] IS NULL OR user_id = ANY ($3))",
        &crate::checks::buckets(keys),
        keys,
        users as _,
    )
    .fetch_all(&app.books.order)
    .await
}

async fn keys_after(
    app: &App,
    source: Source,
    users: Users<'_>,
    after: &str,
) -> sqlx::Result<Vec<String>> {
    let books = &app.books;
    match source {
        Source::KeptApart => query_scalar!(
            "SELECT DISTINCT payment_no FROM mismatched_settlements WHERE payment_no > $1
             ORDER BY 1 LIMIT $2", after, PAGE).fetch_all(&books.payment).await,
        Source::Orders => orders_after(app, users, after).await,
        Source::Payments => query_scalar!(
            "SELECT DISTINCT order_no FROM payments WHERE order_no > $1 AND ($2::bigint[] IS NULL OR user_id = ANY ($2))
             ORDER BY 1 LIMIT $3", after, users as _, PAGE).fetch_all(&books.payment).await,
        Source::Grants => query_scalar!(
            r#"SELECT substr(cause, 7) AS "order_no!" FROM grants
               WHERE cause > 'order:' || $1 AND cause LIKE 'order:%' AND granted_at IS NOT NULL
                 AND ($2::bigint[] IS NULL OR user_id = ANY ($2))
               ORDER BY cause LIMIT $3"#, after, users as _, PAGE).fetch_all(&books.entitlement).await,
        Source::TopUps => query_scalar!(
            "SELECT order_no FROM top_ups
             WHERE order_no > $1 AND credited_at IS NOT NULL AND ($2::bigint[] IS NULL OR user_id = ANY ($2))
             ORDER BY 1 LIMIT $3", after, users as _, PAGE).fetch_all(&books.wallet).await,
        Source::Holds => query_scalar!(
            "SELECT DISTINCT order_no FROM wallet_holds WHERE order_no > $1 AND ($2::bigint[] IS NULL OR user_id = ANY ($2))
             ORDER BY 1 LIMIT $3", after, users as _, PAGE).fetch_all(&books.wallet).await,
        Source::Events(index) => query_scalar!(
            r#"SELECT key AS "key!" FROM inbox WHERE state <> 'done' AND key > $1
               UNION SELECT key FROM outbox WHERE key > $1
               ORDER BY 1 LIMIT $2"#, after, PAGE).fetch_all(app.mailboxes()[index].1).await,
        Source::Users => users_after(app, users, after.parse().unwrap_or(i64::MIN)).await,
        Source::Offers => query_scalar!(
            "SELECT sku FROM offers
             WHERE sku > $1 AND ($2::bigint[] IS NULL OR sku IN (SELECT sku FROM orders WHERE user_id = ANY ($2)))
             ORDER BY 1 LIMIT $3", after, users as _, PAGE).fetch_all(&books.order).await,
        Source::OpenFindings(entity) => query_scalar!(
            "SELECT DISTINCT key FROM findings
             WHERE closed_at IS NULL AND entity = $1 AND key > $2 AND ($3::bigint[] IS NULL OR user_id = ANY ($3))
             ORDER BY 1 LIMIT $4", entity as _, after, users as _, PAGE).fetch_all(&app.db).await,
    }
}

/// Each as `bucket/number`, its place in the primary key. A damaged number would not give its bucket.
async fn orders_after(app: &App, users: Users<'_>, after: &str) -> sqlx::Result<Vec<String>> {
    let (bucket, order_no) = after.split_once('/').unwrap_or_default();
    query_scalar!(
        r#"SELECT bucket || '/' || order_no AS "place!" FROM orders
           WHERE (bucket, order_no) > ($1, $2) AND ($3::bigint[] IS NULL OR user_id = ANY ($3))
           ORDER BY bucket, order_no LIMIT $4"#,
        bucket.parse().unwrap_or(i16::MIN),
        order_no,
        users as _,
        PAGE,
    )
    .fetch_all(&app.books.order)
    .await
}

async fn users_after(app: &App, users: Users<'_>, after: i64) -> sqlx::Result<Vec<String>> {
    let books = &app.books;
    let mut ids: Vec<_> =
        users.unwrap_or_default().iter().map(|user| user.0).filter(|&id| id > after).collect();
    if users.is_none() {
        let users = query_scalar!(
            "SELECT user_id FROM users WHERE user_id > $1 ORDER BY 1 LIMIT $2",
            after,
            PAGE
        );
        let wallets = query_scalar!(
            "SELECT user_id FROM wallets WHERE user_id > $1 ORDER BY 1 LIMIT $2",
            after,
            PAGE
        );
        let entitlements = query_scalar!(
            "SELECT user_id FROM entitlements WHERE user_id > $1 ORDER BY 1 LIMIT $2",
            after,
            PAGE
        );
        ids.extend(users.fetch_all(&books.user).await?);
        ids.extend(wallets.fetch_all(&books.wallet).await?);
        ids.extend(entitlements.fetch_all(&books.entitlement).await?);
    }
    ids.sort_unstable();
    ids.dedup();
    Ok(ids.iter().take(BATCH.into()).map(i64::to_string).collect())
}
