use std::collections::BTreeSet;

use serde_json::json;

use super::*;
use document::{Design, Font};

#[test]
fn roles_a_photo_and_a_letter_on_its_own_page_are_printed() {
    for pdf in pdfs(&specimen()) {
        let [resume, letter] =
            &pdf.pages().iter().map(|page| squeezed(page)).collect::<Vec<_>>()[..]
        else {
            panic!("not two pages: {:?}", pdf.pages());
        };
        let in_order = |page: &str, parts: &[&str]| {
            let places: Vec<_> = parts.iter().map(|part| page.find(&squeezed(part))).collect();
            assert!(places[0].is_some() && places.is_sorted(), "{parts:?} in {page}");
        };
        in_order(
            resume,
            &["• Chartered", "Skarv Ports", "Chief surveyor", "• Dredged", "Tide watcher"],
        );
        in_order(resume, &["Dec 2021 – Present", "Feb 2016 – Nov 2021", "2012 – Jan 2016"]);
        in_order(
            letter,
            &["Tove Aldana", "9 March 2026", "Fyr Authority", "Your vacancy", "Dear board"],
        );
        assert!(!resume.contains("1/"), "a letter is not counted as a page of the resume");
        let images = pdf.poppler("pdfimages", &["-list"]);
        assert!(images.lines().any(|line| line.trim().starts_with("1 ") && line.contains("jpeg")));
    }
}

#[test]
fn a_letter_placed_first_is_printed_first_and_an_item_can_start_a_page() {
    let mut document = specimen();
    document.sections[0].items[1].starts_page = true;
    document.sections[1].items[0].starts_page = true;
    document.sections.rotate_right(1);
    for pdf in pdfs(&document) {
        let pages = pdf.pages();
        let page_of = |text| pages.iter().position(|page| page.contains(text));
        let parts = ["Dear board", "Skarv Ports", "Molo Yard", "Education", "Tind College"];
        assert_eq!(parts.map(page_of), [0, 1, 2, 3, 3].map(Some), "{pages:?}");
        assert!(squeezed(&pages[3]).ends_with("3/3"), "{pages:?}");
    }
}

#[test]
fn every_field_can_be_found_on_the_page() {
    let fields = "basics.name basics.headline basics.email basics.phone basics.url basics.location \
        basics.photo basics.summary chat claim work port.organization port.location port.start \
        port.end chief.title chief.start chief.end chief.summary dredge junior.title junior.start \
        junior.end yard.title yard.organization yard.detail yard.location yard.url yard.start \
        yard.end yard.summary yard.keywords scripts arabic hebrew school degree.title degree.detail \
        degree.organization degree.note degree.end papers paper.title paper.organization paper.end \
        skills tools.title tools.keywords tongues sami.title sami.detail application.title \
        application.organization application.location application.end application.summary";
    for document in in_each_template(&specimen()) {
        let pages = render(&document, Output::Pages { known: vec![] }).pages;
        let found = pages.iter().flat_map(|page| &page.fields).map(|region| region.field.as_str());
        assert_eq!(found.collect::<BTreeSet<_>>(), fields.split(' ').collect());
    }
}

/// Fitting a resume to its pages relies on this.
#[test]
fn each_lower_percent_takes_less_room() {
    let job =
        json!({"position": "Keeper", "highlights": ["Kept the lamp lit. ".repeat(9), "Rowed"]});
    for document in
        in_each_template(&imported(json!({"basics": {"name": "Ode"}, "work": [job, job]})))
    {
        let bottom = |edit: &dyn Fn(&mut Design)| {
            let mut document = document.clone();
            edit(&mut document.design);
            let pages = render(&document, Output::Pages { known: vec![] }).pages;
            pages[0].fields.iter().map(|region| region.y).fold(0.0, f64::max)
        };
        let usual = bottom(&|_| {});
        let (text, spacing, margin) = (
            [80, 125].map(|percent| bottom(&|design| design.text_percent = percent)),
            [60, 160].map(|percent| bottom(&|design| design.spacing_percent = percent)),
            [50, 150].map(|percent| bottom(&|design| design.margin_percent = percent)),
        );
        for [least, most] in [text, spacing, margin] {
            assert!(least < usual && usual < most, "{least} {usual} {most}");
        }
    }
}

#[test]
fn a_chosen_font_replaces_the_templates_and_still_extracts_as_typed() {
    let typed = "Certified office workflow staffing -> 2x3 (1/2) Th ff Ελένη Дарья";
    let fonts = [
        (Font::SourceSerif, "SourceSerif4"),
        (Font::SourceSans, "SourceSans3"),
        (Font::Garamond, "EBGaramond"),
        (Font::PlexSans, "IBMPlexSans"),
        (Font::Inter, "Inter"),
    ];
    let document = imported(json!({"basics": {"summary": typed}}));
    for (mut document, (font, name)) in
        in_each_template(&document).zip(fonts.iter().cycle().skip(3))
    {
        document.design.font = *font;
        let pdf = Pdf::of(&document);
        assert!(pdf.text().contains(typed), "{}", pdf.text());
        let used = pdf.poppler("pdffonts", &[]);
        assert!(used.lines().skip(2).all(|line| line.contains(name)), "{used}");
    }
}

#[test]
fn garamond_leaves_the_caret_to_a_font_that_draws_it() {
    let mut document = imported(json!({"basics": {"summary": "x^2"}}));
    document.design.font = Font::Garamond;
    assert!(Pdf::of(&document).poppler("pdffonts", &[]).contains("SourceSans3"));
}
