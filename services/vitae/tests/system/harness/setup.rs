use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use servers::{Recipe, Server, free_port};
use testkit::Scratch;
use tokio::sync::Semaphore;

use super::Stack;

/// A cluster is a dozen processes, so only a few stacks run beside the shared one.
static PRIVATE_STACKS: Semaphore = Semaphore::const_new(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Every service in one process, with the master key in a file.
    Single,
    /// A process for each service, with Kafka, and the master key in moto's KMS.
    Cluster,
}

impl Shape {
    pub fn under_test() -> Self {
        match std::env::var("VITAE_TEST_SHAPE").as_deref() {
            Ok("single") | Err(_) => Self::Single,
            Ok("cluster") => Self::Cluster,
            Ok(other) => panic!("VITAE_TEST_SHAPE is single or cluster, not {other}"),
        }
    }
}

/// How to start a stack: by default with the sandbox, without rate limits, in the shape under test.
pub struct Setup {
    shape: Shape,
    uses_kms: bool,
    flags: Vec<OsString>,
    variables: Vec<(String, OsString)>,
}

impl Stack {
    /// A stack for one test alone, which may break it. Hold one at a time.
    pub fn private() -> Setup {
        Setup {
            shape: Shape::under_test(),
            uses_kms: true,
            flags: vec!["--sandbox".into()],
            variables: Vec::new(),
        }
    }
}

impl Setup {
    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.variables.push((name.to_owned(), value.into()));
        self
    }

    pub fn envs<'a>(self, variables: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        variables.into_iter().fold(self, |setup, (name, value)| setup.env(name, value))
    }

    pub fn flag(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.flags.extend([name.into(), value.into()]);
        self
    }

    pub fn without_sandbox(mut self) -> Self {
        self.flags.retain(|flag| flag != "--sandbox");
        self
    }

    /// In a cluster too, the master key is then in a file.
    pub fn without_kms(self) -> Self {
        Self { uses_kms: false, ..self }
    }

    /// For a test of something that only one shape has, such as Kafka.
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    pub async fn start(self) -> Stack {
        let turn = PRIVATE_STACKS.acquire().await.unwrap();
        let mut stack = self.launch(&test_name()).await;
        stack.turn = Some(turn);
        stack.wait_until_ready().await;
        stack
    }

    /// Expects `vitae up` to fail, and returns what it said.
    pub async fn refusal(self) -> String {
        let mut stack = self.launch(&format!("{}-refused", test_name())).await;
        let ended = tokio::time::timeout(Duration::from_secs(120), stack.up.exited()).await;
        assert!(!ended.expect("vitae up gives up").unwrap().success());
        stack.log()
    }

    /// Does not wait until it is ready.
    pub async fn launch(self, name: &str) -> Stack {
        let scratch = Scratch::new();
        let directory = scratch.directory().await;
        let (port, log) = (free_port().unwrap(), log_file(self.shape, name));
        let mut recipe = Recipe::new(&directory, "vitae", own_binary(scratch.path()))
            .unwrap()
            .args(["up"])
            .args(self.flags)
            .without_env("VITAE_")
            .without_env("AWS_")
            .env("AWS_EC2_METADATA_DISABLED", "true")
            .env("VITAE_DATA_DIR", scratch.path().join("data"))
            .env("VITAE_PORT", port.to_string())
            .env("VITAE_RATE_LIMITS", "off");
        recipe.log = Some(log.clone());

        let (mut kms, mut variables) = (None, Vec::new());
        if self.shape == Shape::Cluster {
            recipe = recipe.args(["--cluster"]);
        }
        if self.shape == Shape::Cluster && self.uses_kms {
            let moto = kms.insert(testkit::moto().await);
            variables.push(("VITAE_KMS_KEY_ID".to_owned(), moto.create_kms_key().await.into()));
            variables.extend(moto.environment().map(|(name, value)| (name.into(), value.into())));
        }
        variables.extend(self.variables);
        for (name, value) in &variables {
            recipe = recipe.env(name, value);
        }
        let up = Server::launch(&directory, recipe).await.unwrap();
        Stack { up, log, _kms: kms, variables, scratch, turn: None }
    }
}

fn test_name() -> String {
    std::thread::current().name().unwrap_or("test").replace("::", "-")
}

fn log_file(shape: Shape, name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("system-logs");
    fs::create_dir_all(&folder).unwrap();
    let log = folder.join(format!("{shape:?}-{name}-{}.log", std::process::id()));
    fs::write(&log, "").unwrap();
    log
}

/// The binary starts itself again and again, so it gets a name that a rebuild cannot replace.
fn own_binary(folder: &Path) -> PathBuf {
    let (built, own) = (env!("CARGO_BIN_EXE_vitae"), folder.join("vitae"));
    fs::hard_link(built, &own).or_else(|_| fs::copy(built, &own).map(drop)).unwrap();
    own
}
