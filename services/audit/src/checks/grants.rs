//! Each paid order has exactly one grant or top-up; each has a cause; a refunded order's is reversed.

use contracts::{Service, order::ProductKind};

use super::{
    case::Case,
    facts::{Lot, Order},
};
use crate::{
    fault::{Fault, Kind},
    order_status::OrderStatus,
    repair::Repair,
};

pub fn faults(case: &Case) -> Vec<Fault> {
    let order = case.paid_order();
    let (bought, others): (Vec<_>, Vec<_>) = case.lots().partition(|lot| {
        order.is_some_and(|order| lot.is_top_up == (order.kind == ProductKind::TopUp))
    });
    let uncaused = others.into_iter().find(|lot| lot.granted || lot.in_ledger).map(|_| {
        case.fault(
            Kind::GrantWithoutCause,
            &case.order_no,
            "Something was given that no paid order bought.",
        )
    });
    let of_order = order.and_then(|order| match bought.first().copied() {
        Some(lot) if lot.granted => given(case, order, lot),
        trace => Some(missing(case, order, trace)),
    });
    uncaused.into_iter().chain(of_order).collect()
}

fn missing(case: &Case, order: &Order, trace: Option<&Lot>) -> Fault {
    let fault = |detail| case.fault(Kind::GrantMissing, &order.order_no, detail);
    if trace.is_some_and(|lot| lot.in_ledger) {
        return fault(
            "Its grant or top-up is in the ledger, but has no record. To give it again would double it.",
        );
    }
    let fault = fault("The order was paid, but what it bought was never given.");
    let (Some(event), Some(paid_at)) = (order.paid_event(), order.paid_at) else { return fault };
    let service =
        if order.kind == ProductKind::TopUp { Service::Wallet } else { Service::Entitlement };
    // After a refund, only its marker keeps a late grant from taking effect.
    let is_safe = order.status == OrderStatus::Paid || trace.is_some_and(|lot| lot.revoked);
    fault
        .due(case.awaiting(service, &event, paid_at))
        .repair(is_safe.then(|| Repair::redeliver(service, event)))
}

fn given(case: &Case, order: &Order, lot: &Lot) -> Option<Fault> {
    let amount = if lot.is_top_up { order.amount } else { 0 };
    let is_as_bought = (lot.user_id, lot.days, lot.exports, lot.amount)
        == (Some(order.user_id), order.days, order.exports, amount);
    let (kind, detail) = match order.status {
        _ if lot.times_given > 1 => (Kind::GrantDoubled, "The ledger has given it more than once."),
        _ if !is_as_bought => {
            (Kind::GrantDiffers, "What was given, or to whom, is not what the order says.")
        }
        OrderStatus::Refunded if !lot.revoked || lot.times_given > 0 => {
            (Kind::GrantNotReversed, "The order is refunded, but the buyer keeps what it bought.")
        }
        OrderStatus::Paid if lot.revoked => {
            (Kind::GrantWronglyReversed, "The order is paid, but what it bought was taken back.")
        }
        _ if lot.times_given != i64::from(!lot.revoked) => {
            (Kind::GrantDiffers, "Its record and the ledger disagree.")
        }
        _ => return None,
    };
    Some(case.fault(kind, &order.order_no, detail))
}
