//! The payment and SMS providers. No call here sends a message or moves money.

use chrono::DateTime;
use url::Url;
use vitae_sandbox::Credentials;

use super::Report;
use crate::{settings::Settings, wiring::sandbox};

const FIX: &str = "Compare its VITAE_* settings with the provider's console, and see that this machine can reach it.";

pub async fn check(report: &mut Report, mut settings: Settings, is_running: bool) {
    if settings.sandbox {
        report.note("This is a sandbox: anyone can \"pay\", and read every SMS.");
        let base_url = Credentials::last_base_url(&settings.data_dir.join("sandbox"));
        if !is_running || base_url.and_then(|url| sandbox::stand_in_at(&mut settings, url)).is_err()
        {
            return;
        }
    }
    let public_url = settings.public_url.clone().unwrap_or_else(|| {
        format!("http://localhost:{}", settings.port).parse().expect("a port makes a URL")
    });
    let mut verdicts = match vitae_payment::Providers::new(&settings.payment, &public_url) {
        Ok(providers) => providers.check().await,
        Err(error) => vec![("the payment settings", Err(error))],
    };
    match vitae_user::Sms::new(&settings.user.sms) {
        Ok(Some(sms)) => verdicts.extend(sms.check().await),
        Ok(None) => report.note("No SMS provider is set: phones are not verified, and only an operator can reset a password."),
        Err(error) => verdicts.push(("the SMS settings", Err(error))),
    }
    for (provider, verdict) in verdicts {
        report.check(provider, verdict, FIX);
    }
    let mut addresses = settings.providers();
    addresses.dedup();
    for url in addresses {
        if let Some(its_time) = time_at(url).await {
            report.clock(url.host_str().unwrap_or_default(), its_time.to_utc());
        }
    }
}

async fn time_at(url: &Url) -> Option<DateTime<chrono::FixedOffset>> {
    let client = web::ProviderClient::new("doctor", url).ok()?;
    let answer = client.send(client.head(url.clone()), web::PROVIDER_TIMEOUT).await.ok()?;
    DateTime::parse_from_rfc2822(answer.headers().get("date")?.to_str().ok()?).ok()
}
