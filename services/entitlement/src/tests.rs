//! Ledger cases as scripts. Each step is one transaction, and `!` marks one that must be refused.

use std::time::Duration;

use contracts::{
    Currency, Event, Money, Subscriber, UserId,
    entitlement::*,
    events::OrderPaid,
    order::{Grants, ProductKind, Reversal},
};
use sqlx::{PgConnection, PgPool};
use uuid::Uuid;
use web::Problem;

use crate::{Rules, Settings, exports, grants, reversals};

const RULES: Rules = Rules {
    settings: Settings { free_exports: 1, reservation_lifetime: Duration::from_secs(60) },
    unlimited: false,
};
const GRANTS: Grants = Grants { days: 30, exports: 2 };

/// Reservations whose names start with the same letter are for the same content.
async fn step(
    tx: &mut PgConnection,
    user_id: UserId,
    verb: &str,
    object: &str,
) -> Result<(), Problem> {
    let name = format!("{user_id}-{object}");
    let id = Uuid::new_v5(&Uuid::nil(), name.as_bytes());
    let reversal =
        Reversal { refund_id: id, order_no: name.clone().into(), user_id, forced: verb == "force" };
    let (reservation_id, resume_id, content_hash) = (id, Uuid::nil(), object[..1].to_owned());
    match verb {
        "buy" => {
            let paid = OrderPaid {
                order_no: name.clone().into(),
                user_id,
                payment_no: name.into(),
                kind: ProductKind::Membership,
                grants: GRANTS,
                total: Money { amount: 1, currency: Currency::Cny },
                receipt_no: String::new(),
                paid_at: chrono::Utc::now(),
            };
            Ok(RULES.on_event(tx, Event::OrderPaid(paid)).await?)
        }
        "gift" => {
            grants::give(tx, GrantGift { batch_id: id, row: 1, user_id, grants: GRANTS }, RULES)
                .await
        }
        "revoke" | "force" => reversals::revoke(tx, RevokeGrant(reversal), RULES).await,
        "restore" => reversals::restore(tx, RestoreGrant(reversal), RULES).await,
        "try" | "try-premium" => {
            let premium = verb == "try-premium";
            exports::reserve(
                tx,
                ReserveExport { reservation_id, user_id, resume_id, content_hash, premium },
                RULES,
            )
            .await
        }
        "confirm" => exports::confirm(tx, ConfirmExport { reservation_id, user_id }, RULES).await,
        "cancel" => exports::cancel(tx, CancelExport { reservation_id, user_id }, RULES).await,
        "wait" => {
            let sql = "WITH lots AS (UPDATE grants SET member_ends_at = member_ends_at - $2::interval WHERE user_id = $1)
                       UPDATE entitlements SET member_until = member_until - $2::interval WHERE user_id = $1";
            Ok(sqlx::query(sql).bind(user_id).bind(object).execute(tx).await.map(drop)?)
        }
        _ => panic!("no step {verb}"),
    }
}

/// Days of membership, exports left and exports lost, after checking them against ledger and lots.
async fn totals(db: &PgPool, user: UserId) -> [i64; 3] {
    let sql = "SELECT greatest(0, round(extract(epoch FROM member_until - now()) / 86400))::bigint, exports_left::bigint,
                      (SELECT sum(exports_lost) FROM entitlement_ledger WHERE user_id = $1),
                      (SELECT sum(exports) FROM entitlement_ledger WHERE user_id = $1),
                      (SELECT sum(remaining) FROM grants WHERE user_id = $1 AND NOT revoked)
               FROM entitlements WHERE user_id = $1";
    let (days, left, lost, in_ledger, in_lots): (i64, i64, i64, i64, i64) =
        sqlx::query_as(sql).bind(user).fetch_one(db).await.unwrap();
    assert_eq!([in_ledger, in_lots], [left, left]);
    [days, left, lost]
}

async fn check(cases: &[(&str, [i64; 3])]) {
    let db = testkit::database().await;
    for migrator in crate::migrators() {
        migrator.run(&db).await.unwrap();
    }
    for (user, (script, expected)) in (1..).map(UserId).zip(cases) {
        for text in script.split(", ") {
            let (verb, object) = text.trim_end_matches('!').split_once(' ').unwrap();
            let mut tx = db.begin().await.unwrap();
            match step(&mut tx, user, verb, object).await {
                Ok(()) if !text.ends_with('!') => tx.commit().await.unwrap(),
                Err(problem) if text.ends_with('!') && problem.status().is_client_error() => {}
                outcome => panic!("`{text}` in `{script}` gave {outcome:?}"),
            }
        }
        assert_eq!(totals(&db, user).await, *expected, "{script}");
    }
}

#[tokio::test]
async fn each_cause_grants_once_and_extends_the_membership() {
    check(&[
        ("buy a, buy a", [30, 3, 0]),
        ("buy a, buy b", [60, 5, 0]),
        ("buy a, wait 40d, buy b", [30, 5, 0]),
        ("gift a, gift a", [30, 3, 0]),
    ])
    .await;
}

#[tokio::test]
async fn an_export_is_charged_once_whatever_the_order_of_calls() {
    check(&[
        ("try x, try x, confirm x, confirm x, cancel x!, try y!", [0, 0, 0]),
        ("try x, cancel x, cancel x, try x!, confirm x!", [0, 1, 0]),
        ("cancel x, try x!, try y", [0, 0, 0]),
        ("try x1, confirm x1, try x2, cancel x2, try x3, confirm x3", [0, 0, 0]),
        ("try x1, try x2, cancel x1, confirm x2", [0, 0, 0]),
        ("try x1, try x2, cancel x1, cancel x2", [0, 1, 0]),
        ("try-premium x!, buy a, try-premium x, wait 31d, try-premium y!", [0, 2, 0]),
    ])
    .await;
}

#[tokio::test]
async fn a_refund_takes_back_what_is_left_even_before_the_grant() {
    check(&[
        ("buy a, revoke a, revoke a, buy a", [0, 1, 0]),
        ("buy a, revoke a, restore a, restore a, revoke a!", [30, 3, 0]),
        ("revoke a, buy a", [0, 1, 0]),
        ("revoke a, buy a, restore a", [30, 3, 0]),
        ("revoke a, restore a, buy a", [30, 3, 0]),
        ("buy a, try x, confirm x, revoke a", [0, 0, 0]),
        ("buy a, try x, try y, revoke a!, cancel y, revoke a", [0, 0, 0]),
        ("buy a, try x, try y, confirm y, force a", [0, 0, 1]),
        ("buy a, try x, try y, force a, cancel y", [0, 0, 0]),
        ("buy a, try x, try y, confirm y, force a, restore a", [30, 1, 0]),
        ("buy a, buy b, wait 10d, revoke a", [30, 3, 0]),
        ("buy a, buy b, wait 10d, revoke a, wait 10d, revoke b", [0, 1, 0]),
        ("buy a, wait 40d, buy b, revoke a", [30, 3, 0]),
    ])
    .await;
}
