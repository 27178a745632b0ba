//! An audit of a window finds its keys through indexes on time, so its cost follows the new work.

use std::collections::HashSet;

use anyhow::Context;
use chrono::{DateTime, Utc};
use sqlx::query_scalar;

use super::{Source, examine};
use crate::{App, examine::Examination};

pub async fn walk(
    audit: &mut Examination<'_>,
    sources: Vec<Source>,
    since: DateTime<Utc>,
) -> anyhow::Result<()> {
    let (app, mut met) = (audit.app, HashSet::new());
    for source in sources {
        let mut keys =
            changed(app, source, since).await.with_context(|| source.cannot_read(app))?;
        keys.retain(|key| met.insert((source.entity(), key.clone())));
        examine(audit, source.entity(), keys).await?;
    }
    Ok(())
}

/// With all that is unfinished, however old.
async fn changed(app: &App, source: Source, since: DateTime<Utc>) -> sqlx::Result<Vec<String>> {
    let books = &app.books;
    match source {
        Source::KeptApart => query_scalar!(
            "SELECT payment_no FROM mismatched_settlements WHERE recorded_at >= $1", since).fetch_all(&books.payment).await,
        Source::Orders => query_scalar!(
            "SELECT order_no FROM orders WHERE updated_at >= $1 OR status = 'pending' OR status = 'refunding'",
            since).fetch_all(&books.order).await,
        Source::Payments => query_scalar!(
            "SELECT order_no FROM payments WHERE created_at >= $1 OR checked_at >= $1 OR check_at IS NOT NULL",
            since).fetch_all(&books.payment).await,
        Source::Grants => query_scalar!(
            r#"SELECT substr(cause, 7) AS "order_no!" FROM grants WHERE granted_at >= $1 AND cause LIKE 'order:_%'"#,
            since).fetch_all(&books.entitlement).await,
        Source::TopUps => query_scalar!(
            "SELECT order_no FROM top_ups WHERE credited_at >= $1", since).fetch_all(&books.wallet).await,
        Source::Holds => query_scalar!(
            "SELECT order_no FROM wallet_holds WHERE created_at >= $1", since).fetch_all(&books.wallet).await,
        Source::Events(index) => query_scalar!(
            r#"SELECT key AS "key!" FROM inbox WHERE state <> 'done' UNION SELECT key FROM outbox"#,
            ).fetch_all(app.mailboxes()[index].1).await,
        Source::Users => changed_users(app, since).await,
        Source::Offers => query_scalar!("SELECT sku FROM offers").fetch_all(&books.order).await,
        Source::OpenFindings(entity) => query_scalar!(
            "SELECT key FROM findings WHERE closed_at IS NULL AND entity = $1", entity as _).fetch_all(&app.db).await,
    }
}

async fn changed_users(app: &App, since: DateTime<Utc>) -> sqlx::Result<Vec<String>> {
    let users = query_scalar!(
        r#"SELECT user_id AS "user_id!" FROM users WHERE created_at >= $1
           UNION SELECT user_id FROM erasures WHERE state IN ('settling', 'erasing')"#,
        since,
    );
    let wallets = query_scalar!(
        r#"SELECT user_id AS "user_id!" FROM wallets WHERE created_at >= $1 OR NOT swept
           UNION SELECT user_id FROM wallet_entries WHERE created_at >= $1"#,
        since,
    );
    let entitlements = query_scalar!(
        r#"SELECT user_id AS "user_id!" FROM entitlement_ledger WHERE at >= $1
           UNION SELECT (SELECT user_id FROM export_charges WHERE id = charge_id) FROM export_reservations"#,
        since,
    );
    let ids = [
        users.fetch_all(&app.books.user).await?,
        wallets.fetch_all(&app.books.wallet).await?,
        entitlements.fetch_all(&app.books.entitlement).await?,
    ];
    Ok(ids.iter().flatten().map(i64::to_string).collect())
}
