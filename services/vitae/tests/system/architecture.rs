//! The dependency rules of docs/architecture.md, held against `cargo metadata`.

use std::process::Command;

use serde_json::Value;

/// Each crate's folder (`services/user`), with the folders or names of what it depends on.
fn crates() -> Vec<(String, Vec<String>)> {
    let arguments = ["metadata", "--format-version", "1", "--no-deps", "--offline"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let root = format!("{}/", metadata["workspace_root"].as_str().unwrap());
    let relative =
        |path: &Value| path.as_str().map(|path| path.replace(&root, "").replace("/Cargo.toml", ""));
    let describe = |package: &Value| {
        let linked = package["dependencies"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|dependency| dependency["kind"] != "dev");
        let names = linked.map(|dependency| {
            relative(&dependency["path"]).unwrap_or(dependency["name"].as_str().unwrap().into())
        });
        (relative(&package["manifest_path"]).unwrap(), names.collect())
    };
    metadata["packages"].as_array().unwrap().iter().map(describe).collect()
}

fn dependents(is_wanted: impl Fn(&str, &str) -> bool) -> Vec<String> {
    let wanting =
        crates().into_iter().filter(|(name, uses)| uses.iter().any(|used| is_wanted(name, used)));
    wanting.map(|(name, _)| name).collect()
}

#[test]
fn only_the_binary_depends_on_a_service() {
    let service =
        |folder: &str| Some(folder.strip_prefix("services/")?.split('/').next()?.to_owned());
    let is_another_service =
        |name: &str, used: &str| service(used).is_some() && service(used) != service(name);
    assert_eq!(dependents(is_another_service), ["services/vitae"]);
}

#[test]
fn no_pattern_crate_knows_vitaes_business() {
    let knowing = dependents(|_, used| used == "shared/contracts");
    assert!(
        !knowing.is_empty() && knowing.iter().all(|name| name.starts_with("services/")),
        "{knowing:?}"
    );
}

#[test]
fn each_heavy_library_has_one_home() {
    for (library, home) in [
        ("typst", "services/resume"),
        ("rdkafka", "shared/messaging"),
        ("aws-sdk-kms", "shared/crypto"),
    ] {
        assert_eq!(dependents(|_, used| used == library), [home]);
    }
}
