//! A PDF against two other ways to make one, and the preview after an edit.

use std::{io::Read, path::Path};

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;
use serde_json::Value;
use tokio::process::Command;

use super::{Figure, Goal, buyer::exports_left, writer::Writer};
use crate::{
    client::{send, text},
    program,
    site::Site,
    timings::Timings,
};

const WARM_UPS: usize = 5;
const EXPORTS: usize = 40;
const PREVIEWS: usize = 200;

pub async fn export(site: &Site, resume: &Path) -> Result<Vec<Figure>> {
    let mut writer = Writer::new(site.client()?.sign_up().await?, resume).await?;
    let before = exports_left(&writer.client).await?;
    let (mut edited, mut imported) = (Timings::default(), Timings::default());
    for _ in 0..WARM_UPS + EXPORTS {
        writer.edit().await?;
        edited.time(writer.export()).await?;
    }
    for _ in 0..WARM_UPS + EXPORTS {
        writer.import().await?;
        imported.time(writer.export()).await?;
    }
    let charged = before - exports_left(&writer.client).await?;
    ensure!(usize::try_from(charged)? == 2 * (WARM_UPS + EXPORTS), "not each export was charged");

    let python =
        std::env::var_os("RENDERCV_PYTHON").context("`./dev bench` sets RENDERCV_PYTHON")?;
    let peers = [
        ("Chromium", 10.0, peer(program::command("node")?, "chromium.js", resume).await?),
        ("RenderCV", 3.0, peer(Command::new(python), "render_cv.py", resume).await?),
    ];
    let mut figures = Vec::new();
    for (kind, timings) in [("an edited", edited), ("a newly imported", imported)] {
        let own = warm_median(timings);
        figures.extend(peers.map(|(name, times, theirs)| {
            let what = format!("PDF of {kind} resume, times as fast as {name}");
            Goal::AtLeast(times).of(what, theirs / own, format!("{own:.1} against {theirs:.1} ms."))
        }));
    }
    Ok(figures)
}

/// A peer's script prints the milliseconds of each PDF, as JSON.
async fn peer(mut runner: Command, script: &str, resume: &Path) -> Result<f64> {
    runner
        .arg(Path::new("benchmarks/peers").join(script))
        .arg(resume)
        .arg((WARM_UPS + EXPORTS).to_string());
    Ok(warm_median(serde_json::from_str(&program::output(&mut runner).await?)?))
}

fn warm_median(mut timings: Timings) -> f64 {
    timings.0.drain(..WARM_UPS);
    timings.median()
}

pub async fn preview(site: &Site, resume: &Path) -> Result<Vec<Figure>> {
    let writer = Writer::new(site.client()?.sign_up().await?, resume).await?;
    let (mut timings, mut known, mut last) = (Timings::default(), Vec::new(), String::new());
    for _ in 0..WARM_UPS + PREVIEWS {
        let request =
            writer.preview(&writer.edit().await?, &known).header("Accept-Encoding", "gzip");
        let packed = timings.time(async { Ok(send(request).await?.bytes().await?) }).await?;
        let mut json = String::new();
        GzDecoder::new(&packed[..]).read_to_string(&mut json)?;
        let answer: Value = serde_json::from_str(&json)?;
        let pages = answer["pages"].as_array().context("no pages")?;
        let sent = pages.iter().filter(|page| page["svg"].is_string()).count();
        ensure!(known.is_empty() || sent == 1, "one page was edited, and {sent} were sent");
        known = pages.iter().map(|page| text(page, "hash")).collect::<Result<_>>()?;
        last = format!("{sent} of {} pages sent, in {} KB", pages.len(), packed.len() / 1000);
    }
    timings.0.drain(..WARM_UPS);
    let basis = format!("Median {:.1} ms; {last}.", timings.median());
    Ok(vec![Goal::Under(20.0).of(
        "Preview after an edit, p95 in ms",
        timings.percentile(95),
        basis,
    )])
}
