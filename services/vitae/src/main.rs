//! The one binary: every command, and the wiring of the services.

mod commands;
mod observing;
mod settings;
mod signals;
mod up;
mod wiring;

use std::{num::NonZeroU8, path::PathBuf, process::ExitCode};

use clap::{ArgMatches, FromArgMatches, Parser, Subcommand};
use contracts::Service;
use settings::Settings;

/// Vitae: write a resume, buy a membership, export a PDF.
#[derive(Parser)]
#[command(name = "vitae", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run everything, with a private PostgreSQL and Redis unless their URLs are set.
    Up {
        /// Run each service as its own process, with Kafka between them.
        #[arg(long)]
        cluster: bool,
        /// How many processes of each service, the gateway too.
        #[arg(long, default_value = "1", requires = "cluster")]
        replicas: NonZeroU8,
        #[command(flatten)]
        settings: Box<Settings>,
    },
    /// Run one service of a cluster.
    Serve {
        service: Service,
        #[command(flatten)]
        settings: Box<Settings>,
    },
    /// Create the databases and bring them up to date.
    Migrate(Box<Settings>),
    /// Turn a resume file into a PDF, with no server.
    Render {
        /// Any file that can be imported: JSON, RenderCV YAML, a LinkedIn ZIP, PDF or DOCX.
        file: PathBuf,
        /// Where the PDF goes.
        #[arg(short, long)]
        output: PathBuf,
        /// The template's id, as GET /api/v1/templates lists them.
        #[arg(long)]
        template: Option<String>,
    },
    /// Check the books. Exits 0 when they are clean, 1 with findings, 2 if it could not check.
    Audit(Box<commands::audit::Arguments>),
    /// Check the settings, servers, keys, clock and providers. Exits 1 if anything is wrong.
    Doctor(Box<Settings>),
    /// Rotate the keys, or move them to another master key, while serving.
    Keys(Box<commands::keys::Arguments>),
    /// Write every database to one file, while serving.
    Backup(Box<commands::backup::Arguments>),
    /// Fill a new data directory or PostgreSQL server from a backup.
    Restore(Box<commands::backup::restore::Arguments>),
    /// Reset an account's password, or erase the account.
    Account(Box<commands::account::Arguments>),
    /// Grant or revoke the operator role.
    Operator(Box<commands::operator::Arguments>),
    /// Show, undo or redo one request from a service's recovery log.
    Recovery(Box<commands::recovery::Arguments>),
    /// Print the OpenAPI document, with the sandbox's routes.
    Openapi,
    /// Print the licences of Vitae and of its fonts.
    #[command(alias = "licenses")]
    Licences,
    #[command(hide = true)]
    Renderer,
}

fn main() -> ExitCode {
    // The place alone: a panic's message can quote a user's text.
    std::panic::set_hook(Box::new(|panic| {
        panic.location().iter().for_each(|place| eprintln!("panic at {place}"))
    }));
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        // From an audit, 1 would mean that it has checked.
        let is_audit = std::env::args_os().nth(1).is_some_and(|command| command == "audit");
        if is_audit { commands::audit::COULD_NOT_CHECK.into() } else { ExitCode::FAILURE }
    })
}

fn run() -> anyhow::Result<ExitCode> {
    let matches = settings::sources::parse::<Cli>()?;
    match Cli::from_arg_matches(&matches)?.command {
        // Before any thread starts: a renderer's memory is capped.
        Command::Renderer => vitae_resume::run_renderer().map(|()| ExitCode::SUCCESS),
        command => {
            let _traces = observing::start(match &command {
                Command::Up { settings, .. } => Some(("vitae", &settings.observing)),
                Command::Serve { service, settings } => Some((service.name(), &settings.observing)),
                _ => None,
            })?;
            let runtime = tokio::runtime::Runtime::new()?;
            let outcome = runtime.block_on(execute(command, &matches));
            // A Kafka consumer would wait for ever to take its leave of a broker that is down.
            runtime.shutdown_timeout(std::time::Duration::from_secs(2));
            outcome
        }
    }
}

async fn execute(command: Command, matches: &ArgMatches) -> anyhow::Result<ExitCode> {
    match command {
        Command::Up { cluster, replicas, settings } => {
            let environment = settings::sources::as_variables::<Cli>(matches);
            up::run(up::Up {
                settings: *settings,
                replicas: cluster.then_some(replicas),
                environment,
            })
            .await?;
        }
        Command::Serve { service, settings } => commands::serve::run(service, &settings).await?,
        Command::Migrate(settings) => {
            wiring::databases::migrate(&settings).await?;
            println!("The databases are up to date.");
        }
        Command::Render { file, output, template } => {
            for warning in vitae_resume::render_file(&file, &output, template.as_deref()).await? {
                eprintln!("warning: {warning}");
            }
        }
        Command::Audit(arguments) => return commands::audit::run(*arguments).await,
        Command::Doctor(settings) => return commands::doctor::run(*settings).await,
        Command::Keys(arguments) => commands::keys::run(*arguments).await?,
        Command::Backup(arguments) => commands::backup::run(*arguments).await?,
        Command::Restore(arguments) => commands::backup::restore::run(*arguments).await?,
        Command::Account(arguments) => commands::account::run(*arguments).await?,
        Command::Operator(arguments) => commands::operator::run(*arguments).await?,
        Command::Recovery(arguments) => commands::recovery::run(*arguments).await?,
        Command::Openapi => {
            commands::print(format!("{:#}", vitae_gateway::merge(&wiring::apis(Service::ALL))?))?
        }
        Command::Licences => commands::print(format!(
            "{}\n{}",
            include_str!("../../../LICENSE"),
            vitae_resume::font_licences()
        ))?,
        Command::Renderer => unreachable!("handled before the runtime starts"),
    }
    Ok(ExitCode::SUCCESS)
}
