//! What the gateway lets through, and what it answers itself.

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::harness::{Stack, at_once, fresh_phone, tally};

/// Sends a request line as written, which an HTTP client would tidy up first.
async fn raw_status(stack: &Stack, request_line: &str, token: &str) -> String {
    let mut socket =
        tokio::net::TcpStream::connect(stack.url().trim_start_matches("http://")).await.unwrap();
    let head = format!(
        "{request_line} HTTP/1.1\r\nhost: x\r\nauthorization: Bearer {token}\r\nconnection: close\r\n\r\n"
    );
    socket.write_all(head.as_bytes()).await.unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).await.unwrap();
    answer[9..12].to_owned()
}

#[tokio::test]
async fn the_committed_openapi_document_is_the_one_that_is_served() {
    let served = Stack::shared().await.site().get("/openapi.json").await.expect(200).json;
    let committed: Value =
        serde_json::from_str(include_str!("../../../../frontend/openapi.json")).unwrap();
    assert!(served == committed, "run `cargo run -- openapi > frontend/openapi.json`");
}

#[tokio::test]
async fn internal_routes_and_headers_cannot_be_used_from_outside() {
    let stack = Stack::shared().await;
    let (user, other) = (stack.register().await, stack.register().await);
    assert_eq!(user.get("/me").header("x-vitae-user", &other.id).await.text("user_id"), user.id);
    user.get("/admin/orders")
        .header("x-vitae-operator", &user.id)
        .await
        .problem(403, "operators-only");

    let login = json!({"phone": user.phone, "password": user.password});
    let token = stack.api().post("/auth/login").json(login).await.text("access_token");
    for path in [
        "/internal/wallets/create",
        "/api/v1/../../internal/wallets/create",
        "/api/v1/orders/%2e%2e/cancel",
        r"/api/v1/orders/..\..\..\internal\orders\refund/cancel",
        "/v3/pay/transactions/native",
    ] {
        assert_eq!(raw_status(stack, &format!("POST {path}"), &token).await, "404", "{path}");
    }
    let escape = r"GET /api/v1/orders/..\..\..\readyz";
    assert_eq!(raw_status(stack, escape, &token).await, "404");
}

#[tokio::test]
async fn a_bad_request_is_a_problem_that_names_its_cause_and_its_id() {
    let api = Stack::shared().await.api();
    let malformed =
        api.post("/auth/login").body("{\"phone\": ").await.problem(400, "malformed-json");
    assert!(malformed.text("detail").contains("line 1 column"));
    assert_eq!(malformed.header("x-request-id"), Some(malformed.text("request_id").as_str()));
    let incomplete =
        api.post("/auth/login").json(json!({"phone": "1"})).await.problem(422, "invalid-request");
    assert!(incomplete.text("detail").contains("missing field `password`"));
    api.post("/auth/login").body("[".repeat(100_000)).await.expect(422);
    let oversize =
        api.post("/auth/login").body(vec![b' '; 12 << 20]).await.problem(413, "too-large");
    assert!(oversize.text("detail").contains("limit of"));
    api.get("/auth/login").await.problem(405, "method-not-allowed");
    api.get("/nothing").await.problem(404, "not-found");
}

#[tokio::test]
async fn the_web_app_and_the_docs_load_nothing_from_another_host() {
    let site = Stack::shared().await.site();
    for path in ["/", "/resumes/any", "/docs"] {
        let page = site.get(path).await.expect(200);
        assert!(page.header("content-security-policy").unwrap().starts_with("default-src 'self'"));
        let html = String::from_utf8(page.bytes).unwrap();
        assert!(html.contains("<script") && !html.contains("=\"http"), "{html}");
    }
    site.get("/docs/swagger-ui-bundle.js").await.expect(200);
    site.get("/assets/gone.js").await.expect(404);
    site.get("/healthz").await.expect(200);
    site.get("/readyz").await.expect(200);
}

#[tokio::test]
async fn rate_limits_hold_each_client_apart_and_say_when_to_come_back() {
    let setup =
        Stack::private().env("VITAE_RATE_LIMITS", "on").env("VITAE_REQUESTS_PER_SECOND", "1");
    let stack = setup.env("VITAE_SIGN_INS_PER_MINUTE", "8").start().await;
    let (eager, calm) = (stack.register().await, stack.register().await);
    let answers = at_once(60, |_| eager.get("/me")).await;
    assert!(matches!(tally(&answers)[..], [(200, 10..), (429, _)]), "{:?}", tally(&answers));
    assert!(
        answers.iter().all(|answer| answer.status == 200 || answer.header("retry-after").is_some())
    );
    calm.get("/me").await.expect(200);

    let ask = |phone: &str| {
        stack.api().post("/auth/sms-codes").json(json!({"phone": phone, "purpose": "register"}))
    };
    let phone = fresh_phone();
    ask(&phone).await.expect(202);
    ask(&phone).await.problem(429, "repeated-request");
    ask(&format!(" {phone}")).await.problem(429, "rate-limited");
    let disguised =
        at_once(20, |n| ask(&fresh_phone()).header("x-forwarded-for", format!("192.0.2.{n}")))
            .await;
    assert!(disguised.iter().filter(|answer| answer.status == 202).count() <= 8);
}
