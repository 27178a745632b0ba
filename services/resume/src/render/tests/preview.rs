//! Fitting to a number of pages, and finding a field on them.

use document::warning::Code;
use document::{Bullet, Language};

use super::*;
use crate::example::example;

fn preview(document: &Document) -> Rendered {
    render(document, Output::Pages { known: Vec::new() })
}

fn add_lines(document: &mut Document, count: usize) {
    let bullets = &mut document.sections[0].items[0].bullets;
    for n in bullets.len()..bullets.len() + count {
        bullets.push(Bullet {
            id: format!("line-{n}"),
            hidden: false,
            text: format!("Line {n} of filler").into(),
        });
    }
}

#[test]
fn a_page_and_a_few_lines_fit_on_one_in_the_preview_and_the_pdf_alike() {
    for mut document in in_each_template(&example(Language::En).unwrap()) {
        document.design.fit_pages = Some(1);
        let fitted = loop {
            let shown = preview(&document);
            assert_eq!(shown.pages.len(), 1);
            match shown.fitted {
                Some(_) => break shown,
                None => add_lines(&mut document, 6),
            }
        };
        assert_eq!(Pdf::of(&document).pages().len(), 1);

        // The PDF is this same layout: that of the tightened design, with no fitting.
        let density = fitted.fitted.unwrap();
        let design = &mut document.design;
        design.fit_pages = None;
        (design.text_percent, design.spacing_percent, design.margin_percent) =
            (density.text_percent, density.spacing_percent, density.margin_percent);
        assert_eq!(preview(&document).pages[0].hash, fitted.pages[0].hash);
    }
}

#[test]
fn what_cannot_fit_keeps_its_design_and_says_so() {
    let mut document = example(Language::En).unwrap();
    add_lines(&mut document, 70);
    document.design.fit_pages = Some(1);
    let shown = preview(&document);
    assert_eq!(shown.fitted, None);
    assert_eq!(shown.warnings, [Warning::new(Code::DoesNotFit, &shown.pages.len().to_string())]);
}

#[test]
fn a_fields_region_is_where_the_pdf_has_its_words() {
    let mut document = example(Language::En).unwrap();
    document.basics.name = "Zebulon".into();
    let job = &mut document.sections[0].items[0];
    (job.title, job.bullets[1].text) = ("Quartermaster".into(), "Xylophones".to_owned().into());
    let fields = [
        ("basics.name".into(), "Zebulon"),
        (format!("{}.title", job.id), "Quartermaster"),
        (job.bullets[1].id.clone(), "Xylophones"),
    ];
    for document in in_each_template(&document) {
        let (page, pdf) = (preview(&document).pages.remove(0), Pdf::of(&document));
        for (field, word) in &fields {
            let region = page.fields.iter().find(|region| region.field == *field).unwrap();
            let [x, y, width, height] =
                [region.x, region.y, region.width, region.height].map(|points| points.to_string());
            let inside = pdf.poppler(
                "pdftotext",
                &["-l", "1", "-x", &x, "-y", &y, "-W", &width, "-H", &height],
            );
            assert!(inside.contains(word) && inside.len() < word.len() + 12, "{field}: {inside:?}");
        }
    }
}
