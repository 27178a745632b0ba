//! The JavaScript that Chromium has fetched by the time the first page shows.

use anyhow::Result;

use super::{Figure, Goal};
use crate::{program, site::Site};

pub async fn measure(site: &Site) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for locale in ["en-US", "zh-CN"] {
        let arguments = ["benchmarks/peers/first-page.js", &site.run.url, locale];
        let report = program::output(program::command("node")?.args(arguments)).await?;
        let (what, bytes) = (
            format!("JavaScript before the first page in {locale}, KB"),
            program::number_after("bytes:", &report)?,
        );
        figures.push(Goal::Under(200.0).of(what, bytes / 1000.0, "As sent."));
    }
    Ok(figures)
}
