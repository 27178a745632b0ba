//! Passwords, phones and TOTP, and the limits on guessing them.

use aws_lc_rs::hmac;
use serde_json::{Value, json};

use crate::harness::{Client, Device, Stack, User, at_once, fresh_phone, tally};

pub const NEW_PASSWORD: &str = "moss under the tram bridge";

/// An authenticator app. Each code is of the next step, as none works twice.
pub struct Authenticator {
    key: hmac::Key,
    next_step: i64,
    pub secret: String,
    pub recovery_codes: Vec<String>,
}

impl Authenticator {
    pub async fn set_up(user: &User) -> Self {
        let secret = user
            .post("/me/totp")
            .json(json!({"password": user.password}))
            .await
            .expect(200)
            .text("secret");
        let bytes = data_encoding::BASE32_NOPAD.decode(secret.as_bytes()).unwrap();
        let key = hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, &bytes);
        let mut app = Self { key, next_step: 0, secret, recovery_codes: Vec::new() };
        user.post("/me/totp/confirm")
            .json(json!({"code": "12345"}))
            .await
            .problem(403, "invalid-second-factor");
        let mut confirmed =
            user.post("/me/totp/confirm").json(json!({"code": app.code()})).await.expect(200);
        app.recovery_codes =
            serde_json::from_value(confirmed.json["recovery_codes"].take()).unwrap();
        app
    }

    fn code(&mut self) -> String {
        let step = self.next_step.max(chrono::Utc::now().timestamp() / 30);
        self.next_step = step + 1;
        let tag = hmac::sign(&self.key, &step.to_be_bytes()).as_ref().to_vec();
        let part = tag[usize::from(tag[19] % 16)..][..4].try_into().unwrap();
        format!("{:06}", u32::from_be_bytes(part) % (1 << 31) % 1_000_000)
    }
}

pub async fn reset_form(site: &Client, phone: &str) -> Value {
    json!({"phone": phone, "code": site.sms_code(phone, "reset_password").await, "password": NEW_PASSWORD})
}

#[tokio::test]
async fn changing_the_password_needs_the_old_one_and_signs_the_other_devices_out() {
    let user = Stack::shared().await.register().await;
    let other = user.sign_in().await;
    let change = |old: &str, new: &str| {
        user.put("/me/password").json(json!({"password": old, "new_password": new}))
    };
    change("not the password", NEW_PASSWORD).await.problem(403, "wrong-password");
    change(&user.password, &format!("{}aaaa", user.phone)).await.problem(400, "common-password");
    change(&user.password, NEW_PASSWORD).await.expect(204);

    other.assert_signed_out().await;
    user.get("/me").await.expect(200);
    user.login(&user.phone, &user.password).await.expect(401);
    user.login(&user.phone, NEW_PASSWORD).await.expect(200);
}

#[tokio::test]
async fn a_reset_shuts_everyone_else_out_and_only_a_valid_code_tells_of_an_account() {
    let stack = Stack::shared().await;
    let (user, site, nobody) = (stack.register().await, stack.site(), fresh_phone());
    let (device, (script, _)) = (user.sign_in().await, user.api_key().await);
    let reset = |form: Value| stack.api().post("/auth/password-resets").json(form);
    for phone in [&user.phone, &nobody] {
        let for_registering = stack.sms_code(phone).await;
        reset(json!({"phone": phone, "code": for_registering, "password": NEW_PASSWORD}))
            .await
            .problem(400, "invalid-code");
    }
    reset(reset_form(&site, &nobody).await).await.problem(404, "no-account");

    let form = reset_form(&site, &user.phone).await;
    let grant = reset(form.clone()).await.expect(200);
    reset(form).await.problem(400, "invalid-code");
    Device::from_grant(&user, &grant).get("/me").await.expect(200);
    device.assert_signed_out().await;
    script.get("/me").await.expect(401);
    user.login(&user.phone, NEW_PASSWORD).await.expect(200);
}

#[tokio::test]
async fn a_changed_phone_signs_in_and_the_old_one_is_free() {
    let stack = Stack::shared().await;
    let (user, other, abroad) = (stack.register().await, stack.register().await, "+447400123456");
    let change = async |phone: &str| {
        let code = stack.site().sms_code(phone, "change_phone").await;
        user.put("/me/phone")
            .json(json!({"phone": phone, "code": code, "password": user.password}))
            .await
    };
    let unproven = json!({"phone": other.phone, "password": user.password});
    user.put("/me/phone").json(unproven).await.problem(400, "invalid-code");
    change(&other.phone).await.problem(409, "phone-taken");
    user.sign_in().await;
    assert_eq!(change(abroad).await.expect(200).text("phone"), "+4474****3456");

    assert_eq!(user.login(abroad, &user.password).await.text("user_id"), user.id);
    let anew = json!({"phone": user.phone, "code": stack.sms_code(&user.phone).await, "password": NEW_PASSWORD});
    stack.api().post("/auth/register").json(anew).await.expect(201);
    // Alibaba Cloud starts a message with its signature, and Twilio does not.
    for (phone, start) in [(&*user.phone, "【Vitae"), (abroad, "Your Vitae")] {
        let inbox = stack.site().get(&format!("/sandbox/sms?phone={phone}")).await.json;
        assert!(inbox["items"][0]["body"].as_str().unwrap().starts_with(start), "{inbox}");
    }
}

#[tokio::test]
async fn with_totp_neither_the_password_nor_the_phone_is_enough_and_each_code_works_once() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let earlier = user.sign_in().await;
    let mut app = Authenticator::set_up(&user).await;
    earlier.assert_signed_out().await;
    user.post("/me/totp").json(json!({"password": user.password})).await.problem(409, "totp-on");

    let proof =
        |code: &str| json!({"phone": user.phone, "password": user.password, "second_factor": code});
    let login = |code: &str| user.post("/auth/login").json(proof(code));
    login("").await.problem(401, "second-factor-required");
    let reset =
        user.post("/auth/password-resets").json(reset_form(&stack.site(), &user.phone).await);
    reset.await.problem(401, "second-factor-required");
    for code in
        [app.code(), app.recovery_codes[0].to_lowercase().replace('-', " ").replace('o', "0")]
    {
        assert_eq!(tally(&at_once(3, |_| login(&code)).await), [(200, 1), (401, 2)]);
    }
    assert_eq!(user.get("/me").await.json["recovery_codes_left"], 9);

    let renewed = user
        .post("/me/totp/recovery-codes")
        .json(proof(&app.recovery_codes[1]))
        .await
        .expect(200)
        .json;
    user.post("/me/totp/remove")
        .json(proof(&app.recovery_codes[2]))
        .await
        .problem(403, "invalid-second-factor");
    user.post("/me/totp/remove")
        .json(proof(renewed["recovery_codes"][0].as_str().unwrap()))
        .await
        .expect(204);
    login("").await.expect(200);
}

#[tokio::test]
async fn a_site_can_demand_totp_of_operators_and_without_sms_a_command_resets_a_password() {
    let stack =
        Stack::private().without_sandbox().env("VITAE_OPERATORS_NEED_TOTP", "true").start().await;
    let (phone, api) = (fresh_phone(), stack.api());
    let grant = api
        .post("/auth/register")
        .json(json!({"phone": phone, "password": NEW_PASSWORD}))
        .await
        .expect(201);
    let device = Device::from_grant(&api, &grant);
    let user = User::from_grant(&stack.site(), &grant, phone.clone(), NEW_PASSWORD.into());
    stack.run(&["operator", "grant", &phone]).await;
    let device = device.refreshed().await;
    device.get("/admin/actions").await.problem(403, "operators-only");
    assert_eq!(device.get("/me").await.json["operator_needs_totp"], true);
    Authenticator::set_up(&user).await;
    device.refreshed().await.get("/admin/actions").await.expect(200);
    user.post("/me/totp/remove")
        .json(json!({"password": NEW_PASSWORD}))
        .await
        .problem(409, "totp-required");

    let uncoded = json!({"phone": phone, "code": "", "password": NEW_PASSWORD});
    api.post("/auth/password-resets").json(uncoded).await.problem(409, "sms-not-set-up");
    let printed = stack.run(&["account", "reset-password", &phone, "--remove-totp"]).await;
    api.login(&phone, NEW_PASSWORD).await.problem(401, "invalid-credentials");
    api.login(&phone, printed.lines().last().unwrap()).await.expect(200);
    device.ask_to_refresh().await.expect(401);
}

#[tokio::test]
async fn guesses_and_sms_are_limited_by_phone_by_address_and_by_day() {
    let limits = [
        ("VITAE_RATE_LIMITS", "on"),
        ("VITAE_SIGN_INS_PER_MINUTE", "10000"),
        ("VITAE_TRUSTED_PROXIES", "127.0.0.1"),
        ("VITAE_SMS_DAILY_CAP", "73"),
        ("VITAE_ARGON2_MEMORY_KIB", "64"),
    ];
    let stack = Stack::private().envs(limits).start().await;
    let (user, api) = (stack.register().await, stack.api());
    let from = |host: usize, path: &str| {
        api.post(path).header("x-forwarded-for", format!("192.0.2.{host}"))
    };
    let login = |host, phone: &str, password: &str| {
        from(host, "/auth/login").json(json!({"phone": phone, "password": password}))
    };

    for phone in [&user.phone, &fresh_phone()] {
        assert_eq!(
            tally(&at_once(14, |_| login(1, phone, "a guess")).await),
            [(401, 10), (429, 4)]
        );
    }
    assert!(
        login(1, &user.phone, &user.password)
            .await
            .problem(429, "rate-limited")
            .header("retry-after")
            .is_some()
    );
    for _ in 0..12 {
        login(2, &user.phone, &user.password).await.expect(200);
    }
    assert_eq!(
        tally(&at_once(45, |n| login(10 + n, &user.phone, "a guess")).await),
        [(401, 40), (429, 5)]
    );
    assert_eq!(
        tally(&at_once(103, |_| login(3, &fresh_phone(), "a guess")).await),
        [(401, 100), (429, 3)]
    );

    let app = Authenticator::set_up(&user).await;
    let remove = |code: &str| {
        user.post("/me/totp/remove").json(json!({"password": user.password, "second_factor": code}))
    };
    for _ in 0..8 {
        remove("AAAAA-AAAAA").await.problem(403, "invalid-second-factor");
    }
    remove(&app.recovery_codes[0]).await.problem(429, "rate-limited");

    let sms = |host, phone: &str| {
        from(host, "/auth/sms-codes").json(json!({"phone": phone, "purpose": "reset_password"}))
    };
    let pestered = fresh_phone();
    for host in 0..11 {
        sms(100 + host, &pestered).await.expect(if host < 10 { 202 } else { 429 });
        stack.sql("user", "UPDATE sms_codes SET sent_at = sent_at - interval '2 minutes'").await;
    }
    assert_eq!(tally(&at_once(63, |_| sms(4, &fresh_phone())).await), [(202, 60), (429, 3)]);
    assert_eq!(tally(&at_once(4, |n| sms(5 + n, &fresh_phone())).await), [(202, 2), (429, 2)]);
    sms(9, &fresh_phone()).await.problem(429, "sms-cap-reached");
}

#[tokio::test]
async fn each_decryption_of_a_phone_is_logged_and_an_operator_must_give_a_reason() {
    let stack = Stack::shared().await;
    let (operator, user) = (stack.operator().await, stack.register().await);
    let path = format!("/admin/users/{}/phone", user.id);
    let reads =
        async || operator.get(&format!("{path}-reads")).await.expect(200).json["items"].take();
    user.get("/me").await.expect(200);
    let found = operator.post("/admin/search").json(json!({"query": user.phone})).await.json;
    assert!(found["user"]["phone"].as_str().unwrap().contains("****"));
    operator.post(&path).json(json!({"reason": " "})).await.problem(422, "reason-required");
    assert_eq!(reads().await, json!([]));

    user.buy("exports-10").await;
    stack
        .count_reaches(
            "user",
            &format!(
                "SELECT count(*) FROM sms_queue WHERE user_id = {} AND state = 'sent'",
                user.id
            ),
            1,
        )
        .await;
    assert_eq!(
        operator.post(&path).json(json!({"reason": "Asked for a call"})).await.text("phone"),
        user.phone
    );
    let reads = reads().await;
    assert_eq!(
        json!([reads[0]["purpose"], reads[0]["operator_id"], reads[1]["purpose"]]),
        json!(["reveal", operator.id, "sms"])
    );
    let logged = format!(
        "SELECT count(*) FROM operator_actions WHERE target = '{}' AND reason = 'Asked for a call'",
        user.id
    );
    assert_eq!(stack.count("audit", &logged).await, 1);
}
