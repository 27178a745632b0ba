//! Flags, variables and the TOML file.

use crate::harness::Stack;

fn file(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

#[tokio::test]
async fn a_flag_wins_over_a_variable_which_wins_over_the_file() {
    let config = file(
        "sandbox = true\nfree_exports = 1\ndefault-region = 'FR'\nmax_body_bytes = 300\ntrusted_proxies = ['10.0.0.0/8', '::1']",
    );
    let setup = Stack::private()
        .without_sandbox()
        .flag("--config", config.path())
        .flag("--free-exports", "3");
    let stack =
        setup.env("VITAE_FREE_EXPORTS", "2").env("VITAE_DEFAULT_REGION", "DE").start().await;
    assert_eq!(stack.register().await.get("/entitlements").await.json["exports_left"], 3);
    assert_eq!(stack.api().get("/site").await.text("default_region"), "DE");
    stack.api().post("/auth/login").body(vec![b' '; 301]).await.problem(413, "too-large");
}

#[tokio::test]
async fn a_mistake_in_the_file_is_named() {
    for (text, cause) in [
        ("prot = 80", "no setting `prot`"),
        ("refund_window = 'soon'", "--refund-window"),
        ("a = ", "at byte"),
    ] {
        let config = file(text);
        let message = Stack::private().flag("--config", config.path()).refusal().await;
        assert!(message.contains(cause), "{message}");
    }
}
