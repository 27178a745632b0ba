//! `vitae render`: a file to a PDF, with no server.

use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};

use crate::importing;
use crate::render::{Job, Limits, Output, Pool, Program};
use crate::templates::Template;
use import::MAX_FILE_BYTES;

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Writes `output` whole or not at all, and returns the warnings.
pub async fn render_file(
    input: &Path,
    output: &Path,
    template: Option<&str>,
) -> anyhow::Result<Vec<String>> {
    let template = template.map(Template::find).transpose()?;
    let bytes = read(input).with_context(|| format!("cannot read {}", input.display()))?;
    check_replaceable(input, output)?;
    let limits = Limits { processes: 1, queue: 1, wait: TIME_LIMIT, time: TIME_LIMIT };
    let pool = Pool::new(Program::own()?, limits);
    let mut imported = importing::read(&pool, bytes.into())
        .await
        .with_context(|| format!("cannot import {}", input.display()))?;
    if let Some(template) = template {
        imported.document.design.template = template.id.into();
        imported.document.design.template_version = None;
    }

    let ticket = pool.admit_export()?;
    let rendered = ticket.render(Job::new(&imported.document, Output::Pdf)?).await?;
    write(output, &rendered.pdf).with_context(|| format!("cannot write {}", output.display()))?;
    Ok(imported.warnings.into_iter().chain(rendered.warnings).map(|w| w.message).collect())
}

/// Stops one byte past the limit, which is enough for the import to refuse the file.
fn read(input: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(input)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn check_replaceable(input: &Path, output: &Path) -> anyhow::Result<()> {
    let Ok(existing) = fs::metadata(output) else { return Ok(()) };
    let (source, name) = (fs::metadata(input)?, output.display());
    let is_input = (source.dev(), source.ino()) == (existing.dev(), existing.ino());
    ensure!(!is_input, "{name} is the input file; choose another output");
    // Renaming over a device such as /dev/null would replace the device.
    ensure!(existing.is_file(), "{name} is not a regular file; choose another output");
    Ok(())
}

fn write(output: &Path, pdf: &[u8]) -> std::io::Result<()> {
    // Through a symbolic link, not over it.
    let output = fs::canonicalize(output).or_else(|_| std::path::absolute(output))?;
    let mut draft = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(output.parent().unwrap_or(&output))
        .map_err(|error| error.kind())?;
    draft.write_all(pdf)?;
    draft.persist(&output)?;
    Ok(())
}
