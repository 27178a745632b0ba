//! One order's share of the facts. The order itself may be what is missing.

use chrono::{DateTime, Utc};
use contracts::{Event, OrderNo, PaymentNo, Service, UserId};

use super::facts::{Attempt, Facts, Hold, Lot, Order};
use crate::{
    Settings,
    fault::{Fault, Kind},
};

pub struct Case<'a> {
    pub order_no: OrderNo,
    pub order: Option<&'a Order>,
    pub facts: &'a Facts,
    pub settings: &'a Settings,
}

impl<'a> Case<'a> {
    pub fn of(key: &str, facts: &'a Facts, settings: &'a Settings) -> Self {
        let order = facts.orders.iter().find(|order| order.order_no.as_str() == key);
        Self { order_no: key.to_owned().into(), order, facts, settings }
    }

    pub fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.facts.attempts.iter().filter(|attempt| attempt.order_no == self.order_no)
    }

    pub fn holds(&self) -> impl Iterator<Item = &Hold> {
        self.facts.holds.iter().filter(|hold| hold.order_no == self.order_no)
    }

    pub fn lots(&self) -> impl Iterator<Item = &Lot> {
        self.facts.lots.iter().filter(|lot| lot.order_no == self.order_no)
    }

    pub fn paid_order(&self) -> Option<&Order> {
        self.order.filter(|order| order.was_paid())
    }

    pub fn is_paid_by(&self, payment_no: &PaymentNo) -> bool {
        self.paid_order().is_some_and(|order| order.payment_no.as_ref() == Some(payment_no))
    }

    pub fn user_id(&self) -> Option<UserId> {
        (self.order.map(|order| order.user_id))
            .or_else(|| self.attempts().map(|attempt| attempt.user_id).next())
            .or_else(|| self.holds().map(|hold| hold.user_id).next())
            .or_else(|| self.lots().find_map(|lot| lot.user_id))
    }

    /// When an event that was caused `at` that time is overdue. Nothing once it has been handled: what
    /// it should have done will then never happen, however young it is.
    pub fn awaiting(
        &self,
        service: Service,
        event: &Event,
        at: DateTime<Utc>,
    ) -> Option<DateTime<Utc>> {
        let is_handled =
            event.to_message().is_ok_and(|sent| self.facts.handled.contains(&(service, sent.id)));
        (!is_handled).then(|| at + self.settings.audit_deadline)
    }

    pub fn fault(&self, kind: Kind, subject: impl ToString, detail: impl ToString) -> Fault {
        Fault::new(&self.order_no, kind, subject, detail)
    }
}
