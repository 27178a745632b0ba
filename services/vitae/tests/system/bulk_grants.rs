//! Bulk grants: a result for each row, and no one granted twice.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::harness::{Answer, Shape, Stack, User, at_once, eventually, fresh_key, fresh_phone};

async fn send(operator: &User, name: &str, file: &str) -> Answer {
    operator.post(&format!("/admin/bulk-grants?name={name}&reason=A+promotion")).body(file).await
}

/// The counts of granted and refused rows.
async fn finished(operator: &User, id: &str) -> (Value, Value) {
    let path = format!("/admin/bulk-grants/{id}");
    let idle = async || Some(operator.get(&path).await.json).filter(|batch| batch["pending"] == 0);
    let mut batch = eventually("the bulk grant to finish", idle).await;
    (batch["granted"].take(), batch["refused"].take())
}

async fn exports_left(users: &[User]) -> Vec<Value> {
    at_once(users.len(), async |index| {
        users[index].get("/entitlements").await.json["exports_left"].take()
    })
    .await
}

#[tokio::test]
async fn each_row_gets_a_result_and_a_corrected_file_grants_only_the_rest() {
    let stack = Stack::shared().await;
    let (operator, users, name) =
        (stack.operator().await, at_once(3, |_| stack.register()).await, fresh_key());
    let file = |third: &str| {
        format!(
            "\u{feff}Gifts;;;\r\n\r\nPhone;User ID;Days;Exports\r\n{};;31;2\r\n;{};;3\r\n{third};;0;4\r\n{};;1;1\r\n{};;1;1\r\n\
             ;123456789012345000;1;1\r\nnobody;;1;1\r\n{};{};1;1\r\n",
            &users[0].phone[3..],
            users[1].id,
            users[0].phone,
            fresh_phone(),
            operator.phone,
            users[2].id,
        )
    };
    let preview =
        operator.post("/admin/bulk-grants/preview").body(file("1,37E+10")).await.expect(200);
    operator
        .post(&format!("/admin/bulk-grants?name={name}"))
        .body(file(""))
        .await
        .problem(422, "reason-required");
    send(&operator, &name, "13700010000,31,5").await.problem(422, "unreadable-file");

    let first = file("1,37E+10");
    let ids: Vec<_> = at_once(5, |_| send(&operator, &name, &first))
        .await
        .into_iter()
        .map(|it| it.expect(202).text("id"))
        .collect();
    assert!(ids.iter().all(|id| *id == ids[0]));
    assert_eq!(finished(&operator, &ids[0]).await, (json!(2), json!(6)));
    assert_eq!(exports_left(&users).await, [7, 8, 5]);
    assert!(users[0].get("/entitlements").await.json["member_until"].is_string());

    let page = operator.get(&format!("/admin/bulk-grants/{}/rows?limit=3", ids[0])).await;
    let rest = operator
        .get(&format!("/admin/bulk-grants/{}/rows?cursor={}", ids[0], page.text("next_cursor")))
        .await;
    let results = |pages: &[&Answer]| {
        let rows = pages.iter().flat_map(|page| page.json["items"].as_array().unwrap());
        rows.map(|row| format!("{} {}", row["line"], row["refusal"].as_str().unwrap_or("ok")))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let expected = "4 ok, 5 ok, 6 number_destroyed, 7 duplicate, 8 unknown_user, 9 number_destroyed, 10 invalid_recipient, 11 invalid_recipient";
    assert_eq!([results(&[&page, &rest]), results(&[&preview])], [expected; 2]);

    send(&operator, &name, &file(&users[2].phone).replace(";;3\r", ";;30\r")).await.expect(202);
    assert_eq!(finished(&operator, &ids[0]).await, (json!(3), json!(6)));
    assert_eq!(exports_left(&users).await, [7, 8, 9]);
    let in_clear = format!(
        "SELECT count(*) FROM bulk_grant_rows row WHERE row::text LIKE '%{}%'",
        &users[0].phone[3..]
    );
    assert_eq!(stack.count("audit", &in_clear).await, 0);
    stack.assert_clean_audit(&users.iter().collect::<Vec<_>>()).await;
}

#[tokio::test]
async fn a_bulk_grant_that_is_killed_halfway_and_sent_again_grants_each_user_once() {
    let mut stack = Stack::private().env("VITAE_LOCK_LEASE", "3s").start().await;
    let (operator, mut users) = (stack.operator().await, Vec::new());
    for _ in 0..12 {
        users.push(stack.register().await);
    }
    let file = users
        .iter()
        .fold("phone,exports\n".to_owned(), |file, user| format!("{file}{},10\n", user.phone));
    // From the sixth row on, a grant is given but its result is not stored: the worst moment to die.
    stack.sql("audit", "ALTER TABLE bulk_grant_rows ADD CONSTRAINT halfway CHECK (state = 'pending' OR line <= 6)").await;
    let id = send(&operator, "spring", &file).await.expect(202).text("id");
    stack
        .count_reaches("audit", "SELECT count(*) FROM bulk_grant_rows WHERE state = 'granted'", 5)
        .await;
    assert_eq!(operator.get(&format!("/admin/bulk-grants/{id}")).await.json["pending"], 7);
    stack
        .count_reaches(
            "entitlement",
            "SELECT least(count(*), 6) FROM grants WHERE cause LIKE 'gift:%'",
            6,
        )
        .await;

    if Shape::under_test() == Shape::Cluster {
        stack.kill("audit").await;
    } else {
        stack.end(Signal::SIGKILL).await;
        stack.restart().await;
    }
    let accepted =
        async || Some(send(&operator, "spring", &file).await).filter(|answer| answer.status == 202);
    assert_eq!(eventually("the file to be taken again", accepted).await.text("id"), id);
    stack.sql("audit", "ALTER TABLE bulk_grant_rows DROP CONSTRAINT halfway").await;

    assert_eq!(finished(&operator, &id).await, (json!(12), json!(0)));
    assert_eq!(exports_left(&users).await, [15; 12]);
    stack.assert_clean_audit(&[]).await;
}
