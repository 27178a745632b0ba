//! What the books must hold, given what customers were told.

use std::collections::HashSet;

use super::{
    Damage, Kind,
    books::{Books, Entitlement, Movements, Order},
};
use crate::workload::{Goods, Told, ToldOrder};

const FREE_EXPORTS: i64 = 5;

/// Collects the rules that are broken.
#[derive(Default)]
struct Verdict {
    damage: Vec<Damage>,
    order_no: Option<String>,
}

macro_rules! require {
    ($verdict:expr, $holds:expr, $kind:ident, $($detail:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            $verdict.damage.push(Damage { order_no: $verdict.order_no.clone(), ..Kind::$kind.with(format!($($detail)+)) });
        }
    };
}

pub fn apply(told: &[Told], books: &Books) -> Vec<Damage> {
    let mut verdict = Verdict::default();
    for told in told {
        let Some(user_id) = told.user_id else { continue };
        for order in &told.orders {
            verdict.order_no = Some(order.order_no.clone());
            match books.orders.get(&order.order_no).filter(|stored| stored.user_id == user_id) {
                Some(stored) => {
                    verdict.status(order, stored, told.trouble.is_some());
                    verdict.money(order, stored, books);
                    verdict.goods(order, stored, books);
                }
                None => {
                    require!(verdict, false, Lost, "user {user_id} has no such order");
                }
            }
        }
        verdict.order_no = None;
        // After trouble, what the last request did is unknown.
        if told.trouble.is_none() {
            verdict.account(&user_id.to_string(), told, books);
        }
    }
    verdict.identities(told, books);
    verdict.damage.extend(books.unfinished.iter().map(|work| Kind::Unsettled.with(work.clone())));
    verdict.damage
}

impl Verdict {
    fn status(&mut self, told: &ToldOrder, stored: &Order, had_trouble: bool) {
        let status = stored.status.as_str();
        let due = match told.status.as_str() {
            "closed" => "closed",
            _ if told.is_refund_accepted
                && stored.refund_failure.as_deref() != Some("purchase_used") =>
            {
                "refunded"
            }
            _ => "paid",
        };
        require!(self, status == due || had_trouble, Lost, "it should be {due}, and is {status}");
        require!(self, stored.amount == told.goods.fen, WrongSum, "its total is {}", stored.amount);
    }

    /// The shop keeps the price of a paid order, once, and nothing of any other.
    fn money(&mut self, told: &ToldOrder, stored: &Order, books: &Books) {
        let (taken, none) =
            (books.taken.get(&told.order_no).map_or(&[][..], Vec::as_slice), Movements::default());
        let wallet = books.movements.get(&told.order_no).unwrap_or(&none);
        let kept = wallet.spent + taken.iter().map(|it| it.amount - it.refunded).sum::<i64>();
        let due = if stored.status == "paid" { told.goods.fen } else { 0 };
        require!(
            self,
            kept == due,
            WrongSum,
            "it is {}, and {kept} fen are kept for it",
            stored.status
        );
        require!(
            self,
            wallet.purchases <= 1,
            ChargedTwice,
            "the wallet paid for it {} times",
            wallet.purchases
        );
        for payment in taken {
            let (number, recorded) =
                (&payment.payment_no, books.settlements.get(&payment.transaction_id));
            let is_recorded = recorded.is_some_and(|it| it.value == payment.amount);
            require!(
                self,
                is_recorded,
                Lost,
                "payment {number} is not recorded as the provider booked it"
            );
            let is_returned = stored.payment_no.as_ref() == Some(number) && payment.refunded > 0;
            let is_unasked = !told.is_refund_accepted;
            require!(
                self,
                !(is_returned && is_unasked),
                RefundedUnasked,
                "payment {number} bought it, and was sent back"
            );
        }
    }

    fn goods(&mut self, told: &ToldOrder, stored: &Order, books: &Books) {
        let wallet = books.movements.get(&told.order_no);
        let deliveries = books.grants.get(&told.order_no).map_or(0, |it| it.value)
            + wallet.map_or(0, |it| it.top_ups);
        let is_paid = stored.status == "paid";
        require!(
            self,
            deliveries <= 1,
            DeliveredTwice,
            "{} was delivered {deliveries} times",
            told.goods.sku
        );
        require!(
            self,
            deliveries > 0 || !is_paid,
            NotDelivered,
            "{} was never delivered",
            told.goods.sku
        );
        let (credited, due) =
            (wallet.map_or(0, |it| it.credited), i64::from(is_paid) * told.goods.credit_fen);
        require!(
            self,
            credited == due,
            WrongSum,
            "it is {}, and has put {credited} fen in the wallet",
            stored.status
        );
    }

    /// Worked out from the orders alone, and from no ledger.
    fn account(&mut self, user: &str, told: &Told, books: &Books) {
        let stored = told
            .orders
            .iter()
            .filter_map(|order| Some((order.goods, books.orders.get(&order.order_no)?)));
        let paid: Vec<_> = stored.filter(|(_, order)| order.status == "paid").collect();
        let sum = |part: fn(&Goods) -> i64| paid.iter().map(|(goods, _)| part(goods)).sum::<i64>();
        let from_wallet = paid
            .iter()
            .filter(|(_, order)| order.payment_no.as_ref().is_some_and(|it| it.starts_with('W')));
        let balance =
            sum(|it| it.credit_fen) - from_wallet.map(|(goods, _)| goods.fen).sum::<i64>();

        require!(
            self,
            books.users.get(user).is_some_and(|it| it.value == 1),
            Lost,
            "user {user} has no account"
        );
        let wallet = books.wallets.get(user).map(|wallet| (wallet.balance, wallet.frozen));
        require!(
            self,
            wallet == Some((balance, 0)),
            WrongSum,
            "user {user} should have {balance} fen, none frozen: {wallet:?}"
        );
        let untouched = Entitlement { exports_left: FREE_EXPORTS, days_left: 0 };
        let Entitlement { exports_left, days_left } =
            *books.entitlements.get(user).unwrap_or(&untouched);
        let (exports, days) =
            (FREE_EXPORTS + sum(|it| it.exports) - told.exports, sum(|it| it.days));
        require!(
            self,
            exports_left == exports,
            WrongSum,
            "user {user} should have {exports} exports, and has {exports_left}"
        );
        require!(
            self,
            days_left == days,
            WrongSum,
            "user {user} should have {days} days, and has {days_left}"
        );
        let resumes = books.resumes.get(user).map_or(0, |it| it.value);
        require!(self, resumes <= 1, Unasked, "user {user} made one resume, and has {resumes}");
    }

    fn identities(&mut self, told: &[Told], books: &Books) {
        let orders = || told.iter().flat_map(|told| &told.orders);
        let users = self
            .distinct("user id", told.iter().filter_map(|told| Some(told.user_id?.to_string())));
        let order_nos = self.distinct("order number", orders().map(|order| order.order_no.clone()));
        self.distinct("payment number", orders().flat_map(|order| order.payment_nos.clone()));
        self.distinct(
            "receipt number",
            books.orders.values().filter_map(|order| order.receipt_no.clone()),
        );
        let transactions = self.distinct(
            "Transaction ID",
            books.taken.values().flatten().map(|it| it.transaction_id.clone()),
        );
        for id in books.settlements.keys() {
            require!(
                self,
                transactions.contains(id),
                WrongSum,
                "transaction {id} is recorded, and the provider has none"
            );
        }
        for user in books.users.keys() {
            require!(self, users.contains(user), Unasked, "user {user} is nobody's");
        }
        for user in books.wallets.keys() {
            require!(self, books.users.contains_key(user), Unsettled, "wallet {user} has no user");
        }
        for order_no in
            books.orders.keys().chain(books.taken.keys()).filter(|it| !order_nos.contains(*it))
        {
            self.order_no = Some(order_no.clone());
            require!(self, false, Unasked, "no customer was told of it");
        }
    }

    fn distinct(&mut self, what: &str, ids: impl Iterator<Item = String>) -> HashSet<String> {
        let mut seen = HashSet::new();
        for id in ids {
            require!(self, seen.insert(id.clone()), RepeatedId, "{what} {id}");
        }
        seen
    }
}
