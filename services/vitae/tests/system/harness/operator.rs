//! What an operator does from a terminal.

use serde_json::{Value, json};
use sqlx::AssertSqlSafe;
use tokio::process::Command;

use super::{Stack, User};

/// What `vitae audit --json` said.
#[derive(Debug)]
pub struct Audited {
    pub code: i32,
    pub json: Value,
}

impl Audited {
    /// The kinds in one of its lists, sorted.
    pub fn kinds(&self, list: &str) -> Vec<&str> {
        let findings = self.json[list].as_array().unwrap().iter();
        let mut kinds: Vec<_> = findings.map(|finding| finding["kind"].as_str().unwrap()).collect();
        kinds.sort_unstable();
        kinds
    }
}

impl Stack {
    /// The binary, aimed at this stack's data directory.
    pub fn command(&self) -> Command {
        let mut command = Command::new(self.scratch.path().join("vitae"));
        command.env_clear().env("VITAE_DATA_DIR", self.data_dir()).kill_on_drop(true);
        command
    }

    /// With the stack's own settings, and the way to the installed programs.
    pub fn configured_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command();
        let places = std::env::vars_os()
            .filter(|(name, _)| ["PATH", "HOME", "XDG_CACHE_HOME"].iter().any(|it| name == it));
        command.args(arguments).envs(places).envs(self.variables.clone());
        command
    }

    /// Runs a command that must succeed, and gives what it printed.
    pub async fn run(&self, arguments: &[&str]) -> String {
        let output = self.configured_command(arguments).output().await.unwrap();
        assert!(output.status.success(), "{arguments:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a command that must fail, with these further variables, and gives all that it printed.
    pub async fn run_refused(&self, arguments: &[&str], variables: &[(&str, &str)]) -> String {
        let output = self
            .configured_command(arguments)
            .envs(variables.iter().copied())
            .output()
            .await
            .unwrap();
        assert!(!output.status.success(), "{arguments:?}: {output:?}");
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    /// Audits these users' money, or everything if there are none.
    pub async fn audit(&self, users: &[&User], flags: &[&str]) -> Audited {
        let users = users.iter().flat_map(|user| ["--user", &user.id]);
        let output = self
            .command()
            .args(["audit", "--json"])
            .args(flags)
            .args(users)
            .output()
            .await
            .unwrap();
        let json = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        Audited { code: output.status.code().unwrap(), json }
    }

    /// Asserts that all of their work ends, and ends right, with no repair made.
    pub async fn assert_clean_audit(&self, users: &[&User]) {
        let audited = self.audit(users, &["--no-repair", "--settle", "100"]).await;
        assert!(audited.code == 0 && audited.json["in_flight"] == 0, "{:#}", audited.json);
    }

    /// A new account with the operator role, signed in.
    pub async fn operator(&self) -> User {
        let mut user = self.register().await;
        self.run(&["operator", "grant", &user.phone]).await;
        let login = self
            .api()
            .post("/auth/login")
            .json(json!({"phone": user.phone, "password": user.password}));
        user.api = self.api().with_token(&login.await.expect(200).text("access_token"));
        user
    }

    /// Runs statements in a service's database, behind that service's back.
    pub async fn sql(&self, service: &str, statements: &str) {
        let db = self.db(service).await;
        let done = sqlx::raw_sql(AssertSqlSafe(statements)).execute(&db).await;
        done.unwrap_or_else(|error| panic!("{statements}: {error}"));
        db.close().await;
    }
}
