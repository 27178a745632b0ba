//! What each service has on record about a batch of orders.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use contracts::{
    Currency, Event, Money, OrderNo, PaymentMethod, PaymentNo, Service, UserId,
    events::{OrderPaid, PaymentRefunded, PaymentRejected, PaymentSucceeded},
    order::{Grants, ProductKind},
    payment::RefundStatus,
};
use uuid::Uuid;

use crate::{App, order_status::OrderStatus};

pub struct Facts {
    pub orders: Vec<Order>,
    pub attempts: Vec<Attempt>,
    pub holds: Vec<Hold>,
    pub lots: Vec<Lot>,
    /// The events that these rows imply, where an inbox has finished with them.
    pub handled: HashSet<(Service, Uuid)>,
}

pub struct Order {
    pub order_no: OrderNo,
    pub user_id: UserId,
    pub kind: ProductKind,
    pub days: i32,
    pub exports: i32,
    pub amount: i64,
    pub currency: Currency,
    pub status: OrderStatus,
    pub payment_no: Option<PaymentNo>,
    pub receipt_no: Option<String>,
    pub paid_at: Option<DateTime<Utc>>,
}

pub struct Attempt {
    pub payment_no: PaymentNo,
    pub order_no: OrderNo,
    pub user_id: UserId,
    pub method: PaymentMethod,
    pub succeeded: bool,
    pub amount: i64,
    pub currency: Currency,
    pub transaction_id: Option<String>,
    pub settlement_agrees: bool,
    pub recorded_at: DateTime<Utc>,
    pub refunded: i64,
    /// The sums of what the provider has reported as gone back.
    pub refunds: i64,
    pub disputes: i64,
    pub refund_status: Option<RefundStatus>,
    pub refund_trouble: Option<String>,
    pub refund_changed_at: DateTime<Utc>,
    pub refund_accepted: bool,
}

pub struct Hold {
    pub payment_no: PaymentNo,
    pub order_no: OrderNo,
    pub user_id: UserId,
    pub amount: i64,
    pub cancelled: bool,
    pub confirmed: bool,
    pub refunded: bool,
}

/// A grant or a top-up, or the ledger's trace of one.
pub struct Lot {
    pub order_no: OrderNo,
    pub is_top_up: bool,
    pub user_id: Option<UserId>,
    pub days: i32,
    pub exports: i32,
    pub amount: i64,
    pub granted: bool,
    pub revoked: bool,
    /// How often the ledger has given it, less how often it has taken it back.
    pub times_given: i64,
    pub in_ledger: bool,
}

pub async fn read(app: &App, keys: &[String]) -> anyhow::Result<Facts> {
    let orders = sqlx::query_as!(
        Order,
        r#"SELECT order_no, user_id, kind AS "kind: _", days, exports, amount, currency AS "currency: _",
                  status AS "status: _", payment_no AS "payment_no: _", receipt_no, paid_at
           FROM orders WHERE (bucket, order_no) IN (SELECT * FROM unnest($1::smallint[], $2::text[]))"#,
        &super::buckets(keys),
        keys,
    );
    let orders = orders.fetch_all(&app.books.order).await?;
    let applied: Vec<_> =
        orders.iter().filter_map(|order| Some(order.payment_no.as_ref()?.to_string())).collect();
    let attempts = attempts(app, keys, &applied).await?;
    // Before the lots: an event that was handled by now has left its lot.
    let handled = handled(app, &orders, &attempts).await?;
    let holds = sqlx::query_as!(
        Hold,
        r#"SELECT payment_no, order_no, user_id, amount, refunded,
                  EXISTS (SELECT FROM tcc_branches WHERE id = 'hold:' || payment_no AND state = 'cancelled') AS "cancelled!",
                  EXISTS (SELECT FROM tcc_branches WHERE id = 'hold:' || payment_no AND state = 'confirmed') AS "confirmed!"
           FROM wallet_holds
           WHERE order_no = ANY ($1) OR payment_no = ANY ($2)"#,
        keys,
        &applied,
    );
    let holds = holds.fetch_all(&app.books.wallet).await?;
    Ok(Facts { orders, attempts, holds, lots: lots(app, keys).await?, handled })
}

async fn attempts(app: &App, keys: &[String], applied: &[String]) -> sqlx::Result<Vec<Attempt>> {
    sqlx::query_as!(
        Attempt,
        r#"SELECT p.payment_no AS "payment_no!", p.order_no AS "order_no!", p.user_id AS "user_id!",
                  p.method AS "method!: _", p.status = 'succeeded' AS "succeeded!",
                  p.amount AS "amount!", p.currency AS "currency!: _", s.transaction_id AS "transaction_id?",
                  (s.amount, s.currency) IS NOT DISTINCT FROM (p.amount, p.currency) AS "settlement_agrees!",
                  coalesce(s.recorded_at, p.created_at) AS "recorded_at!", p.refunded AS "refunded!",
                  back.refunds AS "refunds!", back.disputes AS "disputes!", back.accepted AS "refund_accepted!",
                  r.status AS "refund_status?: _", r.trouble AS "refund_trouble?",
                  coalesce(r.updated_at, p.created_at) AS "refund_changed_at!"
           FROM payments p LEFT JOIN settlements s USING (payment_no) LEFT JOIN payment_refunds r USING (payment_no),
           LATERAL (SELECT coalesce(sum(amount) FILTER (WHERE status = 'succeeded' AND NOT dispute), 0)::bigint AS refunds,
                           coalesce(sum(amount) FILTER (WHERE status = 'succeeded' AND dispute), 0)::bigint AS disputes,
                           count(*) FILTER (WHERE status = 'pending') > 0 AS accepted
                    FROM payment_reversals WHERE payment_no = p.payment_no) back
           WHERE p.order_no = ANY ($1) OR p.payment_no = ANY ($2)"#,
        keys,
        applied,
    )
    .fetch_all(&app.books.payment)
    .await
}

async fn lots(app: &App, keys: &[String]) -> sqlx::Result<Vec<Lot>> {
    let grants = sqlx::query_as!(
        Lot,
        r#"SELECT order_no AS "order_no!", false AS "is_top_up!", g.user_id AS "user_id?: _",
                  coalesce(days, 0) AS "days!", coalesce(exports, 0) AS "exports!", 0::bigint AS "amount!",
                  granted_at IS NOT NULL AS "granted!", revoked IS TRUE AS "revoked!",
                  given AS "times_given!", entries > 0 AS "in_ledger!"
           FROM unnest($1::text[]) order_no LEFT JOIN grants g ON cause = 'order:' || order_no,
           LATERAL (SELECT count(*) AS entries, count(*) FILTER (WHERE kind IN ('grant', 'restore'))
                                                - count(*) FILTER (WHERE kind = 'revoke') AS given
                    FROM entitlement_ledger WHERE cause = 'order:' || order_no) ledger
           WHERE g.cause IS NOT NULL OR entries > 0"#,
        keys,
    );
    let top_ups = sqlx::query_as!(
        Lot,
        r#"SELECT key AS "order_no!", true AS "is_top_up!", t.user_id AS "user_id?: _", 0 AS "days!", 0 AS "exports!",
                  coalesce(amount, 0) AS "amount!", amount IS NOT NULL AS "granted!", revoked IS TRUE AS "revoked!",
                  given AS "times_given!", entries > 0 AS "in_ledger!"
           FROM unnest($1::text[]) key LEFT JOIN top_ups t ON t.order_no = key,
           LATERAL (SELECT count(*) AS entries,
                           count(DISTINCT movement_id) FILTER (WHERE kind <> 'top_up_revoked')
                           - count(DISTINCT movement_id) FILTER (WHERE kind = 'top_up_revoked') AS given
                    FROM wallet_entries WHERE order_no = key AND starts_with(kind, 'top_up')) ledger
           WHERE t.order_no IS NOT NULL OR entries > 0"#,
        keys,
    );
    let mut lots = grants.fetch_all(&app.books.entitlement).await?;
    lots.extend(top_ups.fetch_all(&app.books.wallet).await?);
    Ok(lots)
}

async fn handled(
    app: &App,
    orders: &[Order],
    attempts: &[Attempt],
) -> anyhow::Result<HashSet<(Service, Uuid)>> {
    let of_attempts = attempts
        .iter()
        .flat_map(|it| [it.succeeded_event(), it.rejected_event(), it.refunded_event()]);
    let events = orders.iter().filter_map(Order::paid_event).chain(of_attempts);
    let ids = events.map(|event| Ok(event.to_message()?.id)).collect::<anyhow::Result<Vec<_>>>()?;
    let mut handled = HashSet::new();
    for (service, db) in
        app.mailboxes().into_iter().filter(|(it, _)| !matches!(it, Service::User | Service::Audit))
    {
        let done = sqlx::query_scalar!(
            "SELECT id FROM inbox WHERE id = ANY ($1) AND state = 'done'",
            &ids
        );
        handled.extend(done.fetch_all(db).await?.into_iter().map(|id| (service, id)));
    }
    Ok(handled)
}

impl Order {
    pub fn total(&self) -> Money {
        Money { amount: self.amount, currency: self.currency }
    }

    pub fn was_paid(&self) -> bool {
        !matches!(self.status, OrderStatus::Pending | OrderStatus::Closed)
    }

    pub fn paid_event(&self) -> Option<Event> {
        Some(Event::OrderPaid(OrderPaid {
            order_no: self.order_no.clone(),
            user_id: self.user_id,
            payment_no: self.payment_no.clone()?,
            kind: self.kind,
            grants: Grants { days: self.days, exports: self.exports },
            total: self.total(),
            receipt_no: self.receipt_no.clone()?,
            paid_at: self.paid_at?,
        }))
    }
}

impl Attempt {
    pub fn money(&self, amount: i64) -> Money {
        Money { amount, currency: self.currency }
    }

    pub fn succeeded_event(&self) -> Event {
        Event::PaymentSucceeded(PaymentSucceeded {
            payment_no: self.payment_no.clone(),
            order_no: self.order_no.clone(),
            user_id: self.user_id,
            method: self.method,
            amount: self.money(self.amount),
            transaction_id: self.transaction_id.clone().unwrap_or_default(),
        })
    }

    pub fn rejected_event(&self) -> Event {
        let (payment_no, order_no) = (self.payment_no.clone(), self.order_no.clone());
        Event::PaymentRejected(PaymentRejected { payment_no, order_no })
    }

    /// That of the whole amount.
    pub fn refunded_event(&self) -> Event {
        let (payment_no, order_no) = (self.payment_no.clone(), self.order_no.clone());
        Event::PaymentRefunded(PaymentRefunded {
            payment_no,
            order_no,
            amount: self.money(self.amount),
            by_provider: true,
        })
    }
}
