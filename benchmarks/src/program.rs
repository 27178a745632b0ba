//! Other programs that a benchmark runs.

use anyhow::{Result, ensure};
use tokio::process::Command;

pub fn command(name: &str) -> Result<Command> {
    let mut command = Command::new(servers::programs::find(&[name], "`./dev` installs it.")?);
    command.kill_on_drop(true);
    Ok(command)
}

/// What it prints, if it succeeds.
pub async fn output(command: &mut Command) -> Result<String> {
    let output = command.output().await?;
    let (program, said) = (command.as_std().get_program(), String::from_utf8_lossy(&output.stdout));
    ensure!(
        output.status.success(),
        "{} failed: {said}{}",
        program.display(),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(said.into_owned())
}

/// The number that follows `label` in a program's report.
pub fn number_after(label: &str, report: &str) -> Result<f64> {
    let number = report.split_once(label).and_then(|(_, rest)| rest.split_whitespace().next());
    number
        .and_then(|it| it.parse().ok())
        .ok_or_else(|| anyhow::anyhow!("no `{label}` in: {report}"))
}
