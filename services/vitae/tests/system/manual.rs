//! The manual, held against the code.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use regex::Regex;
use serde_json::Value;

use crate::harness::Stack;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(page)).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let files = ["", "docs", "docs/patterns"].map(|it| fs::read_dir(root().join(it)).unwrap());
    let files = files.into_iter().flatten().map(|file| file.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|it| it == "md")).collect()
}

fn slug(words: &str, joint: &str) -> String {
    let kept =
        words.to_lowercase().replace(|it: char| !it.is_alphanumeric() && !" -_".contains(it), "");
    kept.trim().replace(' ', joint)
}

/// A link to Rust whose text is in italics names a test in that file.
fn leads_somewhere(page: &Path, text: &str, target: &str) -> bool {
    let (file, heading) = target.split_once('#').unwrap_or((target, ""));
    let file = if file.is_empty() { page.to_owned() } else { page.parent().unwrap().join(file) };
    let content = fs::read_to_string(&file).unwrap_or_default();
    let mut headings =
        content.lines().filter(|line| line.starts_with('#')).map(|line| slug(line, "-"));
    let is_test = text.starts_with('*') && target.ends_with(".rs");
    file.exists()
        && (heading.is_empty() || headings.any(|it| it == heading))
        && (!is_test || content.contains(&format!("fn {}(", slug(text, "_"))))
}

#[test]
fn every_link_leads_to_a_file_a_heading_or_a_test() {
    let link = Regex::new(r#"\[([^\]]*)\]\(([^):]+)\)|<img ()src="([^"]+)""#).unwrap();
    let (mut seen, mut broken) = (0, Vec::new());
    for page in pages() {
        for (whole, [text, target]) in link.captures_iter(&read(&page)).map(|it| it.extract()) {
            seen += 1;
            broken.extend((!leads_somewhere(&page, text, target)).then(|| whole.to_owned()));
        }
    }
    assert!(seen > 100 && broken.is_empty(), "{broken:#?}");
    let page = root().join("README.md");
    assert!(!leads_somewhere(
        &page,
        "*a test that is gone*",
        "services/vitae/tests/system/manual.rs"
    ));
}

#[tokio::test]
async fn the_purchase_with_curl_works_as_written() {
    let stack = Stack::private().start().await;
    let page = read("docs/api.md");
    let script = page.split("```sh").nth(1).unwrap().split("```").next().unwrap();
    let script = script.replace("http://127.0.0.1:8080", &stack.url());
    let jq = servers::programs::find(&["jq"], "`./dev test` installs it.").unwrap();
    let path = format!("{}:{}", jq.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-euo", "pipefail", "-c", &script]).env("PATH", path).env("no_proxy", "*");
    let output = tokio::task::spawn_blocking(move || shell.output()).await.unwrap().unwrap();
    assert!(output.status.success(), "{output:?}");
    let answers = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    assert!(answers.last().unwrap().unwrap()["exports_left"].is_number());
    let members = "SELECT count(*) FROM entitlements WHERE member_until > now()";
    stack.count_reaches("entitlement", members, 1).await;
}

#[test]
fn every_setting_is_listed_with_its_default() {
    let setting = Regex::new(r"\[env: (\w+)[^\]]*\](?:\s*\[default: ([^\]]*)\])?").unwrap();
    let (page, mut variables) = (read("docs/all-settings.md"), Vec::new());
    for command in ["up", "serve"] {
        let mut vitae = Command::new(env!("CARGO_BIN_EXE_vitae"));
        let help = vitae.env_clear().args([command, "--help"]).output().unwrap().stdout;
        let help =
            String::from_utf8(help).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
        for found in setting.captures_iter(&help) {
            let default = found.get(2).map(|it| format!(" `{}` |", it.as_str()));
            let row = format!("| `{}` |{}", &found[1], default.unwrap_or_default());
            assert!(page.contains(&row), "docs/all-settings.md lacks {row}");
            variables.push(found[1].to_owned());
        }
    }
    let listed = page.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    let gone: Vec<_> = listed.filter(|name| !variables.iter().any(|it| it == name)).collect();
    assert_eq!(gone, [""; 0]);
}
