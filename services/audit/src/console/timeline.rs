//! One order's history, gathered from every service.

use chrono::{DateTime, Utc};
use contracts::{Currency, Money, PaymentMethod, PaymentNo, Service, UserId, order::Grants};
use serde::Serialize;
use utoipa::ToSchema;

use super::{actions::ActionKind, orders::ConsoleOrder};
use crate::{App, fault};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum TimelineKind {
    #[default]
    OrderPlaced,
    OrderPaid,
    OrderCancelled,
    OrderExpired,
    RefundStarted,
    OrderRefunded,
    RefundUndone,
    PaymentOpened,
    PaymentClosing,
    PaymentClosed,
    PaymentSucceeded,
    PaymentRefundPending,
    PaymentRefundSucceeded,
    PaymentRefundFailed,
    MoneyReturned,
    PaymentDisputed,
    WalletTopUp,
    WalletTopUpRevoked,
    WalletTopUpRestored,
    WalletHold,
    WalletHoldReleased,
    WalletPurchase,
    WalletRefund,
    GrantGiven,
    GrantRevoked,
    GrantRestored,
    ExportUsed,
    ReceiptSms,
    EventFailed,
    FindingOpened,
    FindingClosed,
    OperatorAction,
}

/// The fields that do not apply to its kind are null.
#[derive(Default, Serialize, ToSchema)]
pub struct TimelineEntry {
    at: DateTime<Utc>,
    service: &'static str,
    kind: TimelineKind,
    amount: Option<Money>,
    grants: Option<Grants>,
    method: Option<PaymentMethod>,
    payment_no: Option<PaymentNo>,
    /// A receipt number, Transaction ID, refund number or the kind of an event.
    reference: Option<String>,
    note: Option<String>,
    finding: Option<fault::Kind>,
    action: Option<ActionKind>,
    operator_id: Option<UserId>,
}

type Entries = sqlx::Result<Vec<TimelineEntry>>;

fn entry(at: DateTime<Utc>, service: Service, kind: TimelineKind) -> TimelineEntry {
    TimelineEntry { at, service: service.name(), kind, ..TimelineEntry::default() }
}

pub async fn of(app: &App, order: &ConsoleOrder) -> Entries {
    let number = order.order_no.as_str();
    let (steps, payments, wallet, grant, messages, audit) = tokio::try_join!(
        steps(app, order),
        payments(app, number),
        wallet(app, number),
        grant(app, number),
        messages(app, number),
        audit(app, number),
    )?;
    let mut entries: Vec<_> =
        [steps, payments, wallet, grant, messages, audit].into_iter().flatten().collect();
    entries.sort_by_key(|entry| entry.at);
    Ok(entries)
}

async fn steps(app: &App, order: &ConsoleOrder) -> Entries {
    // An order has one refund at a time, so the nth that starts is its nth saga.
    let steps = sqlx::query!(
        r#"WITH sagas AS (SELECT started_by, failure, row_number() OVER (ORDER BY created_at) AS nth
                          FROM refund_sagas WHERE order_no = $1),
                steps AS (SELECT at, step, count(*) FILTER (WHERE step = 'start_refund') OVER (ORDER BY seq) AS nth
                          FROM order_steps WHERE order_no = $1)
           SELECT at AS "at!", kind AS "kind!: TimelineKind",
                  CASE step WHEN 'start_refund' THEN started_by WHEN 'undo_refund' THEN failure END AS note
           FROM steps LEFT JOIN sagas USING (nth)
           JOIN (VALUES ('pay', 'order_paid'), ('cancel', 'order_cancelled'), ('expire', 'order_expired'),
                        ('start_refund', 'refund_started'), ('finish_refund', 'order_refunded'),
                        ('undo_refund', 'refund_undone')) kinds (step, kind) USING (step)"#,
        order.order_no.as_str(),
    );
    let placed = TimelineEntry {
        amount: Some(order.total),
        ..entry(order.created_at, Service::Order, TimelineKind::OrderPlaced)
    };
    let steps = steps.fetch_all(&app.books.order).await?.into_iter().map(|it| {
        let step = TimelineEntry { note: it.note, ..entry(it.at, Service::Order, it.kind) };
        if it.kind != TimelineKind::OrderPaid {
            return step;
        }
        TimelineEntry {
            method: order.payment_method,
            payment_no: order.payment_no.clone(),
            reference: order.receipt_no.clone(),
            ..step
        }
    });
    Ok(std::iter::once(placed).chain(steps).collect())
}

async fn payments(app: &App, order_no: &str) -> Entries {
    sqlx::query!(
        r#"SELECT at AS "at!", kind AS "kind!: TimelineKind", p.payment_no AS "payment_no: PaymentNo",
                  method AS "method: PaymentMethod", step.amount, currency AS "currency: Currency", reference, note
           FROM payments p, LATERAL (
               SELECT at, CASE WHEN refund_no IS NOT NULL THEN 'payment_refund_' || s.status
                               WHEN s.status = 'pending' THEN 'payment_opened' ELSE 'payment_' || s.status END AS kind,
                      CASE WHEN refund_no IS NULL THEN p.amount END AS amount, cause AS note,
                      coalesce(refund_no, (SELECT transaction_id FROM settlements
                                           WHERE payment_no = p.payment_no AND s.status = 'succeeded')) AS reference
               FROM payment_steps s WHERE payment_no = p.payment_no
               UNION ALL
               SELECT recorded_at, CASE WHEN dispute THEN 'payment_disputed' ELSE 'money_returned' END, amount, status, id
               FROM payment_reversals WHERE payment_no = p.payment_no) step
           WHERE order_no = $1"#,
        order_no,
    )
    .map(|it| TimelineEntry {
        amount: it.amount.map(|amount| Money { amount, currency: it.currency }),
        method: Some(it.method),
        payment_no: Some(it.payment_no),
        reference: it.reference,
        note: it.note,
        ..entry(it.at, Service::Payment, it.kind)
    })
    .fetch_all(&app.books.payment)
    .await
}

async fn wallet(app: &App, order_no: &str) -> Entries {
    sqlx::query!(
        r#"SELECT min(e.created_at) AS "at!", 'wallet_' || kind AS "kind!: TimelineKind", currency AS "currency: Currency",
                  sum(greatest(amount, 0))::bigint AS "amount!"
           FROM wallet_entries e JOIN wallets USING (user_id) WHERE order_no = $1 GROUP BY movement_id, kind, currency"#,
        order_no,
    )
    .map(|it| TimelineEntry {
        amount: Some(Money { amount: it.amount, currency: it.currency }),
        ..entry(it.at, Service::Wallet, it.kind)
    })
    .fetch_all(&app.books.wallet)
    .await
}

async fn grant(app: &App, order_no: &str) -> Entries {
    sqlx::query!(
        r#"SELECT at, shown AS "kind!: TimelineKind", abs(exports) AS "exports!",
                  round(abs(member_seconds) / 86400.0)::integer AS "days!"
           FROM entitlement_ledger
           JOIN (VALUES ('grant', 'grant_given'), ('revoke', 'grant_revoked'), ('restore', 'grant_restored'),
                        ('use', 'export_used')) kinds (kind, shown) USING (kind)
           WHERE cause = 'order:' || $1"#,
        order_no,
    )
    .map(|it| TimelineEntry {
        grants: (it.kind != TimelineKind::ExportUsed).then_some(Grants { days: it.days, exports: it.exports }),
        ..entry(it.at, Service::Entitlement, it.kind)
    })
    .fetch_all(&app.books.entitlement)
    .await
}

async fn messages(app: &App, order_no: &str) -> Entries {
    let mut entries = sqlx::query!(
        "SELECT created_at, state FROM sms_queue WHERE cause = 'order:' || $1",
        order_no
    )
    .map(|it| TimelineEntry {
        note: Some(it.state),
        ..entry(it.created_at, Service::User, TimelineKind::ReceiptSms)
    })
    .fetch_all(&app.books.user)
    .await?;
    for (service, db) in app.mailboxes() {
        let failed = sqlx::query!(
            "SELECT created_at, kind, last_error FROM inbox WHERE key = $1 AND state <> 'done' AND last_error IS NOT NULL",
            order_no,
        );
        entries.extend(failed.fetch_all(db).await?.into_iter().map(|it| TimelineEntry {
            reference: Some(it.kind),
            note: it.last_error,
            ..entry(it.created_at, service, TimelineKind::EventFailed)
        }));
    }
    Ok(entries)
}

async fn audit(app: &App, order_no: &str) -> Entries {
    let findings = sqlx::query!(
        r#"SELECT at AS "at!", step AS "step!: TimelineKind", kind AS "kind: fault::Kind", detail
           FROM findings, LATERAL (VALUES (opened_at, 'finding_opened'), (closed_at, 'finding_closed')) steps (at, step)
           WHERE order_no = $1 AND at IS NOT NULL"#,
        order_no,
    )
    .map(|it| TimelineEntry { finding: Some(it.kind), note: Some(it.detail), ..entry(it.at, Service::Audit, it.step) });
    let actions = sqlx::query!(
        r#"SELECT at, action AS "action: ActionKind", operator_id, reason FROM operator_actions
           WHERE order_no = $1 AND outcome <> 'refused'"#,
        order_no,
    )
    .map(|it| TimelineEntry {
        action: Some(it.action),
        operator_id: Some(UserId(it.operator_id)),
        note: Some(it.reason),
        ..entry(it.at, Service::Audit, TimelineKind::OperatorAction)
    });
    let mut entries = findings.fetch_all(&app.db).await?;
    entries.extend(actions.fetch_all(&app.db).await?);
    Ok(entries)
}
