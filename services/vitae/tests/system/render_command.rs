//! `vitae render`, `vitae licences` and the renderer process, with no server.

use std::fs;
use std::process::Stdio;

use serde_json::json;
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};

use crate::exports::pdf_text;
use crate::harness::eventually;

const RESUME: &str = r#"{"basics": {"name": "Ode Marsh 周芷晴", "label": "Lamp keeper", "email": "ode@example.org", "x": 1}}"#;

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("in.json"), RESUME).unwrap();
    folder
}

/// What it printed: `Ok` if it succeeded.
async fn vitae(folder: &TempDir, args: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vitae"));
    let output =
        command.args(args.split(' ')).current_dir(folder).env_clear().output().await.unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() { Ok(said) } else { Err(said) }
}

#[tokio::test]
async fn a_file_renders_in_any_template_and_warnings_are_shown() {
    let folder = folder();
    let text = || pdf_text(&fs::read(folder.path().join("out.pdf")).unwrap());
    let said = vitae(&folder, "render in.json -o out.pdf").await.unwrap();
    assert!(said.contains("`basics.x` is not printed"), "{said}");
    assert!(text().contains("Ode Marsh 周芷晴") && !text().contains("Contact"));

    vitae(&folder, "render in.json -o out.pdf --template sidebar").await.unwrap();
    assert!(text().contains("Contact"));
}

#[tokio::test]
async fn a_failure_names_its_cause_and_harms_no_file() {
    let folder = folder();
    let at = |name| folder.path().join(name);
    fs::write(at("out.pdf"), "earlier").unwrap();
    fs::write(at("broken.json"), "{\n\"basics\": ").unwrap();
    std::os::unix::fs::symlink("in.json", at("alias.pdf")).unwrap();

    for (args, cause) in [
        ("missing.json -o out.pdf", "cannot read missing.json"),
        ("broken.json -o out.pdf", "line 2"),
        ("in.json -o out.pdf --template fancy", "one of classic, compact"),
        ("in.json -o in.json", "is the input file"),
        ("in.json -o alias.pdf", "is the input file"),
        ("in.json -o .", "not a regular file"),
        ("in.json -o nowhere/out.pdf", "cannot write nowhere/out.pdf"),
    ] {
        let said = vitae(&folder, &format!("render {args}")).await.unwrap_err();
        assert_eq!(said.matches(cause).count(), 1, "{args}: {said}");
    }
    assert_eq!(fs::read_to_string(at("in.json")).unwrap(), RESUME);
    assert_eq!(fs::read_to_string(at("out.pdf")).unwrap(), "earlier");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
}

#[tokio::test]
async fn the_licence_of_every_font_ships_in_the_binary() {
    let said = vitae(&folder(), "licences").await.unwrap();
    let families = ["Source Sans 3", "Source Serif 4", "Noto Sans SC", "Noto Sans KR"];
    for family in families.into_iter().chain(["Vazirmatn", "Noto Sans Hebrew", "Noto Emoji"]) {
        let notice = said.split_once(&format!("==== {family} ====")).unwrap().1;
        assert!(notice.split("====").next().unwrap().contains("SIL OPEN FONT LICENSE"), "{family}");
    }
}

/// A renderer that has been given a Typst program.
async fn renderer_of(template: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vitae"));
    command.arg("renderer").stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.kill_on_drop(true).spawn().unwrap();
    let job =
        json!({"Typeset": {"template": template, "sheet": "{}", "photo": "", "output": "Pdf"}});
    child.stdin.as_mut().unwrap().write_all(format!("{job}\n").as_bytes()).await.unwrap();
    child
}

#[tokio::test]
async fn a_busy_renderer_ends_when_its_parent_is_gone() {
    let endless = "#let all = range(99999); #for a in all { for b in all { let c = a + b } }";
    let mut child = renderer_of(endless).await;
    drop(child.stdin.take());
    assert!(eventually("its end", async || child.try_wait().unwrap()).await.success());
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_renderer_aborts_at_its_memory_cap() {
    use std::os::unix::process::ExitStatusExt;

    let mut child = renderer_of(r#"#("x" * 1500000000).len()"#).await;
    let status = eventually("its end", async || child.try_wait().unwrap()).await;
    assert_eq!(status.signal(), Some(nix::libc::SIGABRT));
}
