use super::{
    Kind::{self, *},
    books::{Books, Entitlement, Movements, Number, Order, Taken, Wallet},
    rules,
};
use crate::workload::{Goods, Told, ToldOrder};

/// One customer who bought ten exports at a provider, and used one.
fn sound() -> (Told, Books) {
    let told = Told {
        user_id: Some(7),
        orders: vec![ToldOrder::new("O".into(), Goods::EXPORTS)],
        exports: 1,
        ..Told::default()
    };
    let order = Order {
        user_id: 7,
        amount: 990,
        status: "paid".into(),
        payment_no: Some("P".into()),
        ..Order::default()
    };
    let taken =
        Taken { payment_no: "P".into(), transaction_id: "T".into(), amount: 990, refunded: 0 };
    let books = Books {
        orders: [("O".into(), order)].into(),
        taken: [("O".into(), vec![taken])].into(),
        grants: [("O".into(), Number { value: 1 })].into(),
        settlements: [("T".into(), Number { value: 990 })].into(),
        users: [("7".into(), Number { value: 1 })].into(),
        wallets: [("7".into(), Wallet::default())].into(),
        entitlements: [("7".into(), Entitlement { exports_left: 14, days_left: 0 })].into(),
        ..Books::default()
    };
    (told, books)
}

#[track_caller]
fn finds(kind: Kind, spoil: impl FnOnce(&mut Told, &mut Books)) {
    let (mut told, mut books) = sound();
    spoil(&mut told, &mut books);
    let damage = rules::apply(&[told], &books);
    assert!(damage.iter().any(|damage| damage.kind == kind), "{damage:?}");
}

#[test]
fn sound_books_pass() {
    let (told, books) = sound();
    assert!(rules::apply(&[told], &books).is_empty());
}

#[test]
fn what_is_lost_is_found() {
    finds(Lost, |_, books| books.orders.clear());
    finds(Lost, |_, books| books.settlements.clear());
    finds(Lost, |_, books| books.users.clear());
    finds(Lost, |told, _| told.orders[0].status = "closed".into());
    finds(Lost, |told, _| told.orders[0].is_refund_accepted = true);
    finds(NotDelivered, |_, books| books.grants.clear());
    finds(RefundedUnasked, |_, books| books.taken.get_mut("O").unwrap()[0].refunded = 990);
}

#[test]
fn what_is_doubled_is_found() {
    finds(DeliveredTwice, |_, books| books.grants = [("O".into(), Number { value: 2 })].into());
    finds(ChargedTwice, |_, books| {
        books.movements = [("O".into(), Movements { purchases: 2, ..Movements::default() })].into()
    });
    finds(Unasked, |_, books| books.orders.extend([("O2".into(), Order::default())]));
    finds(Unasked, |_, books| books.users.extend([("8".into(), Number { value: 1 })]));
    finds(Unasked, |_, books| books.resumes = [("7".into(), Number { value: 2 })].into());
    finds(RepeatedId, |told, _| told.orders.push(told.orders[0].clone()));
    finds(RepeatedId, |told, _| told.orders[0].payment_nos = vec!["P".into(); 2]);
}

#[test]
fn a_wrong_sum_or_unfinished_work_is_found() {
    finds(WrongSum, |_, books| {
        books.taken.get_mut("O").unwrap().push(Taken { amount: 990, ..Taken::default() })
    });
    finds(WrongSum, |_, books| books.settlements.extend([("T2".into(), Number { value: 1 })]));
    finds(WrongSum, |_, books| books.wallets.get_mut("7").unwrap().frozen = 1);
    finds(WrongSum, |_, books| books.entitlements.get_mut("7").unwrap().days_left = 31);
    finds(WrongSum, |told, _| told.exports = 0);
    finds(Unsettled, |_, books| books.wallets.extend([("8".into(), Wallet::default())]));
    finds(Unsettled, |_, books| books.unfinished.push("an event".into()));
}
