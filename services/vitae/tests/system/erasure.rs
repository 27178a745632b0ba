//! Taking one's data, and leaving.

use std::io::Cursor;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::harness::{Stack, Tripwire, User, eventually, fresh_key};
use crate::purchase::Fault;
use crate::resumes::create;

fn yuan(fen: i64) -> Value {
    json!({"amount": fen, "currency": "CNY"})
}

/// Gives the path at which to follow it.
pub async fn erase(user: &User, forfeit: i64) -> String {
    let request = json!({"password": user.password, "forfeit": yuan(forfeit)});
    format!("/erasures/{}", user.post("/me/erasure").json(request).await.expect(202).text("id"))
}

pub async fn reaches(stack: &Stack, erasure: &str, state: &str) -> Value {
    let reached =
        async || Some(stack.api().get(erasure).await.json).filter(|it| it["state"] == state);
    eventually(&format!("the erasure to be {state}"), reached).await
}

#[tokio::test]
async fn the_download_has_the_account_every_resume_and_the_money() {
    let stack = Stack::shared().await;
    let (user, other) = (stack.register().await, stack.register().await);
    create(&other, json!({"title": "Not theirs"})).await;
    let first = create(&user, json!({"title": "First"})).await;
    let version =
        user.post(&format!("{first}/versions")).json(json!({"name": "Sent"})).await.text("id");
    let copy = user
        .post(&format!("{first}/copies"))
        .key(fresh_key())
        .json(json!({"title": "Second"}))
        .await
        .text("id");
    let order_no = user.top_up().await;
    user.wait_for_exports(5).await;

    let mut zip =
        zip::ZipArchive::new(Cursor::new(user.get("/me/data").await.expect(200).bytes)).unwrap();
    assert_eq!(zip.len(), 5 + 4 + 3);
    for (file, pointer, wanted) in [
        ("account", "/phone", json!(user.phone)),
        (&format!("{}/resume", &first[1..]), "/title", json!("First")),
        (&format!("{}/about", &first[1..]), "/versions/0/name", json!("Sent")),
        (&format!("{}/versions/{version}", &first[1..]), "/title", json!("First")),
        (&format!("resumes/{copy}/resume"), "/title", json!("Second")),
        ("orders", "/0/order_no", json!(order_no)),
        ("payments", "/0/status", json!("succeeded")),
        ("wallet", "/entries/0/amount", json!(5000)),
        ("entitlements", "/exports_left", json!(5)),
    ] {
        let content: Value =
            serde_json::from_reader(zip.by_name(&format!("{file}.json")).unwrap()).unwrap();
        assert_eq!(content.pointer(pointer), Some(&wanted), "{file}");
    }
    let resume =
        std::io::read_to_string(zip.by_name(&format!("resumes/{copy}/resume.json")).unwrap())
            .unwrap();
    assert_eq!(other.post("/resumes/read").body(resume).await.json["document"]["title"], "Second");
}

#[tokio::test]
async fn erasure_settles_the_money_as_told_and_leaves_nothing_that_can_be_read() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    user.top_up().await;
    user.pay_from_wallet(&user.order("exports-10").await).await.expect(201);
    let whole = user.buy("top-up-50").await;
    user.wait_for_balance(9010).await;
    let unpaid = user.order("pro-month").await;
    let unpaid_attempt = user.open_payment(&unpaid).await;
    let resume = create(&user, json!({"example": true})).await;
    let link = format!(
        "/shared/{}",
        user.post(&format!("{resume}/shares")).json(json!({})).await.text("token")
    );
    stack.api().get(&link).await.expect(200);
    let (script, _) = user.api_key().await;
    let remains = format!("remains_{}", user.id);
    stack.sql("resume", &format!(
        "CREATE TABLE {remains} AS SELECT r, s FROM resumes r JOIN resume_shares s ON s.resume_id = r.id WHERE user_id = {}", user.id
    )).await;

    let plan = json!({"open_orders": 1, "refunds": [{"order_no": whole, "amount": yuan(5000)}], "forfeit": yuan(4010), "last_stopped": false});
    assert_eq!(user.get("/me/erasure").await.json, plan);
    user.post("/me/erasure")
        .json(json!({"password": user.password}))
        .await
        .problem(409, "forfeit-changed");
    user.post("/me/erasure")
        .json(json!({"password": "a guess", "forfeit": yuan(4010)}))
        .await
        .problem(403, "wrong-password");
    let erasure = erase(&user, 4010).await;
    user.get("/resumes").await.expect(401);
    script.get("/resumes").await.expect(401);
    let end = reaches(stack, &erasure, "erased").await;
    assert_eq!([&end["refunded"], &end["forfeited"]], [&yuan(5000), &yuan(4010)]);

    let at_provider = stack.site().get(&format!("/sandbox/orders/{whole}/payments")).await.json;
    assert_eq!(at_provider["items"][0]["refunds"][0]["amount"], 5000);
    stack
        .site()
        .post(&format!("/sandbox/payments/{unpaid_attempt}/pay"))
        .json(json!({}))
        .await
        .expect(409);
    for (service, query, wanted) in [
        ("order", "count(*) FROM orders WHERE user_id", 4),
        ("wallet", "balance FROM wallets WHERE user_id", 0),
        ("user", "count(*) FROM accounts WHERE user_id", 0),
        ("user", "count(wrapped) FROM owner_keys WHERE owner", 0),
        ("resume", "count(*) FROM resumes WHERE user_id", 0),
        ("resume", "count(wrapped) FROM owner_keys WHERE owner", 0),
    ] {
        assert_eq!(
            stack.count(service, &format!("SELECT {query} = {}", user.id)).await,
            wanted,
            "{query}"
        );
    }
    stack.api().get(&link).await.expect(404);
    // Rows that are dug up from the disk do not open, even for the running service.
    let unearth = format!(
        "INSERT INTO resumes SELECT (r).* FROM {remains}; INSERT INTO resume_shares OVERRIDING SYSTEM VALUE SELECT (s).* FROM {remains}"
    );
    stack.sql("resume", &unearth).await;
    stack.api().get(&link).await.expect(404);

    user.login(&user.phone, &user.password).await.problem(401, "invalid-credentials");
    let anew = json!({"phone": user.phone, "code": stack.sms_code(&user.phone).await, "password": user.password});
    assert_ne!(
        stack.api().post("/auth/register").json(anew).await.expect(201).text("user_id"),
        user.id
    );
    stack.assert_clean_audit(&[&user]).await;
}

#[tokio::test]
async fn erasure_stops_rather_than_cost_more_than_was_agreed() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let resume = create(&user, json!({})).await;
    Fault::set(&stack.site(), &user.top_up().await, "refund", "refuse", 100).await;
    reaches(stack, &erase(&user, 0).await, "stopped").await;

    let device = user.sign_in().await;
    device.get(&resume).await.expect(200);
    let plan =
        json!({"open_orders": 0, "refunds": [], "forfeit": yuan(5000), "last_stopped": true});
    assert_eq!(device.get("/me/erasure").await.json, plan);
    let printed = stack.run(&["account", "erase", &user.id]).await;
    let end = reaches(stack, printed.split_whitespace().last().unwrap(), "erased").await;
    assert_eq!(end["forfeited"], yuan(5000));
    stack.assert_clean_audit(&[&user]).await;
}

#[tokio::test]
async fn erasure_outlasts_a_failure_at_each_step_and_a_crash() {
    let mut stack = Stack::private().env("VITAE_AUDIT_DEADLINE", "1s").start().await;
    let user = stack.register().await;
    user.top_up().await;
    user.pay_from_wallet(&user.order("exports-10").await).await.expect(201);
    user.wait_for_balance(4010).await;
    create(&user, json!({})).await;
    let mut failures = Vec::new();
    for (place, condition) in [
        ("wallet.wallet_entries", "NEW.kind = 'forfeit'"),
        // The wallet has then been emptied, and the saga does not know.
        ("user.erasures", "NEW.state = 'erasing'"),
        ("resume.owner_keys", "NEW.wrapped IS NULL"),
        ("user.owner_keys", "NEW.wrapped IS NULL"),
    ] {
        failures.push(stack.tripwire(place, condition, Tripwire::FAIL).await);
    }
    let (erasure, last) = (erase(&user, 4010).await, failures.pop().unwrap());
    for failure in failures {
        failure.tripped().await;
        failure.remove().await;
    }
    last.tripped().await;
    user.login(&user.phone, &user.password).await.problem(409, "account-being-erased");
    let is_reported = async || {
        stack.audit(&[&user], &[]).await.kinds("findings").contains(&"erasure_stuck").then_some(())
    };
    eventually("the audit to report it", is_reported).await;

    stack.end(Signal::SIGKILL).await;
    stack.restart().await;
    stack.sql("user", "DO $$ BEGIN EXECUTE (SELECT format('DROP TRIGGER %I ON owner_keys', tgname) FROM pg_trigger
                       WHERE tgrelid = 'owner_keys'::regclass AND NOT tgisinternal); END $$").await;
    assert_eq!(reaches(&stack, &erasure, "erased").await["forfeited"], yuan(4010));
    stack.assert_clean_audit(&[]).await;
}
