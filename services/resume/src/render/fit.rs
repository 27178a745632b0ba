//! Fit to N pages: the loosest of a fixed series of ever tighter designs that is short enough.

use document::{Design, Document, SectionKind};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::RenderError;

const STEPS: u16 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ResumeDensity)]
pub struct Density {
    pub text_percent: u8,
    pub spacing_percent: u8,
    pub margin_percent: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Fit {
    pub pages: usize,
    /// Each with its sheet, the loosest first.
    pub tighter: Vec<(Density, String)>,
}

impl Density {
    /// White space gives way first; the text shrinks only in the later steps.
    fn at_step(design: &Design, step: u16) -> Self {
        let toward = |from: u8, floor: u8, done: u16, all: u16| {
            from - (u16::from(from.saturating_sub(floor)) * done.min(all) / all) as u8
        };
        Self {
            spacing_percent: toward(design.spacing_percent, 60, step, STEPS - 3),
            margin_percent: toward(design.margin_percent, 55, step, STEPS),
            text_percent: toward(design.text_percent, 82, step.saturating_sub(3), STEPS - 3),
        }
    }
}

impl Fit {
    /// A cover letter has its own page on top of those asked for.
    pub fn of(
        printed: &Document,
        sheet_of: impl Fn(&Document) -> Result<String, RenderError>,
    ) -> Result<Option<Self>, RenderError> {
        let Some(pages) = printed.design.fit_pages else { return Ok(None) };
        let letters =
            printed.sections.iter().filter(|section| section.kind == SectionKind::Letter).count();
        let mut tightened = printed.clone();
        let tighter = (1..=STEPS).map(|step| {
            let density @ Density { text_percent, spacing_percent, margin_percent } =
                Density::at_step(&printed.design, step);
            tightened.design =
                Design { text_percent, spacing_percent, margin_percent, ..printed.design.clone() };
            Ok((density, sheet_of(&tightened)?))
        });
        Ok(Some(Self {
            pages: usize::from(pages) + letters,
            tighter: tighter.collect::<Result<_, _>>()?,
        }))
    }

    /// Halves the series, so it lays out four times. `lay_out` gives `None` for too many pages.
    pub fn search<Layout>(
        &self,
        lay_out: impl Fn(&str) -> Result<Option<Layout>, RenderError>,
    ) -> Result<Option<(Density, Layout)>, RenderError> {
        let (mut untried, mut loosest) = (&self.tighter[..], None);
        while let (looser, [(density, sheet), tighter @ ..]) = untried.split_at(untried.len() / 2) {
            untried = match lay_out(sheet)? {
                Some(layout) => {
                    loosest = Some((*density, layout));
                    looser
                }
                None => tighter,
            };
        }
        Ok(loosest)
    }
}
