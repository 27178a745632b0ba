//! Where settings come from: a flag, else a `VITAE_*` variable, else the TOML file, else the default.

use std::{ffi::OsString, path::PathBuf};

use anyhow::Context;
use clap::{ArgMatches, Command, CommandFactory, parser::ValueSource};

/// Parses the command line, with the file's values standing in for the defaults.
pub fn parse<Cli: CommandFactory>() -> anyhow::Result<ArgMatches> {
    let matches = Cli::command().get_matches();
    let Some((name, arguments)) = matches.subcommand() else { return Ok(matches) };
    let Ok(Some(path)) = arguments.try_get_one::<PathBuf>("config") else { return Ok(matches) };
    let read = || {
        let file: toml::Table =
            std::fs::read_to_string(path)?.parse().map_err(without_source_line)?;
        let mut cli = Cli::command();
        let command = cli.find_subcommand_mut(name).context("unknown command")?;
        *command = file
            .iter()
            .try_fold(command.clone(), |command, (key, value)| set_default(command, key, value))?;
        anyhow::Ok(cli.try_get_matches()?)
    };
    read().with_context(|| format!("cannot use the settings in {}", path.display()))
}

/// The line may hold a secret.
fn without_source_line(error: toml::de::Error) -> anyhow::Error {
    anyhow::anyhow!("{} at byte {}", error.message(), error.span().unwrap_or_default().start)
}

fn set_default(command: Command, key: &str, value: &toml::Value) -> anyhow::Result<Command> {
    let flag = key.to_lowercase().replace('_', "-");
    let setting = command
        .get_arguments()
        .find(|argument| argument.get_env().is_some() && argument.get_long() == Some(&flag));
    let id = setting
        .with_context(|| format!("there is no setting `{key}`; --help lists them"))?
        .get_id()
        .clone();
    let text =
        |value: &toml::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let values = value
        .as_array()
        .map_or_else(|| vec![text(value)], |items| items.iter().map(text).collect());
    Ok(command.mut_arg(id, |argument| argument.default_values(values)))
}

/// The settings that a flag or variable gave, as variables for a child process. The file's path is
/// one of them.
pub fn as_variables<Cli: CommandFactory>(matches: &ArgMatches) -> Vec<(String, OsString)> {
    let (cli, mut variables) = (Cli::command(), Vec::new());
    let Some((name, arguments)) = matches.subcommand() else { return variables };
    for setting in cli.find_subcommand(name).into_iter().flat_map(Command::get_arguments) {
        let id = setting.get_id().as_str();
        if let Some(variable) = setting.get_env()
            && arguments.value_source(id).is_some_and(|source| source != ValueSource::DefaultValue)
        {
            let values: Vec<_> = arguments.get_raw(id).into_iter().flatten().collect();
            variables.push((variable.to_string_lossy().into_owned(), values.join(",".as_ref())));
        }
    }
    variables
}
