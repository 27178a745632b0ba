//! Ledger cases as scripts. Each step is one transaction, and `!` marks one that must be refused.

use contracts::{
    Event, Money, Subscriber, UserId,
    events::OrderPaid,
    order::{Grants, ProductKind, Reversal},
    wallet::*,
};
use sqlx::{PgConnection, PgPool};
use uuid::Uuid;
use web::Problem;

use crate::{holds, lifecycle, top_ups};

/// A top-up brings 50, and a hold takes 30.
async fn step(
    tx: &mut PgConnection,
    user_id: UserId,
    verb: &str,
    object: &str,
) -> Result<(), Problem> {
    let name = format!("{user_id}-{object}");
    let (order_no, payment_no) = (name.clone().into(), name.clone().into());
    let money = |amount| Money { amount, currency: WALLET_CURRENCY };
    let refund_id = Uuid::new_v5(&Uuid::nil(), name.as_bytes());
    let reversal = Reversal { refund_id, order_no: name.into(), user_id, forced: verb == "force" };
    match verb {
        "top-up" => {
            let (kind, grants, total) =
                (ProductKind::TopUp, Grants { days: 0, exports: 0 }, money(50));
            let (receipt_no, paid_at) = (String::new(), chrono::Utc::now());
            let paid = OrderPaid {
                order_no,
                user_id,
                payment_no,
                kind,
                grants,
                total,
                receipt_no,
                paid_at,
            };
            Ok(top_ups::CreditTopUps.on_event(tx, Event::OrderPaid(paid)).await?)
        }
        "revoke" | "force" => top_ups::revoke(tx, RevokeTopUp(reversal)).await,
        "restore" => top_ups::restore(tx, RestoreTopUp(reversal)).await,
        "try" => {
            holds::hold(tx, HoldFunds { payment_no, order_no, user_id, amount: money(30) }).await
        }
        "confirm" => holds::confirm(tx, ConfirmHold { payment_no }).await,
        "cancel" => holds::cancel(tx, CancelHold { payment_no }).await,
        "refund" => holds::refund(tx, RefundHold { payment_no }).await,
        _ => panic!("no step {verb}"),
    }
}

async fn run(db: &PgPool, user: UserId, text: &str) -> bool {
    let (verb, object) = text.trim_end_matches('!').split_once(' ').unwrap();
    let mut tx = db.begin().await.unwrap();
    match step(&mut tx, user, verb, object).await {
        Ok(()) => tx.commit().await.is_ok(),
        Err(problem) if problem.status().is_client_error() => false,
        Err(problem) => panic!("{text}: {problem}"),
    }
}

async fn new_wallet(db: &PgPool, user_id: UserId) {
    lifecycle::create(&mut db.acquire().await.unwrap(), CreateWallet { user_id }).await.unwrap();
}

/// Balance, frozen and losses, after checking that the ledger agrees with the wallet.
async fn totals(db: &PgPool, user: UserId) -> [i64; 3] {
    let sum = async |accounts: &str| -> i64 {
        let sql = "SELECT coalesce(sum(amount), 0)::bigint FROM wallet_entries WHERE user_id = $1 AND account LIKE $2";
        sqlx::query_scalar(sql).bind(user).bind(accounts).fetch_one(db).await.unwrap()
    };
    let stored =
        sqlx::query_as("SELECT balance, frozen FROM wallets WHERE user_id = $1").bind(user);
    let (balance, frozen) = stored.fetch_one(db).await.unwrap();
    assert_eq!([sum("%").await, sum("balance").await, sum("frozen").await], [0, balance, frozen]);
    [balance, frozen, -sum("losses").await]
}

async fn check(cases: &[(&str, [i64; 3])]) {
    let db = testkit::database().await;
    for migrator in crate::migrators() {
        migrator.run(&db).await.unwrap();
    }
    for (user, (script, expected)) in (1..).map(UserId).zip(cases) {
        new_wallet(&db, user).await;
        for text in script.split(", ") {
            assert_eq!(run(&db, user, text).await, !text.ends_with('!'), "`{text}` in `{script}`");
        }
        assert_eq!(totals(&db, user).await, *expected, "{script}");
    }
}

#[tokio::test]
async fn a_hold_survives_repeats_and_calls_out_of_order() {
    check(&[
        ("top-up a, try p, try p", [20, 30, 0]),
        ("top-up a, try p, confirm p, confirm p, try p, cancel p!", [20, 0, 0]),
        ("top-up a, try p, cancel p, cancel p", [50, 0, 0]),
        ("top-up a, cancel p, try p!", [50, 0, 0]),
        ("top-up a, try p, cancel p, try p!", [50, 0, 0]),
        ("top-up a, try p, cancel p, confirm p!, refund p!", [50, 0, 0]),
        ("top-up a, try p, try q!, confirm q!", [20, 30, 0]),
        ("top-up a, try p, confirm p, refund p, refund p", [50, 0, 0]),
        ("top-up a, try p, refund p, confirm p", [50, 0, 0]),
    ])
    .await;
}

#[tokio::test]
async fn a_top_up_is_credited_and_reversed_once_in_any_order() {
    check(&[
        ("top-up a, top-up a", [50, 0, 0]),
        ("top-up a, revoke a, revoke a, top-up a", [0, 0, 0]),
        ("top-up a, revoke a, restore a, restore a, revoke a!", [50, 0, 0]),
        ("revoke a, top-up a", [0, 0, 0]),
        ("revoke a, top-up a, restore a", [50, 0, 0]),
        ("revoke a, restore a, top-up a", [50, 0, 0]),
        ("top-up a, top-up b, try p, revoke a!, revoke b", [20, 30, 0]),
        ("top-up a, top-up b, try p, confirm p, force a", [50, 0, 30]),
        ("top-up a, try p, confirm p, force a, restore a", [20, 0, 0]),
    ])
    .await;
}

#[tokio::test]
async fn holds_at_once_never_overdraw() {
    let (db, user) = (testkit::database().await, UserId(1));
    for migrator in crate::migrators() {
        migrator.run(&db).await.unwrap();
    }
    new_wallet(&db, user).await;
    assert!(run(&db, user, "top-up a").await && run(&db, user, "top-up b").await);
    let mut holds = tokio::task::JoinSet::new();
    for payment in 0..20 {
        let db = db.clone();
        holds.spawn(async move { run(&db, user, &format!("try {payment}")).await });
    }
    assert_eq!(holds.join_all().await.into_iter().filter(|&held| held).count(), 3);
    assert_eq!(totals(&db, user).await, [10, 90, 0]);
}
