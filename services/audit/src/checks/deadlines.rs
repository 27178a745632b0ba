//! No event, hold or saga is past its deadline. Each unfinished one is a fault with a time it is due.

use contracts::OrderNo;

use crate::{
    App,
    fault::{Fault, Kind},
    repair::Repair,
};

pub async fn faults(app: &App, keys: &[String]) -> sqlx::Result<Vec<Fault>> {
    Ok([
        events(app, keys).await?,
        payments(app, keys).await?,
        sagas(app, keys).await?,
        holds(app, keys).await?,
    ]
    .concat())
}

async fn events(app: &App, keys: &[String]) -> sqlx::Result<Vec<Fault>> {
    let mut faults = Vec::new();
    for (service, db) in app.mailboxes() {
        let unfinished = sqlx::query!(
            r#"SELECT id AS "id!", key AS "key!", kind AS "kind!", state AS "state!", last_error, created_at AS "created_at!"
               FROM inbox WHERE key = ANY ($1) AND state <> 'done'
               UNION ALL SELECT id, key, kind, 'unsent', NULL, created_at FROM outbox WHERE key = ANY ($1)"#,
            keys,
        );
        for event in unfinished.fetch_all(db).await? {
            let (subject, due) =
                (format!("{service}/{}", event.id), event.created_at + app.settings.audit_deadline);
            faults.push(if event.state == "unsent" {
                let detail = format!("{} has not left the {service} service's outbox.", event.kind);
                Fault::new(event.key, Kind::EventUndelivered, subject, detail).due(due)
            } else {
                let why = event
                    .last_error
                    .map(|error| format!(" Last error: {error}"))
                    .unwrap_or_default();
                let detail = format!("The {service} service has not handled {}.{why}", event.kind);
                Fault::new(event.key, Kind::EventStuck, subject, detail)
                    .due((event.state != "dead").then_some(due))
                    .repair(Repair::ReplayEvent { service: service.to_string(), id: event.id })
            });
        }
    }
    Ok(faults)
}

async fn payments(app: &App, keys: &[String]) -> sqlx::Result<Vec<Fault>> {
    let expired = sqlx::query!(
        "SELECT order_no, payment_no, expires_at FROM payments
         WHERE order_no = ANY ($1) AND status IN ('pending', 'closing') AND expires_at <= now()",
        keys,
    );
    let expired = expired.fetch_all(&app.books.payment).await?.into_iter().map(|it| {
        Fault::new(
            &it.order_no,
            Kind::PaymentOverdue,
            it.payment_no,
            "It has expired, but is not closed at its provider.",
        )
        .due(it.expires_at + app.settings.audit_deadline)
        .repair(Repair::CheckPayments { order_no: it.order_no.into() })
    });
    Ok(expired.collect())
}

async fn sagas(app: &App, keys: &[String]) -> sqlx::Result<Vec<Fault>> {
    let (deadline, mut faults) = (app.settings.audit_deadline, Vec::new());
    let unfinished = sqlx::query!(
        r#"SELECT order_no AS "order_no!: OrderNo", id::text AS "id!", 'refund' AS "what!", step AS "step!",
                  updated_at AS "since!", last_error
           FROM refund_sagas WHERE order_no = ANY ($1) AND step IN ('revoking', 'refunding', 'restoring')
           UNION ALL
           SELECT order_no, payment_no, 'wallet payment', state, greatest(created_at, due_at), NULL
           FROM wallet_payments WHERE order_no = ANY ($1) AND state IN ('trying', 'confirming', 'cancelling')"#,
        keys,
    );
    let at_provider = refunds_at_provider(app, keys).await?;
    for saga in unfinished.fetch_all(&app.books.order).await? {
        let is_at_provider = saga.step == "refunding" && at_provider.contains(&saga.order_no);
        let allowed = if is_at_provider { app.settings.audit_refund_deadline } else { deadline };
        let why = saga.last_error.map(|error| format!(" Last error: {error}")).unwrap_or_default();
        let detail = format!("The {} is still {}.{why}", saga.what, saga.step);
        let fault = Fault::new(&saga.order_no, Kind::SagaStuck, saga.id, detail);
        faults.push(
            fault.due(saga.since + allowed).repair(Repair::ResumeOrder { order_no: saga.order_no }),
        );
    }

    let abandoned = sqlx::query!(
        r#"SELECT order_no, status = 'pending' AS "is_pending!", expires_at FROM orders
           WHERE (bucket, order_no) IN (SELECT * FROM unnest($1::smallint[], $2::text[]))
             AND (status = 'pending' AND expires_at <= now()
                  OR status = 'refunding' AND NOT EXISTS (
                      SELECT FROM refund_sagas WHERE order_no = orders.order_no AND step NOT IN ('refunded', 'undone')))"#,
        &super::buckets(keys),
        keys,
    );
    for order in abandoned.fetch_all(&app.books.order).await? {
        let fault = |kind, detail| Fault::new(&order.order_no, kind, &order.order_no, detail);
        faults.push(if order.is_pending {
            fault(Kind::OrderOverdue, "It has expired, but is still pending.")
                .due(order.expires_at + deadline)
        } else {
            fault(Kind::SagaStuck, "The order is refunding, but no refund is under way.")
        });
    }
    Ok(faults)
}

/// The orders with a refund that a provider has accepted and not finished. That can take days.
pub async fn refunds_at_provider(app: &App, keys: &[String]) -> sqlx::Result<Vec<OrderNo>> {
    sqlx::query_scalar!(
        r#"SELECT order_no AS "order_no: OrderNo" FROM payments JOIN payment_reversals r USING (payment_no)
           WHERE order_no = ANY ($1) AND r.status = 'pending'"#,
        keys,
    )
    .fetch_all(&app.books.payment)
    .await
}

async fn holds(app: &App, keys: &[String]) -> sqlx::Result<Vec<Fault>> {
    let undecided = sqlx::query!(
        "SELECT order_no, payment_no, wallet_holds.created_at FROM wallet_holds JOIN tcc_branches ON id = 'hold:' || payment_no
         WHERE order_no = ANY ($1) AND state = 'tried'",
        keys,
    );
    let undecided = undecided.fetch_all(&app.books.wallet).await?.into_iter().map(|hold| {
        Fault::new(
            hold.order_no,
            Kind::HoldOverdue,
            hold.payment_no,
            "Money in the wallet is still frozen for it.",
        )
        .due(hold.created_at + app.settings.audit_deadline)
    });
    Ok(undecided.collect())
}
