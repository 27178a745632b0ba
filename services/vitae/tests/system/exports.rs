//! Exports, and what they cost.

use std::process::Command;

use nix::sys::signal::Signal;
use serde_json::json;

use crate::harness::{Answer, Stack, User, at_once, eventually, fresh_key, processes};
use crate::resumes::{create, edit};

pub fn pdf_text(pdf: &[u8]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, pdf).unwrap();
    let output =
        Command::new("pdftotext").arg(file.path()).arg("-").output().expect("Poppler runs");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

async fn new_user(stack: &Stack) -> User {
    let user = stack.register().await;
    user.wait_for_exports(5).await;
    user
}

pub async fn resume_of(user: &User, name: &str) -> String {
    create(user, json!({"document": {"basics": {"name": name}}})).await
}

async fn resumes(user: &User, count: usize) -> Vec<String> {
    at_once(count, |n| async move { resume_of(user, &format!("Person {n}")).await }).await
}

async fn export_with(user: &User, path: &str, format: &str, key: &str) -> Answer {
    user.post(&format!("{path}/exports")).key(key).json(json!({"format": format})).await
}

pub async fn export(user: &User, path: &str, format: &str) -> Answer {
    export_with(user, path, format, &fresh_key()).await
}

async fn left(user: &User) -> u64 {
    user.get("/entitlements").await.json["exports_left"].as_u64().unwrap()
}

fn with_status(answers: &[Answer], status: u16) -> usize {
    answers.iter().filter(|answer| answer.status == status).count()
}

/// The renderer processes of a private stack.
fn renderers(stack: &Stack) -> Vec<u32> {
    let is_renderer = |pid: &u32| {
        let listing = Command::new("ps").args(["-o", "args=", "-p", &pid.to_string()]).output();
        listing.unwrap().stdout.ends_with(b" renderer\n")
    };
    processes::family(stack.pid("vitae")).into_iter().filter(is_renderer).collect()
}

/// A user with four exports left, and a resume whose export will wait on a frozen renderer.
async fn freeze_renderer(stack: &Stack) -> (User, String) {
    let user = new_user(stack).await;
    export(&user, &resume_of(&user, "Warm").await, "pdf").await.expect(200);
    processes::signal(&renderers(stack), Signal::SIGSTOP);
    let path = resume_of(&user, "Frozen").await;
    (user, path)
}

#[tokio::test]
async fn fifty_exports_with_five_left_give_five_files() {
    let user = new_user(Stack::shared().await).await;
    let paths = resumes(&user, 50).await;
    let answers = at_once(50, |n| export(&user, &paths[n], "pdf")).await;

    assert_eq!((with_status(&answers, 200), with_status(&answers, 402)), (5, 45));
    for (n, answer) in answers.iter().enumerate().filter(|(_, answer)| answer.status == 200) {
        assert_eq!(pdf_text(&answer.bytes).trim(), format!("Person {n}"));
    }
    assert_eq!(left(&user).await, 0);
    for free in ["json-resume", "markdown"] {
        export(&user, &paths[0], free).await.expect(200);
    }
}

#[tokio::test]
async fn fifty_exports_with_enough_left_all_wait_their_turn() {
    let user = new_user(Stack::shared().await).await;
    user.buy("pro-month").await;
    user.wait_for_exports(55).await;
    let paths = resumes(&user, 50).await;
    let answers = at_once(50, |n| export(&user, &paths[n], "pdf")).await;
    assert_eq!((with_status(&answers, 200), left(&user).await), (50, 5));
}

#[tokio::test]
async fn a_resume_is_charged_again_only_when_its_print_changes() {
    let user = new_user(Stack::shared().await).await;
    let path = resume_of(&user, "Before").await;
    export(&user, &path, "pdf").await.expect(200);
    edit(&user, &path, |d| d["title"] = "Renamed".into()).await.expect(200);
    export(&user, &path, "pdf").await.expect(200);
    assert!(export(&user, &path, "docx").await.expect(200).bytes.starts_with(b"PK"));
    assert_eq!(left(&user).await, 4);

    edit(&user, &path, |d| d["basics"]["name"] = "After".into()).await.expect(200);
    export(&user, &path, "docx").await.expect(200);
    assert_eq!(left(&user).await, 3);
    assert_eq!(pdf_text(&export(&user, &path, "pdf").await.bytes).trim(), "After");
}

#[tokio::test]
async fn one_key_gives_one_file_under_a_readable_name() {
    let user = new_user(Stack::shared().await).await;
    let path = create(&user, json!({"example": true, "title": "简 \"Zoë\" 1/2\r\n"})).await;
    user.post(&format!("{path}/exports")).json(json!({"format": "pdf"})).await.expect(400);

    let key = fresh_key();
    let mut answers = at_once(20, |_| export_with(&user, &path, "pdf", &key)).await;
    edit(&user, &path, |d| *d = json!({"title": "Other"})).await.expect(200);
    answers.push(export_with(&user, &path, "pdf", &key).await);

    let name =
        r#"attachment; filename="_ Zo_ 1-2.pdf"; filename*=UTF-8''%E7%AE%80%20Zo%C3%AB%201-2.pdf"#;
    for answer in &answers {
        assert!(answer.status == 200 && answer.bytes == answers[0].bytes, "{}", answer.status);
        assert_eq!(answer.header("content-disposition"), Some(name));
        assert_eq!(answer.header("content-type"), Some("application/pdf"));
    }
    assert_eq!(answers.iter().filter(|a| a.header("idempotent-replayed").is_none()).count(), 1);
    export_with(&user, &path, "markdown", &key).await.expect(422);
    assert_eq!(left(&user).await, 4);
}

#[tokio::test]
async fn a_premium_template_needs_a_membership_and_the_refusal_is_not_remembered() {
    let user = new_user(Stack::shared().await).await;
    let path = create(&user, json!({"document": {"design": {"template": "sidebar"}}})).await;
    let key = fresh_key();
    export_with(&user, &path, "pdf", &key).await.expect(402);
    assert_eq!(left(&user).await, 5);

    user.buy("pro-month").await;
    user.wait_for_exports(55).await;
    export_with(&user, &path, "pdf", &key).await.expect(200);
}

#[tokio::test]
async fn a_resume_that_cannot_be_laid_out_costs_nothing() {
    let user = new_user(Stack::shared().await).await;
    let summary = json!([{"text": "a\n".repeat(4_000)}]);
    let path = create(&user, json!({"document": {"basics": {"summary": summary}}})).await;
    let refusal = export(&user, &path, "pdf").await.expect(422);
    assert!(refusal.text("detail").contains("the limit is 50"), "{refusal:?}");
    assert_eq!(left(&user).await, 5);
}

#[tokio::test]
async fn a_full_queue_refuses_for_free_and_an_export_outlives_its_client() {
    let stack = Stack::private().env("VITAE_RENDER_QUEUE", "1").start().await;
    let (user, path) = freeze_renderer(&stack).await;
    let key = fresh_key();
    // The client hangs up once its export is reserved.
    tokio::select! {
        early = export_with(&user, &path, "pdf", &key) => panic!("{early:?}"),
        () = user.wait_for_exports(3) => {}
    }

    let refusal = export(&user, &resume_of(&user, "Late").await, "pdf").await.expect(503);
    assert!(refusal.header("retry-after").is_some());

    // With every renderer stuck, an oversize resume is still refused, and checkout still sells.
    let bullets: Vec<_> = (0..201).map(|n| json!({"id": format!("b{n}")})).collect();
    let oversize = json!({"document": {"basics": {"bullets": bullets}}});
    user.post("/resumes/preview").json(oversize).await.problem(422, "invalid-resume");
    stack.register().await.buy("exports-10").await;

    processes::signal(&renderers(&stack), Signal::SIGCONT);
    let repeat = export_with(&user, &path, "pdf", &key).await.expect(200);
    assert_eq!(repeat.header("idempotent-replayed"), Some("true"));
    assert_eq!((pdf_text(&repeat.bytes).trim(), left(&user).await), ("Frozen", 3));
}

#[tokio::test]
async fn a_stuck_renderer_is_killed_and_its_export_is_given_back() {
    let stack = Stack::private().env("VITAE_RENDER_TIMEOUT", "8s").start().await;
    let (user, path) = freeze_renderer(&stack).await;
    let stuck = renderers(&stack);
    assert_eq!(stuck.len(), 1);

    export(&user, &path, "pdf").await.expect(422);
    assert_eq!(left(&user).await, 4);
    eventually("its end", async || processes::live_among(&stuck).is_empty().then_some(())).await;
    export(&user, &path, "pdf").await.expect(200);
}
