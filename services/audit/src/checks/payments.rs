//! A payment is applied to at most one order. One that is not applied is refunded. Refunds never exceed it.

use contracts::{Money, Service, payment::RefundStatus, wallet::WALLET_CURRENCY};

use super::{
    case::Case,
    facts::{Attempt, Order},
};
use crate::{
    fault::{Fault, Kind},
    order_status::OrderStatus,
    repair::Repair,
};

pub fn faults(case: &Case) -> Vec<Fault> {
    let mut faults: Vec<_> =
        case.paid_order().and_then(|order| backing(case, order)).into_iter().collect();
    for attempt in case.attempts() {
        faults.extend(
            [settlement(case, attempt), refunds(case, attempt), unapplied(case, attempt)]
                .into_iter()
                .flatten(),
        );
    }
    let kept = case
        .holds()
        .filter(|hold| hold.confirmed && !hold.refunded && !case.is_paid_by(&hold.payment_no));
    faults.extend(kept.map(|hold| {
        case.fault(
            Kind::PaymentUnapplied,
            &hold.payment_no,
            "The wallet was charged for an order that it did not pay.",
        )
    }));
    faults
}

fn settlement(case: &Case, attempt: &Attempt) -> Option<Fault> {
    let (kind, detail) = match (attempt.succeeded, &attempt.transaction_id) {
        (true, None) => {
            (Kind::SettlementMissing, "The payment has succeeded, but has no settlement.")
        }
        (false, Some(_)) => {
            (Kind::SettlementDiffers, "The payment has a settlement, but has not succeeded.")
        }
        (true, Some(_)) if !attempt.settlement_agrees => {
            (Kind::SettlementDiffers, "The settlement's amount or currency is not the payment's.")
        }
        _ => return None,
    };
    Some(case.fault(kind, &attempt.payment_no, detail))
}

fn refunds(case: &Case, attempt: &Attempt) -> Option<Fault> {
    let (paid, refunds) = (attempt.money(attempt.amount), attempt.refunds.max(attempt.refunded));
    if refunds > attempt.amount {
        let detail = format!("{} was refunded of {paid}.", attempt.money(refunds));
        return Some(case.fault(Kind::RefundExceedsPayment, &attempt.payment_no, detail));
    }
    // A bank can dispute what was already refunded, which the total leaves out.
    let reported = attempt.money((attempt.refunds + attempt.disputes).min(attempt.amount));
    (reported.amount != attempt.refunded).then(|| {
        let detail = format!(
            "{} counts as refunded, but the provider reported {reported}.",
            attempt.money(attempt.refunded)
        );
        case.fault(Kind::RefundDiffers, &attempt.payment_no, detail)
    })
}

fn unapplied(case: &Case, attempt: &Attempt) -> Option<Fault> {
    if !attempt.succeeded
        || attempt.refunded >= attempt.amount
        || case.is_paid_by(&attempt.payment_no)
    {
        return None;
    }
    let kept = attempt.money(attempt.amount - attempt.refunded);
    let trouble = attempt
        .refund_trouble
        .as_ref()
        .map(|why| format!(" The provider says: {why}"))
        .unwrap_or_default();
    let detail = format!("{kept} was taken, and neither paid the order nor went back.{trouble}");
    let fault = case.fault(Kind::PaymentUnapplied, &attempt.payment_no, detail);
    let refund = Repair::RefundPayment { payment_no: attempt.payment_no.clone() };
    Some(match (attempt.refund_status, case.order.map(|order| order.status)) {
        (Some(RefundStatus::Pending), _) => {
            let settings = case.settings;
            let allowed = if attempt.refund_accepted {
                settings.audit_refund_deadline
            } else {
                settings.audit_deadline
            };
            fault.due(attempt.refund_changed_at + allowed).repair(refund)
        }
        (Some(RefundStatus::Failed), _) => fault.repair(refund),
        (Some(RefundStatus::Succeeded), _) => fault,
        (None, None) if !case.order_no.is_lost() => fault,
        (None, Some(OrderStatus::Pending)) => {
            let event = attempt.succeeded_event();
            let due = case.awaiting(Service::Order, &event, attempt.recorded_at);
            fault.due(due).repair(Repair::redeliver(Service::Order, event))
        }
        (None, _) => fault
            .due(case.awaiting(Service::Payment, &attempt.rejected_event(), attempt.recorded_at))
            .repair(refund),
    })
}

/// A paid order has a payment of its own, and is refunded exactly when that is.
fn backing(case: &Case, order: &Order) -> Option<Fault> {
    let fault = |kind, detail: String| Some(case.fault(kind, &order.order_no, detail));
    let is_applied = |payment_no| order.payment_no.as_ref() == Some(payment_no);
    let attempt = case.facts.attempts.iter().find(|it| is_applied(&it.payment_no) && it.succeeded);
    let hold = case.facts.holds.iter().find(|it| is_applied(&it.payment_no) && !it.cancelled);
    let (made_for, payer, paid, is_refunded) = match (attempt, hold) {
        (Some(it), _) => (&it.order_no, it.user_id, it.money(it.amount), it.refunded >= it.amount),
        (_, Some(it)) => (
            &it.order_no,
            it.user_id,
            Money { amount: it.amount, currency: WALLET_CURRENCY },
            it.refunded,
        ),
        _ => {
            return fault(
                Kind::OrderWithoutPayment,
                "The order was paid, but no money was taken for it.".into(),
            );
        }
    };
    if made_for != &order.order_no {
        return fault(
            Kind::PaymentAppliedTwice,
            format!("Its payment was made for order {made_for}."),
        );
    }
    if (payer, paid) != (order.user_id, order.total()) {
        return fault(
            Kind::OrderWithoutPayment,
            format!("It costs {}, but user {payer} paid {paid}.", order.total()),
        );
    }
    match (order.status, is_refunded) {
        (OrderStatus::Refunded, false) => fault(
            Kind::RefundDiffers,
            "The order is refunded, but the money is not with the buyer.".into(),
        ),
        (OrderStatus::Paid, true) => {
            let fault = fault(
                Kind::RefundNotFollowed,
                "The money has gone back, but the order is still paid.".into(),
            )?;
            let Some(attempt) = attempt else { return Some(fault) };
            let event = attempt.refunded_event();
            let due = case.awaiting(Service::Order, &event, attempt.refund_changed_at);
            Some(fault.due(due).repair(Repair::redeliver(Service::Order, event)))
        }
        _ => None,
    }
}
