use std::{fmt::Write, process::ExitCode, time::Duration};

use anyhow::Context;
use contracts::{Service, UserId};
use vitae_audit::{Finding, Request, Verdict};

use crate::settings::Settings;

const CONNECT_WAIT: Duration = Duration::from_secs(15);
pub const COULD_NOT_CHECK: u8 = 2;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// How long to wait for work in flight and for repairs.
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = parse_seconds)]
    settle: Duration,
    /// Print the result as JSON.
    #[arg(long)]
    json: bool,
    /// Check only this user's money. Repeat it for several.
    #[arg(long = "user", value_name = "ID")]
    users: Vec<UserId>,
    /// Report only.
    #[arg(long)]
    no_repair: bool,
    #[command(flatten)]
    settings: Settings,
}

fn parse_seconds(text: &str) -> Result<Duration, humantime::DurationError> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.map_or_else(|| humantime::parse_duration(text), Ok)
}

pub async fn run(
    Arguments { settle, json, users, no_repair, settings }: Arguments,
) -> anyhow::Result<ExitCode> {
    let verdict = audit(&settings, &Request { users, repairs: !no_repair, settle }).await;
    let verdict = verdict.unwrap_or_else(|error| Verdict {
        errors: vec![format!("{error:#}")],
        ..Verdict::default()
    });
    super::print(if json { serde_json::to_string_pretty(&verdict)? } else { describe(&verdict)? })?;
    for error in &verdict.errors {
        eprintln!("error: {error}");
    }
    Ok(ExitCode::from(if verdict.errors.is_empty() {
        u8::from(verdict.found > 0)
    } else {
        COULD_NOT_CHECK
    }))
}

async fn audit(settings: &Settings, request: &Request) -> anyhow::Result<Verdict> {
    let open = async |service| {
        let opening = tokio::time::timeout(CONNECT_WAIT, super::open_database(settings, service));
        opening.await.with_context(|| format!("the {service} database does not answer"))?
    };
    let db = open(Service::Audit).await?;
    // The service would find out too, but only this can name the cause at once.
    for service in
        [Service::User, Service::Wallet, Service::Order, Service::Payment, Service::Entitlement]
    {
        open(service).await?;
    }
    vitae_audit::audit(&db, request).await
}

fn describe(verdict: &Verdict) -> anyhow::Result<String> {
    let mut text = String::new();
    for (label, findings) in [("repaired", &verdict.repaired), ("FOUND", &verdict.findings)] {
        for Finding { kind, subject, detail, order_no, user_id, repaired_at, .. } in findings {
            write!(
                text,
                "{label} {} {subject}",
                serde_json::to_value(kind)?.as_str().unwrap_or_default()
            )?;
            match (order_no, user_id) {
                (Some(order_no), _) if order_no.as_str() != subject => {
                    write!(text, " of order {order_no}")?
                }
                (None, Some(user_id)) if &user_id.to_string() != subject => {
                    write!(text, " of user {user_id}")?
                }
                _ => {}
            }
            let is_being_repaired = repaired_at.is_some() && label == "FOUND";
            writeln!(
                text,
                "\n  {detail}{}",
                if is_being_repaired { " Its repair has been asked for." } else { "" }
            )?;
        }
    }
    match verdict.found {
        _ if !verdict.errors.is_empty() => write!(text, "The audit could not check everything.")?,
        0 => write!(text, "No findings.")?,
        found => write!(text, "Findings: {found}.")?,
    }
    if verdict.in_flight > 0 {
        write!(
            text,
            " Unfinished and not yet overdue: {}; --settle waits for that.",
            verdict.in_flight
        )?;
    }
    Ok(text)
}
