//! Builds the web app, to be embedded. The work happens in `OUT_DIR`, so a checkout stays untouched.
//! `VITAE_WEB_DIST` names a folder that is already built.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

const FRONTEND: &str = "../../frontend";
const LOCK: &str = "package-lock.json";
const INPUTS: [&str; 7] =
    ["package.json", LOCK, "index.html", "tsconfig.json", "vite.config.ts", "public", "src"];

fn main() -> ExitCode {
    println!("cargo:rerun-if-env-changed=VITAE_WEB_DIST");
    match env::var_os("VITAE_WEB_DIST").map_or_else(build, prebuilt) {
        Ok(dist) => println!("cargo:rustc-env=WEB_DIST={}", dist.display()),
        Err(error) => {
            eprintln!("Cannot build the web app: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn prebuilt(dist: std::ffi::OsString) -> io::Result<PathBuf> {
    println!("cargo:rerun-if-changed={}", dist.display());
    fs::canonicalize(dist)
}

fn build() -> io::Result<PathBuf> {
    let work = Path::new(&env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?).join("frontend");
    fs::create_dir_all(&work)?;
    for input in INPUTS {
        println!("cargo:rerun-if-changed={FRONTEND}/{input}");
        copy(&Path::new(FRONTEND).join(input), &work.join(input))?;
    }
    let (lock, installed) = (fs::read(work.join(LOCK))?, work.join("node_modules/.installed-lock"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm(
            &work,
            &[
                "ci",
                "--include=dev",
                "--ignore-scripts",
                "--no-audit",
                "--no-fund",
                "--prefer-offline",
            ],
        )?;
        fs::write(installed, lock)?;
    }
    npm(&work, &["run", "build"])?;
    Ok(work.join("dist"))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    fs::create_dir(to)?;
    from.read_dir()?.try_for_each(|entry| {
        entry.and_then(|entry| copy(&entry.path(), &to.join(entry.file_name())))
    })
}

fn npm(folder: &Path, arguments: &[&str]) -> io::Result<()> {
    let run = Command::new("npm").args(arguments).current_dir(folder).stdout(io::stderr()).status();
    let status = run.map_err(|error| {
        io::Error::other(format!("npm did not start ({error}); install Node.js 20.19 or later"))
    })?;
    status
        .success()
        .then_some(())
        .ok_or_else(|| io::Error::other(format!("npm {} failed", arguments[0])))
}
