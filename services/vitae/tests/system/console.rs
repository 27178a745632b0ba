//! The operator console's routes.

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::{
    audit_repairs::{behind_dead_letter, start_sleeping_refund},
    harness::{Stack, Tripwire, User, at_once, eventually, fresh_key, fresh_phone},
};

fn why() -> Value {
    json!({"reason": "The buyer wrote in"})
}

fn column<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

async fn items(operator: &User, path: &str) -> Value {
    operator.get(path).await.expect(200).json["items"].take()
}

async fn search(operator: &User, query: &str) -> Value {
    operator.post("/admin/search").json(json!({"query": query})).await.expect(200).json
}

#[tokio::test]
async fn an_operator_finds_an_order_from_a_phone_reads_its_story_and_refunds_it() {
    let stack = Stack::shared().await;
    let (operator, buyer) = (stack.operator().await, stack.register().await);
    let order_no = buyer.order("pro-month").await;
    let payment_no = buyer.open_payment(&order_no).await;
    let transaction_id = buyer.pay(&payment_no).await;
    stack.assert_clean_audit(&[&buyer]).await;

    let spaced = format!("{} {} {}", &buyer.phone[3..6], &buyer.phone[6..10], &buyer.phone[10..]);
    for query in [
        &buyer.phone,
        &spaced,
        &buyer.id,
        &format!(" {order_no}\t"),
        &payment_no,
        &format!("`{transaction_id}"),
    ] {
        let found = search(&operator, query).await;
        assert_eq!(column(&found["orders"], "order_no"), [&order_no], "{query}");
        assert_eq!(found["user"]["phone"], format!("+86137****{}", &buyer.phone[10..]));
    }
    for query in [&fresh_phone(), "", "' OR true --", "%", "\0"] {
        assert_eq!(search(&operator, query).await, json!({"user": null, "orders": []}), "{query}");
    }

    let (path, key) = (format!("/admin/orders/{order_no}/refunds"), fresh_key());
    operator.post(&path).json(why()).await.problem(400, "idempotency-key-required");
    for body in [json!({}), json!({"reason": " "}), json!({"reason": "x".repeat(501)})] {
        operator.post(&path).key(&key).json(body).await.problem(422, "reason-required");
    }
    let first = operator.post(&path).key(&key).json(why()).await.expect(202);
    for repeat in at_once(5, |_| operator.post(&path).key(&key).json(why())).await {
        assert_eq!(
            (repeat.header("idempotent-replayed"), &repeat.json),
            (Some("true"), &first.json)
        );
    }
    operator.post(&path).key(fresh_key()).json(why()).await.problem(409, "order-not-refundable");
    stack.assert_clean_audit(&[&buyer]).await;

    let story = operator.get(&format!("/admin/orders/{order_no}")).await.expect(200).json;
    assert_eq!(story["order"]["status"], "refunded");
    let mut kinds = column(&story["timeline"], "kind");
    // These two run beside the others, so their places vary.
    for beside in ["receipt_sms", "money_returned"] {
        kinds.remove(kinds.iter().position(|kind| *kind == beside).unwrap());
    }
    let expected = "order_placed payment_opened payment_succeeded order_paid grant_given operator_action refund_started \
                    grant_revoked payment_refund_pending payment_refund_succeeded order_refunded";
    assert_eq!(kinds.join(" "), expected);
    let entry = |kind| {
        story["timeline"].as_array().unwrap().iter().find(|entry| entry["kind"] == kind).unwrap()
    };
    assert_eq!(entry("payment_succeeded")["reference"], transaction_id);
    assert_eq!(entry("grant_given")["grants"], json!({"days": 31, "exports": 50}));
    assert_eq!(entry("refund_started")["note"], "operator");
    assert_eq!(
        (&entry("operator_action")["operator_id"], &entry("operator_action")["note"]),
        (&json!(operator.id), &why()["reason"])
    );
    assert!(!stack.log().contains(&buyer.phone[3..]));
}

#[tokio::test]
async fn an_action_that_cannot_be_logged_is_not_done() {
    let stack = Stack::shared().await;
    let (operator, buyer) = (stack.operator().await, stack.register().await);
    let order_no = buyer.buy("exports-10").await;
    stack
        .tripwire(
            "audit.operator_actions",
            &format!("NEW.operator_id = {}", operator.id),
            Tripwire::FAIL,
        )
        .await;
    operator
        .post(&format!("/admin/orders/{order_no}/refunds"))
        .key(fresh_key())
        .json(why())
        .await
        .expect(500);
    assert_eq!(buyer.get(&format!("/orders/{order_no}")).await.json["status"], "paid");
}

#[tokio::test]
async fn the_figures_lists_and_exports_show_what_was_sold() {
    let stack = Stack::private().start().await;
    let (operator, buyer) = (stack.operator().await, stack.register().await);
    let offer = json!({"kind": "exports", "grants": {"days": 0, "exports": 3}, "on_sale": true, "stock": 2,
        "prices": [{"amount": 100, "currency": "USD"}], "reason": "=HYPERLINK(\"x\"), 促销"});
    operator
        .put("/admin/products/Not%20a%20SKU")
        .json(offer.clone())
        .await
        .problem(422, "invalid-product");
    operator.put("/admin/products/launch").json(offer).await.expect(204);

    let top_up = buyer.top_up().await;
    let from_wallet = buyer.order("exports-10").await;
    buyer.pay_from_wallet(&from_wallet).await.expect(201);
    let refunded = buyer.buy("pro-month").await;
    buyer.refund(&refunded).await.expect(202);
    let in_dollars = buyer
        .post("/orders")
        .key(buyer.order_token().await)
        .json(json!({"sku": "launch", "currency": "USD"}));
    let in_dollars = in_dollars.await.expect(201).text("order_no");
    let attempt = buyer
        .post(&format!("/orders/{in_dollars}/payments"))
        .json(json!({"method": "stripe"}))
        .await;
    buyer.pay(&attempt.text("payment_no")).await;
    let unpaid = buyer.order("pro-year").await;
    stack.assert_clean_audit(&[]).await;

    let revenue = operator.get("/admin/revenue").await.expect(200).json;
    let totals = json!([{"currency": "CNY", "gross": 7900, "refunded": 2900, "net": 5000},
                        {"currency": "USD", "gross": 100, "refunded": 0, "net": 100}]);
    assert_eq!(revenue["totals"], totals);
    let days = revenue["days"].as_array().unwrap();
    let sum = |field| days.iter().map(|day| day[field].as_i64().unwrap()).sum::<i64>();
    assert_eq!((days.len(), sum("orders_placed"), sum("orders_paid")), (30, 5, 4));

    // 20:00 in London is the next day in Beijing.
    let day = Utc::now().date_naive() - TimeDelta::days(3);
    stack
        .sql(
            "payment",
            &format!("UPDATE settlements SET settled_at = '{day} 20:00Z' WHERE currency = 'USD'"),
        )
        .await;
    for (offset, takings) in [(0, [1, 0]), (480, [0, 1])] {
        let path = format!(
            "/admin/revenue?from={day}&to={}&utc_offset_minutes={offset}",
            day + TimeDelta::days(1)
        );
        let days = operator.get(&path).await.json["days"].take();
        assert_eq!([0, 1].map(|index| days[index]["takings"].as_array().unwrap().len()), takings);
    }
    for period in [
        "from=2026-02-01&to=2026-01-01",
        "from=2020-01-01&to=2026-01-01",
        "utc_offset_minutes=-2147483648",
    ] {
        operator.get(&format!("/admin/revenue?{period}")).await.problem(400, "invalid-period");
    }

    let first = operator.get("/admin/orders?limit=3").await;
    let second =
        items(&operator, &format!("/admin/orders?cursor={}", first.text("next_cursor"))).await;
    let listed = [column(&first.json["items"], "order_no"), column(&second, "order_no")].concat();
    assert_eq!(listed, [&unpaid, &in_dollars, &refunded, &from_wallet, &top_up]);
    assert_eq!(
        column(&items(&operator, "/admin/orders?status=pending").await, "order_no"),
        [&unpaid]
    );
    assert_eq!(column(&items(&operator, "/admin/refunds").await, "order_no"), [&refunded]);
    assert_eq!(column(&items(&operator, "/admin/actions").await, "outcome"), ["done", "refused"]);
    let launch = items(&operator, "/admin/products").await[4].take();
    assert_eq!(
        (&launch["sku"], &launch["stock"], &launch["remaining"]),
        (&json!("launch"), &json!(2), &json!(1))
    );
    let story = operator.get(&format!("/admin/orders/{from_wallet}")).await.json;
    assert!(column(&story["timeline"], "kind").contains(&"wallet_purchase"));

    let export = async |table| {
        String::from_utf8(operator.get(&format!("/admin/exports/{table}")).await.expect(200).bytes)
            .unwrap()
    };
    let orders = export("orders").await;
    assert!(
        orders.starts_with("\u{feff}order_no,user_id,") && orders.lines().count() == 6,
        "{orders}"
    );
    assert!(
        orders.contains(&format!(
            "\"{top_up}\t\",\"{}\t\",\"paid\",\"top-up-50\",\"50.00\",\"CNY\"",
            buyer.id
        )),
        "{orders}"
    );
    assert!(export("refunds").await.contains(&format!("\"{refunded}\t\"")));
    assert!(export("actions").await.contains(r#""'=HYPERLINK(""x""), 促销""#));
}

#[tokio::test]
async fn dead_letters_stuck_sagas_and_findings_each_have_their_action() {
    let stack = Stack::private().env("VITAE_AUDIT_REPAIRS", "off").start().await;
    let operator = stack.operator().await;

    let (buyer, order_no, poison) = behind_dead_letter(&stack).await;
    let letter = items(&operator, "/admin/dead-letters").await[0].take();
    assert_eq!(
        (&letter["service"], &letter["payload"]["order_no"]),
        (&json!("entitlement"), &json!(order_no))
    );
    assert!(letter["last_error"].as_str().unwrap().contains("tripped"));
    poison.remove().await;
    let replay =
        format!("/admin/dead-letters/entitlement/{}/replay", letter["id"].as_str().unwrap());
    operator.post(&replay).json(why()).await.expect(202);
    buyer.wait_for_exports(15).await;
    operator.post(&replay).json(why()).await.problem(404, "not-found");

    start_sleeping_refund(&stack, &buyer, &order_no).await;
    assert_eq!(column(&items(&operator, "/admin/stuck-sagas").await, "order_no"), [&order_no]);
    operator.post(&format!("/admin/orders/{order_no}/resume")).json(why()).await.expect(202);
    buyer.wait_for_status(&order_no, "refunded").await;
    assert_eq!(items(&operator, "/admin/stuck-sagas").await, json!([]));

    let order_no = buyer.buy("exports-10").await;
    stack.assert_clean_audit(&[]).await;
    start_sleeping_refund(&stack, &buyer, &order_no).await;
    let frozen =
        |amount| format!("UPDATE wallets SET frozen = {amount} WHERE user_id = {}", buyer.id);
    stack.sql("wallet", &frozen(1)).await;
    assert_eq!(
        stack.audit(&[], &["--no-repair"]).await.kinds("findings"),
        ["saga_stuck", "wallet_differs"]
    );
    let open = items(&operator, "/admin/findings").await;
    let path = |kind, verb| {
        let finding =
            open.as_array().unwrap().iter().find(|finding| finding["kind"] == kind).unwrap();
        format!("/admin/findings/{}/{verb}", finding["id"].as_str().unwrap())
    };
    operator
        .post(&path("wallet_differs", "repair"))
        .json(why())
        .await
        .problem(409, "no-safe-repair");
    operator.post(&path("wallet_differs", "dismiss")).json(why()).await.expect(204);
    operator.post(&path("saga_stuck", "repair")).json(why()).await.expect(202);
    stack.assert_clean_audit(&[]).await;
    assert_eq!(
        column(&items(&operator, "/admin/findings?state=dismissed").await, "kind"),
        ["wallet_differs"]
    );

    // A dismissal covers the fault as it was, not a larger one.
    stack.sql("wallet", &frozen(2)).await;
    operator.post("/admin/audits").json(why()).await.expect(202);
    let done = async || {
        Some(items(&operator, "/admin/audits").await[0].take()).filter(|run| run["state"] == "done")
    };
    assert_eq!(eventually("the audit to end", done).await["found"], 1);
    assert_eq!(column(&items(&operator, "/admin/findings").await, "kind"), ["wallet_differs"]);
    let log = items(&operator, "/admin/actions").await;
    assert_eq!(
        column(&log, "action").join(" "),
        "run_audit repair_finding dismiss_finding repair_finding resume_order replay_event"
    );
}
