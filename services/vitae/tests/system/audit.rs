//! Each invariant is broken by SQL, and the audit names the fault: not before, and not after it is undone.

use serde_json::json;

use crate::harness::{Stack, User};

/// A buyer whose books are known to be clean.
struct Books {
    stack: &'static Stack,
    user: User,
    order_no: String,
}

impl Books {
    async fn after(purchase: impl AsyncFnOnce(&User) -> String) -> Self {
        let stack = Stack::shared().await;
        let user = stack.register().await;
        let order_no = purchase(&user).await;
        stack.assert_clean_audit(&[&user]).await;
        Self { stack, user, order_no }
    }

    async fn after_buying(sku: &str) -> Self {
        Self::after(async |user| user.buy(sku).await).await
    }

    /// `$user`, `$order` and `$payment` stand for this buyer's.
    async fn sql(&self, service: &str, statements: &str) {
        let statements = statements
            .replace("$payment", "(SELECT payment_no FROM payments WHERE order_no = '$order')")
            .replace("$user", &self.user.id)
            .replace("$order", &self.order_no);
        self.stack.sql(service, &statements).await;
    }

    /// Each audit shows its own kinds alone, which also shows that the fault before it has gone.
    async fn names(&self, kinds: &[&str], service: &str, damage: &str, undo: &str) {
        self.sql(service, damage).await;
        let audited = self.stack.audit(&[&self.user], &["--no-repair"]).await;
        assert_eq!(
            (audited.code, audited.kinds("findings")),
            (1, kinds.to_vec()),
            "{damage}: {:#}",
            audited.json
        );
        self.sql(service, undo).await;
    }

    async fn is_clean_again(&self) {
        self.stack.assert_clean_audit(&[&self.user]).await;
        let findings = format!(
            "SELECT count(*) FROM findings WHERE user_id = {} AND closed_at IS NULL",
            self.user.id
        );
        assert_eq!(self.stack.count("audit", &findings).await, 0);
    }
}

#[tokio::test]
async fn what_a_provider_settled_is_recorded_once_and_as_it_was() {
    for method in ["wechat", "stripe"] {
        let books = Books::after(async |user| {
            let order_no = user.order("exports-10").await;
            let attempt =
                user.post(&format!("/orders/{order_no}/payments")).json(json!({"method": method}));
            user.pay(&attempt.await.expect(201).text("payment_no")).await;
            user.wait_until_paid(&order_no).await;
            order_no
        })
        .await;
        // Vitae's own tables still agree with each other, so only the provider's list can tell.
        let amounts = |amount| {
            format!(
                "UPDATE settlements SET amount = {amount} WHERE payment_no = $payment;
                 UPDATE payments SET amount = {amount} WHERE payment_no = $payment"
            )
        };
        books.sql("order", "UPDATE orders SET amount = 991 WHERE order_no = '$order'").await;
        books.names(&["settlement_differs"], "payment", &amounts(991), &amounts(990)).await;
        books.sql("order", "UPDATE orders SET amount = 990 WHERE order_no = '$order'").await;
        books
            .names(
                &["settlement_missing", "settlement_unknown_to_provider"],
                "payment",
                "UPDATE settlements SET transaction_id = transaction_id || 'x' WHERE payment_no = $payment",
                "UPDATE settlements SET transaction_id = left(transaction_id, -1) WHERE payment_no = $payment",
            )
            .await;
        books
            .names(
                &["settlement_kept_apart"],
                "payment",
                "INSERT INTO mismatched_settlements VALUES ('wechat', 'odd-$order', $payment, 'wrong amount', 1, 'CNY')",
                "DELETE FROM mismatched_settlements WHERE transaction_id = 'odd-$order'",
            )
            .await;
        books.is_clean_again().await;
    }
}

#[tokio::test]
async fn a_payment_pays_one_order_and_no_more_than_it_goes_back() {
    let books = Books::after_buying("exports-10").await;
    let other = books.user.buy("exports-10").await;
    books.is_clean_again().await;
    // A young payment that is not applied may yet be refunded.
    books.sql("payment", "UPDATE settlements SET recorded_at = now() - interval '1 hour' WHERE payment_no = $payment").await;
    books
        .names(
            &["payment_applied_twice", "payment_unapplied"],
            "order",
            &format!(
                "UPDATE orders SET receipt_no = payment_no,
                                   payment_no = (SELECT payment_no FROM orders WHERE order_no = '{other}')
                 WHERE order_no = '$order'"
            ),
            "UPDATE orders SET payment_no = receipt_no WHERE order_no = '$order'",
        )
        .await;
    books
        .names(
            &["order_without_payment"],
            "order",
            "UPDATE orders SET amount = 9900 WHERE order_no = '$order'",
            "UPDATE orders SET amount = 990 WHERE order_no = '$order'",
        )
        .await;
    let refund = |amount| {
        format!(
            "INSERT INTO payment_reversals VALUES ($payment, 'extra', NULL, false, {amount}, 'succeeded')"
        )
    };
    let undo = "DELETE FROM payment_reversals WHERE payment_no = $payment";
    books.names(&["refund_exceeds_payment"], "payment", &refund(991), undo).await;
    books.names(&["refund_differs"], "payment", &refund(1), undo).await;
    books.is_clean_again().await;
}

#[tokio::test]
async fn a_paid_order_has_exactly_one_grant_and_each_grant_a_cause() {
    let books = Books::after_buying("pro-month").await;
    let rename =
        |from: &str, to: &str| format!("UPDATE grants SET cause = '{to}' WHERE cause = '{from}'");
    let (real, invented) = ("order:$order", "gift:$order");
    books
        .names(
            &["grant_missing", "grant_without_cause"],
            "entitlement",
            &rename(real, invented),
            &rename(invented, real),
        )
        .await;
    books
        .names(
            &["grant_doubled"],
            "entitlement",
            "INSERT INTO entitlement_ledger VALUES (DEFAULT, $user, 'order:$order', 'grant', 0, 0, 0)",
            "DELETE FROM entitlement_ledger WHERE cause = 'order:$order' AND exports = 0",
        )
        .await;
    let days = |days| format!("UPDATE grants SET days = {days} WHERE cause = 'order:$order'");
    books.names(&["grant_differs"], "entitlement", &days(366), &days(31)).await;
    books
        .names(
            &["grant_without_cause"],
            "entitlement",
            "INSERT INTO grants (cause, user_id, granted_at) VALUES ('order:9$order', $user, now())",
            "DELETE FROM grants WHERE cause = 'order:9$order'",
        )
        .await;
    let status =
        |status| format!("UPDATE orders SET status = '{status}' WHERE order_no = '$order'");
    books
        .names(
            &["grant_not_reversed", "refund_differs"],
            "order",
            &status("refunded"),
            &status("paid"),
        )
        .await;
    books.is_clean_again().await;
}

#[tokio::test]
async fn a_top_up_is_reversed_exactly_when_its_order_is_refunded() {
    let books = Books::after(User::top_up).await;
    let revoked =
        |revoked| format!("UPDATE top_ups SET revoked = {revoked} WHERE order_no = '$order'");
    books.names(&["grant_wrongly_reversed"], "wallet", &revoked(true), &revoked(false)).await;
    books.user.refund(&books.order_no).await.expect(202);
    books.is_clean_again().await;
    books.names(&["grant_not_reversed"], "wallet", &revoked(false), &revoked(true)).await;
    books.is_clean_again().await;
}

#[tokio::test]
async fn an_entitlement_equals_its_ledger() {
    let books = Books::after_buying("pro-month").await;
    for (column, step) in [("exports_left", "1"), ("member_until", "interval '1 s'")] {
        let change = |sign| {
            format!(
                "UPDATE entitlements SET {column} = {column} {sign} {step} WHERE user_id = $user"
            )
        };
        books.names(&["entitlement_differs"], "entitlement", &change('+'), &change('-')).await;
    }
    books.is_clean_again().await;
}

#[tokio::test]
async fn a_wallet_equals_its_ledger_whose_entries_sum_to_zero() {
    let books = Books::after(User::top_up).await;
    for column in ["balance", "frozen"] {
        let change =
            |sign| format!("UPDATE wallets SET {column} = {column} {sign} 1 WHERE user_id = $user");
        books.names(&["wallet_differs"], "wallet", &change('+'), &change('-')).await;
    }
    let change = |sign| {
        format!(
            "UPDATE wallet_entries SET amount = amount {sign} 1 WHERE user_id = $user AND account = 'providers'"
        )
    };
    books.names(&["wallet_unbalanced"], "wallet", &change('+'), &change('-')).await;
    books.is_clean_again().await;
}

#[tokio::test]
async fn each_user_has_a_wallet() {
    let books = Books::after_buying("exports-10").await;
    let undo = "INSERT INTO wallets (user_id, currency) VALUES ($user, 'CNY')";
    books
        .names(&["wallet_missing"], "wallet", "DELETE FROM wallets WHERE user_id = $user", undo)
        .await;
    books.is_clean_again().await;
}

#[tokio::test]
async fn an_offers_stock_adds_up() {
    let books = Books::after(async |user| {
        let (operator, sku) = (Stack::shared().await.operator().await, format!("offer-{}", user.id));
        let offer = json!({"kind": "exports", "grants": {"days": 0, "exports": 3}, "on_sale": false, "stock": 5,
            "prices": [{"amount": 100, "currency": "CNY"}], "reason": "A test"});
        let mut on_sale = offer.clone();
        on_sale["on_sale"] = true.into();
        operator.put(&format!("/admin/products/{sku}")).json(on_sale).await.expect(204);
        let order_no = user.buy(&sku).await;
        operator.put(&format!("/admin/products/{sku}")).json(offer).await.expect(204);
        order_no
    })
    .await;
    let remaining =
        |left| format!("UPDATE offers SET remaining = {left} WHERE sku = 'offer-$user'");
    books.names(&["stock_differs"], "order", &remaining(5), &remaining(4)).await;
    books.is_clean_again().await;
}

#[tokio::test]
async fn unfinished_work_is_a_finding_only_once_it_is_overdue() {
    let books = Books::after_buying("exports-10").await;
    // Each row is planted where no job will take it up for a day. `$since` is when its work began.
    for (kind, service, plant, undo) in [
        (
            "event_undelivered",
            "order",
            "INSERT INTO outbox (id, key, kind, payload, claimed_until, created_at)
             VALUES (gen_random_uuid(), '$order', 'OrderClosed', '{}', 'tomorrow'::date + 1, $since)",
            "DELETE FROM outbox WHERE key = '$order'",
        ),
        (
            "event_stuck",
            "wallet",
            "INSERT INTO inbox (id, key, kind, payload, due_at, created_at)
             VALUES (gen_random_uuid(), '$order', 'OrderPaid', '{}', 'tomorrow'::date + 1, $since)",
            "DELETE FROM inbox WHERE key = '$order' AND state = 'pending'",
        ),
        (
            "saga_stuck",
            "order",
            "INSERT INTO refund_sagas (id, order_no, started_by, step, due_at, updated_at)
             VALUES (gen_random_uuid(), '$order', 'buyer', 'restoring', 'tomorrow'::date + 1, $since)",
            "DELETE FROM refund_sagas WHERE order_no = '$order'",
        ),
        (
            "hold_overdue",
            "wallet",
            "INSERT INTO wallet_holds VALUES ('W$order', '$order', $user, 1, false, $since);
             INSERT INTO tcc_branches VALUES ('hold:W$order', 'tried')",
            "DELETE FROM wallet_holds WHERE user_id = $user; DELETE FROM tcc_branches WHERE id = 'hold:W$order'",
        ),
        (
            "payment_overdue",
            "payment",
            "INSERT INTO payments (payment_no, order_no, user_id, method, status, amount, currency, description,
                                   return_url, expires_at)
             VALUES ('P$order', '$order', $user, 'stripe', 'pending', 990, 'CNY', '', '', $since)",
            "DELETE FROM payments WHERE payment_no = 'P$order'",
        ),
    ] {
        books.sql(service, &plant.replace("$since", "now()")).await;
        let young = books.stack.audit(&[&books.user], &["--no-repair"]).await;
        assert_eq!((young.code, &young.json["in_flight"]), (0, &json!(1)), "{kind}: {young:?}");
        books.sql(service, undo).await;
        books.names(&[kind], service, &plant.replace("$since", "now() - interval '1 hour'"), undo).await;
    }
    books.is_clean_again().await;
}
