//! Registration and sign-in.

use serde_json::{Value, json};

use crate::harness::{Answer, Shape, Stack, Tripwire, at_once, fresh_phone, tally};

const PASSWORD: &str = "a lantern by the quay";
const USERS: &str = "SELECT count(*) FROM users";
const WALLETS: &str = "SELECT count(*) FROM wallets";

async fn form(stack: &Stack, phone: &str) -> Value {
    json!({"phone": phone, "code": stack.sms_code(phone).await, "password": PASSWORD})
}

async fn register(stack: &Stack, form: &Value) -> Answer {
    stack.api().post("/auth/register").json(form.clone()).await
}

async fn login(stack: &Stack, phone: &str, password: &str) -> Answer {
    stack.api().post("/auth/login").json(json!({"phone": phone, "password": password})).await
}

fn with(form: &Value, field: &str, value: &str) -> Value {
    let mut form = form.clone();
    form[field] = value.into();
    form
}

#[tokio::test]
async fn fifty_registrations_of_one_phone_give_one_user_and_one_wallet() {
    let stack = Stack::private().env("VITAE_ORPHAN_WALLET_GRACE", "20s").start().await;
    let form = form(&stack, "+8613700010000").await;
    let spellings = ["137 0001 0000", "137-0001-0000", "+8613700010000"];
    let answers = at_once(50, |n| {
        stack.api().post("/auth/register").json(with(&form, "phone", spellings[n % 3]))
    })
    .await;
    assert_eq!(tally(&answers), [(201, 1), (409, 49)]);
    assert_eq!(stack.count("user", USERS).await, 1);

    let signed_in = login(&stack, "13700010000", PASSWORD).await.expect(200);
    let user = stack.api().with_token(&signed_in.text("access_token"));
    assert_eq!(user.get("/me").await.text("phone"), "+86137****0000");
    assert_eq!(user.get("/entitlements").await.json["exports_left"], 5);
    stack.count_reaches("wallet", "SELECT count(*) FROM wallets WHERE NOT swept", 0).await;
    assert_eq!(stack.count("wallet", WALLETS).await, 1);
    user.get("/wallet").await.expect(200);
}

#[tokio::test]
async fn a_refused_form_names_its_cause_and_leaves_the_code_usable() {
    let (stack, phone) = (Stack::shared().await, fresh_phone());
    let form = form(stack, &phone).await;
    register(stack, &with(&form, "phone", "12345")).await.problem(400, "invalid-phone");
    register(stack, &with(&form, "password", "fourteen chars")).await.problem(400, "weak-password");
    register(stack, &with(&form, "password", "password1234567890"))
        .await
        .problem(400, "common-password");
    register(stack, &with(&form, "code", "")).await.problem(400, "invalid-code");
    assert_eq!(stack.sms_code(&phone).await, form["code"], "asking again sends the same code");
    register(stack, &form).await.expect(201);

    register(stack, &with(&form, "code", "wrong")).await.problem(400, "invalid-code");
    register(stack, &self::form(stack, &phone).await).await.problem(409, "phone-taken");
}

#[tokio::test]
async fn five_wrong_guesses_void_a_code() {
    let (stack, phone) = (Stack::shared().await, fresh_phone());
    let guessed = form(stack, &phone).await;
    at_once(5, |n| stack.api().post("/auth/register").json(with(&guessed, "code", &n.to_string())))
        .await;
    register(stack, &guessed).await.problem(400, "invalid-code");
    register(stack, &form(stack, &phone).await).await.expect(201);
}

#[tokio::test]
async fn a_wrong_password_and_an_unknown_phone_get_the_same_answer() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let wrong = login(stack, &user.phone, PASSWORD).await.problem(401, "invalid-credentials");
    let unknown = login(stack, &fresh_phone(), PASSWORD).await.problem(401, "invalid-credentials");
    assert_eq!(wrong.json["detail"], unknown.json["detail"]);
    assert_eq!(login(stack, &user.phone, &user.password).await.text("user_id"), user.id);
}

#[tokio::test]
async fn a_hash_made_at_a_lower_cost_is_replaced_at_sign_in() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let cheap = crypto::Passwords::new(crypto::PasswordCost { memory_kib: 64, passes: 1 }).unwrap();
    let downgrade =
        sqlx::query("UPDATE accounts SET password_hash = $2 WHERE user_id = $1::bigint")
            .bind(&user.id);
    downgrade
        .bind(cheap.hash(&PASSWORD.into()).await.unwrap())
        .execute(&stack.db("user").await)
        .await
        .unwrap();
    login(stack, &user.phone, PASSWORD).await.expect(200);
    let current = format!(
        "SELECT count(*) FROM accounts WHERE user_id = {} AND password_hash LIKE '$argon2id$v=19$m=19456,t=2,p=1$%'",
        user.id
    );
    assert_eq!(stack.count("user", &current).await, 1);
    login(stack, &user.phone, PASSWORD).await.expect(200);
}

#[tokio::test]
async fn with_the_wallet_service_down_registration_leaves_no_user() {
    let stack = Stack::private().env("VITAE_CALL_TIMEOUT", "2s").start().await;
    let form = form(&stack, &fresh_phone()).await;
    // In one process there is no wallet process to stop, so its database refuses.
    let refusing = match Shape::under_test() {
        Shape::Single => Some(stack.tripwire("wallet.wallets", "true", Tripwire::FAIL).await),
        Shape::Cluster => None,
    };
    if refusing.is_none() {
        stack.pause("wallet");
    }
    register(&stack, &form).await.problem(503, "unavailable");
    assert_eq!(stack.count("user", USERS).await, 0);

    match refusing {
        Some(tripwire) => tripwire.remove().await,
        None => stack.resume("wallet"),
    }
    register(&stack, &form).await.expect(201);
}

#[tokio::test]
async fn a_failed_user_creation_leaves_only_an_orphan_wallet_and_the_sweep_removes_it() {
    let stack = Stack::private().env("VITAE_ORPHAN_WALLET_GRACE", "30s").start().await;
    let kept = stack.register().await;
    let failing = stack.tripwire("user.users", "true", Tripwire::FAIL).await;
    let form = form(&stack, &fresh_phone()).await;
    register(&stack, &form).await.problem(500, "internal");
    assert_eq!((stack.count("user", USERS).await, stack.count("wallet", WALLETS).await), (1, 2));

    let age = sqlx::query("UPDATE wallets SET created_at = created_at - interval '1 hour'");
    age.execute(&stack.db("wallet").await).await.unwrap();
    stack.count_reaches("wallet", WALLETS, 1).await;
    kept.get("/wallet").await.expect(200);
    failing.remove().await;
    register(&stack, &form).await.expect(201);
}

#[tokio::test]
async fn a_registration_slower_than_the_sweep_fails_and_makes_no_user_without_a_wallet() {
    let stack = Stack::private().env("VITAE_ORPHAN_WALLET_GRACE", "1s").start().await;
    let until_swept =
        "WHILE NOT EXISTS (SELECT FROM user_id_claims WHERE user_id = NEW.user_id) LOOP
                           PERFORM pg_sleep(0.05);
                       END LOOP";
    stack.tripwire("user.user_id_claims", "NOT NEW.abandoned", until_swept).await;
    register(&stack, &form(&stack, &fresh_phone()).await).await.problem(503, "unavailable");
    stack.count_reaches("wallet", WALLETS, 0).await;
    assert_eq!(stack.count("user", USERS).await, 0);
}

#[tokio::test]
async fn with_no_provider_sign_up_needs_no_code_and_everything_is_free() {
    let stack = Stack::private().without_sandbox().env("VITAE_DEFAULT_REGION", "us").start().await;
    let signed_in = register(&stack, &json!({"phone": "(415) 555-2671", "password": PASSWORD}))
        .await
        .expect(201);
    let user = stack.api().with_token(&signed_in.text("access_token"));
    assert_eq!(user.get("/me").await.text("phone"), "+141****2671");
    assert_eq!(user.get("/products").await.json["items"], json!([]));
    stack.site().get("/sandbox/sms?phone=%2B14155552671").await.problem(404, "not-found");
    let experiment =
        stack.site().post("/sandbox/experiments").json(json!({"experiment": "hot_key"}));
    experiment.await.problem(404, "not-found");
    for n in 0..6 {
        let premium = json!({"document": {"basics": {"name": format!("Person {n}")}, "design": {"template": "sidebar"}}});
        let id = user
            .post("/resumes")
            .key(format!("new {n}"))
            .json(premium)
            .await
            .expect(201)
            .text("id");
        user.post(&format!("/resumes/{id}/exports"))
            .key(id)
            .json(json!({"format": "pdf"}))
            .await
            .expect(200);
    }
}
