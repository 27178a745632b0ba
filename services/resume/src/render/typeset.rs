//! One layout, from which both the PDF and the preview are drawn.

use std::collections::BTreeSet;
use std::sync::Arc;

use typst::diag::SourceDiagnostic;
use typst::ecow::EcoVec;
use typst::foundations::Smart;
use typst::layout::{Frame, FrameItem};
use typst_layout::PagedDocument;
use typst_pdf::PdfOptions;
use typst_svg::SvgOptions;

use super::regions::Finder;
use super::world::Sandbox;
use super::{Job, Output, Page, RenderError, Rendered, clusters};
use document::warning::{Code, Warning};

pub const MAX_PAGES: usize = 50;

pub fn run(job: &Job) -> Result<Rendered, RenderError> {
    super::photo::check(&job.photo)?;
    let mut rendered = Rendered::default();
    let mut document = lay_out(job, &job.sheet)?;
    if let Some(fit) = job.fit.as_ref().filter(|fit| document.pages().len() > fit.pages) {
        let within =
            |sheet: &str| Ok(Some(lay_out(job, sheet)?).filter(|it| it.pages().len() <= fit.pages));
        match fit.search(within)? {
            Some((density, tightened)) => (rendered.fitted, document) = (Some(density), tightened),
            // Small print that still overflows helps no one, so the design stays as it is.
            None => rendered
                .warnings
                .push(Warning::new(Code::DoesNotFit, &document.pages().len().to_string())),
        }
    }
    rendered.warnings.extend(missing_characters(&document));
    match &job.output {
        Output::Pdf => {
            let creator = Smart::Custom(Some("Vitae".into()));
            let options = PdfOptions { creator, tagged: true, ..PdfOptions::default() };
            rendered.pdf =
                typst_pdf::pdf(&clusters::for_extraction(&document), &options).map_err(failed)?;
        }
        Output::Pages { known } => {
            let mut finder = Finder::default();
            rendered.pages =
                document.pages().iter().map(|page| draw(page, known, &mut finder)).collect();
        }
    }
    Ok(rendered)
}

pub fn lay_out(job: &Job, sheet: &str) -> Result<PagedDocument, RenderError> {
    let world = Sandbox::new(job, sheet)?;
    let document: PagedDocument = typst::compile(&world).output.map_err(failed)?;
    match document.pages().len() {
        ..=MAX_PAGES => Ok(document),
        pages => Err(RenderError::TooManyPages(pages)),
    }
}

fn failed(errors: EcoVec<SourceDiagnostic>) -> RenderError {
    let messages: Vec<_> = errors.iter().map(|error| error.message.as_str()).collect();
    RenderError::Failed(messages.join("; "))
}

fn draw(page: &typst_layout::Page, known: &[String], finder: &mut Finder) -> Page {
    let (svg, hash) = drawing(page);
    let (width, height) = (page.frame.width().to_pt(), page.frame.height().to_pt());
    Page {
        svg: (!known.contains(&hash)).then(|| svg.to_string()),
        fields: finder.on_page(&page.frame),
        hash,
        width,
        height,
    }
}

/// Remembered, as an edit leaves most pages as they were.
#[comemo::memoize]
fn drawing(page: &typst_layout::Page) -> (Arc<str>, String) {
    let svg = typst_svg::svg(page, &SvgOptions::default());
    let hash = format!("{:032x}", typst::utils::hash128(&svg));
    (svg.into(), hash)
}

fn missing_characters(document: &PagedDocument) -> Option<Warning> {
    let mut missing = BTreeSet::new();
    document.pages().iter().for_each(|page| collect_missing(&page.frame, &mut missing));
    let missing: String = missing.into_iter().collect();
    (!missing.is_empty()).then(|| Warning::new(Code::MissingCharacters, &missing))
}

fn collect_missing(frame: &Frame, missing: &mut BTreeSet<char>) {
    for (_, item) in frame.items() {
        match item {
            FrameItem::Group(group) => collect_missing(&group.frame, missing),
            // Glyph 0 of every font is its box for a character that it lacks.
            FrameItem::Text(run) => {
                let boxes = run.glyphs.iter().filter(|glyph| glyph.id == 0);
                missing.extend(boxes.filter_map(|g| run.text.get(g.range())).flat_map(str::chars));
            }
            _ => {}
        }
    }
}
