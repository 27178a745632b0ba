//! A provider is on once any of its settings is given, and then needs all.

use secrecy::{ExposeSecret, SecretString};

/// A name and a trimmed value. Blank is unset, as Compose passes an unset variable.
pub type Setting<'a> = (&'static str, &'a str);

pub fn plain<'a>(name: &'static str, value: &'a Option<String>) -> Setting<'a> {
    (name, value.as_deref().unwrap_or_default().trim())
}

pub fn secret<'a>(name: &'static str, value: &'a Option<SecretString>) -> Setting<'a> {
    (name, value.as_ref().map_or("", |value| value.expose_secret().trim()))
}

pub fn any_given(settings: &[Setting]) -> bool {
    settings.iter().any(|(_, value)| !value.is_empty())
}

/// The values if all are given, and nothing if none is.
pub fn all_or_none<'a, const N: usize>(
    provider: &str,
    settings: [Setting<'a>; N],
) -> anyhow::Result<Option<[&'a str; N]>> {
    if !any_given(&settings) {
        return Ok(None);
    }
    let missing: Vec<_> =
        settings.iter().filter(|(_, value)| value.is_empty()).map(|(name, _)| *name).collect();
    anyhow::ensure!(
        missing.is_empty(),
        "{provider} is only partly set up: it also needs {}",
        missing.join(", ")
    );
    Ok(Some(settings.map(|(_, value)| value)))
}
