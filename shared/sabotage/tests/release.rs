use std::{fs, path::Path, process::Command};

#[test]
fn a_debug_build_can_be_sabotaged_and_a_release_build_has_no_trace_of_it() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sabotage");
    for (profile, subfolder, is_armed) in [("dev", "debug", true), ("release", "release", false)] {
        let build = Command::new(env!("CARGO"))
            .args(["build", "--offline", "--quiet", "--example", "victim", "--profile", profile])
            .env("CARGO_TARGET_DIR", &folder)
            .status();
        assert!(build.unwrap().success());
        for file in ["crash-end", "without-guard"] {
            fs::write(folder.join(file), "").unwrap();
        }
        let program = folder.join(subfolder).join("examples/victim");
        let ran = Command::new(&program)
            .current_dir(&folder)
            .env("VITAE_SABOTAGE", &folder)
            .output()
            .unwrap();

        assert_eq!(String::from_utf8(ran.stdout).unwrap(), format!("guarded: {}\n", !is_armed));
        assert_eq!(ran.status.success(), !is_armed);
        let bytes = fs::read(program).unwrap();
        assert_eq!(String::from_utf8_lossy(&bytes).contains("VITAE_SABOTAGE"), is_armed);
    }
}
