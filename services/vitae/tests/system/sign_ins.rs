//! Refresh tokens, devices and API keys.

use serde_json::json;

use crate::harness::{Device, Stack, at_once, eventually, fresh_key};

#[tokio::test]
async fn tabs_may_refresh_together_but_an_old_cookie_ends_its_sign_in() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let grant = user.login(&user.phone, &user.password).await;
    assert!(
        grant
            .header("set-cookie")
            .unwrap()
            .contains("; HttpOnly; SameSite=Strict; Path=/api/v1/auth")
    );
    assert_eq!(grant.json["expires_in_seconds"], 900);
    let first = Device::from_grant(&user, &grant);

    let tabs = at_once(8, |_| first.refreshed()).await;
    assert!(tabs.iter().all(|tab| tab.cookie == tabs[0].cookie && tab.cookie != first.cookie));
    let newest = tabs[0].refreshed().await;
    let mut forged = newest.clone();
    forged.cookie = newest.cookie.replace(".2.", ".0.");
    forged.ask_to_refresh().await.expect(401);
    newest.get("/me").await.expect(200);

    first.ask_to_refresh().await.expect(401);
    newest.assert_signed_out().await;
    user.get("/me").await.expect(200);
}

#[tokio::test]
async fn a_replaced_cookie_is_let_off_for_a_moment_only_and_an_idle_sign_in_lapses() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let age = async |by: &str| {
        let older = format!(
            "UPDATE sign_ins SET refreshed_at = now() - interval '{by}' WHERE user_id = {}",
            user.id
        );
        stack.sql("user", &older).await;
    };
    let (stolen, idle) = (user.sign_in().await, user.sign_in().await);
    let owner = stolen.refreshed().await;
    age("1 minute").await;
    stolen.ask_to_refresh().await.expect(401);
    owner.assert_signed_out().await;

    let idle = idle.refreshed().await;
    age("30 days 1 minute").await;
    idle.ask_to_refresh().await.expect(401);
}

#[tokio::test]
async fn devices_are_listed_and_signed_out_one_by_one_or_all_at_once() {
    let user = Stack::shared().await.register().await;
    let form = json!({"phone": user.phone, "password": user.password});
    user.post("/auth/login")
        .header("sec-fetch-site", "cross-site")
        .json(form.clone())
        .await
        .problem(403, "cross-site");
    let grant = user.post("/auth/login").header("user-agent", "Tablet/1").json(form).await;
    let (tablet, laptop, desk) =
        (Device::from_grant(&user, &grant), user.sign_in().await, user.sign_in().await);

    let listed = tablet.get("/me/sign-ins").await.json["items"].take();
    assert_eq!(listed.as_array().unwrap().len(), 4);
    assert_eq!(
        json!([listed[0]["user_agent"], listed[0]["address"], listed[0]["current"]]),
        json!(["Tablet/1", "127.0.0.1", true])
    );
    laptop.delete(&format!("/me/sign-ins/{}", listed[0]["id"].as_str().unwrap())).await.expect(204);
    tablet.assert_signed_out().await;

    let out = laptop.post("/auth/logout").header("cookie", &laptop.cookie).await.expect(204);
    assert!(out.header("set-cookie").unwrap().contains("Max-Age=0"));
    laptop.assert_signed_out().await;

    user.delete("/me/sign-ins").await.expect(204);
    desk.assert_signed_out().await;
    user.get("/me").await.expect(401);
}

#[tokio::test]
async fn an_api_key_acts_for_its_owner_until_revoked_but_cannot_manage_the_account() {
    let user = Stack::shared().await.register().await;
    user.post("/me/api-keys")
        .json(json!({"name": "x", "password": "a guess"}))
        .await
        .problem(403, "wrong-password");
    let (script, id) = user.api_key().await;
    script.post("/resumes").key(fresh_key()).await.expect(201);
    assert_eq!(script.get("/me").await.text("user_id"), user.id);
    for path in ["/me/api-keys", "/me/sign-ins", "/me/data", "/me/erasure"] {
        script.get(path).await.problem(403, "sign-in-required");
    }
    let listed = user.get("/me/api-keys").await.json["items"][0].take();
    assert!(
        listed["name"] == "Script"
            && listed["last_used_at"].is_string()
            && listed.get("key").is_none()
    );

    user.delete(&format!("/me/api-keys/{id}")).await.expect(204);
    script.get("/resumes").await.problem(401, "unauthenticated");
}

#[tokio::test]
async fn revoking_the_operator_role_ends_the_tokens_that_name_it() {
    let stack = Stack::shared().await;
    let operator = stack.operator().await;
    operator.get("/admin/actions").await.expect(200);
    stack.run(&["operator", "revoke", &operator.phone]).await;
    eventually("the token to end", async || {
        (operator.get("/admin/actions").await.status == 401).then_some(())
    })
    .await;
    operator.sign_in().await.get("/admin/actions").await.problem(403, "operators-only");
}
