//! The sandbox is held to clients that were not written for it, and to its own checks.

use chrono::Utc;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::harness::{Client, Stack};
use crate::notifications::rsa_sign;

#[tokio::test]
async fn the_python_clients_of_the_providers_drive_the_sandbox() {
    // Their payments are strangers to Vitae, and would be findings in the shared stack's audit.
    let stack = Stack::private().start().await;
    let python =
        servers::programs::tools_folder().unwrap().join("provider-clients/venv/bin/python");
    for script in ["drive_wechat.py", "drive_stripe.py", "drive_alibaba.py"] {
        let run = Command::new(&python)
            .arg(format!("{}/tests/clients/{script}", env!("CARGO_MANIFEST_DIR")))
            .arg(stack.data_dir().join("sandbox"))
            .env_clear()
            .env("NO_PROXY", "*")
            .env("ALIBABA_CLOUD_ECS_METADATA_DISABLED", "true")
            .output();
        let output = run.await.expect("the clients are installed, as `./dev test` does");
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

#[tokio::test]
async fn the_sandbox_refuses_a_bad_signature() {
    let keys = Stack::shared().await.wechat();
    let text = |name: &str| keys[name].as_str().unwrap();
    let target = format!("/v3/pay/transactions/out-trade-no/nothing?mchid={}", text("mchid"));
    let code = async |key: &Value, signed_target: &str, age_secs: i64| {
        let timestamp = Utc::now().timestamp() - age_secs;
        let signature = rsa_sign(key, &format!("GET\n{signed_target}\n{timestamp}\nonce\n\n"));
        let authorization = format!(
            r#"WECHATPAY2-SHA256-RSA2048 signature="{signature}",mchid="{}",serial_no="{}",nonce_str="once",timestamp="{timestamp}""#,
            text("mchid"),
            text("merchant_serial"),
        );
        let request = Client::new(text("base_url").to_owned()).get(&target);
        request.header("Authorization", authorization).await.text("code")
    };

    let (merchant, other) = (&keys["merchant_private_key"], &keys["platform_private_key"]);
    assert_eq!(code(merchant, &target, 0).await, "ORDER_NOT_EXIST");
    assert_eq!(code(other, &target, 0).await, "SIGN_ERROR");
    assert_eq!(code(merchant, "/v3/pay/transactions/out-trade-no/nothing", 0).await, "SIGN_ERROR");
    assert_eq!(code(merchant, &target, 400).await, "SIGN_ERROR");
}

#[tokio::test]
async fn the_sandbox_refuses_a_wrong_twilio_token() {
    let stack = Stack::shared().await;
    let account = std::fs::read(stack.data_dir().join("sandbox/twilio.json")).unwrap();
    let account: Value = serde_json::from_slice(&account).unwrap();
    let text = |name: &str| account[name].as_str().unwrap();
    let phone = crate::harness::fresh_phone();
    let send = async |token: &str, body: &str| {
        let url = format!(
            "{}/2010-04-01/Accounts/{}/Messages.json",
            text("base_url"),
            text("account_sid")
        );
        let request = reqwest::Client::builder().no_proxy().build().unwrap().post(url);
        let form = [("To", &*phone), ("From", text("from")), ("Body", body)];
        request
            .basic_auth(text("account_sid"), Some(token))
            .form(&form)
            .send()
            .await
            .unwrap()
            .status()
    };

    assert_eq!(send("guess", "refused").await, 401);
    assert_eq!(send(text("auth_token"), "Order 12345678: use 204060.").await, 201);
    let inbox = stack.site().get(&format!("/sandbox/sms?phone={phone}")).await.expect(200);
    let codes: Vec<_> =
        inbox.json["items"].as_array().unwrap().iter().map(|it| &it["code"]).collect();
    assert_eq!(codes, [&json!("204060")]);
}
