use serde_json::json;

use super::*;
use crate::example::example;
use crate::render::RenderError;
use document::{Language, Paper, RichText, Span};

const A4_WIDTH: f64 = 595.3;

fn duties(count: usize) -> Vec<String> {
    (0..count)
        .map(|n| format!("Duty{n:03} {} end{n:03}", "kept the lights on ".repeat(7)))
        .collect()
}

#[test]
fn a_long_job_starts_on_the_first_page_and_flows_on() {
    let job = json!({"position": "Keeper", "highlights": duties(90)});
    for pdf in pdfs(&imported(json!({"basics": {"name": "Ode"}, "work": [job]}))) {
        let pages = pdf.pages();
        assert!(pages.len() > 1 && pages[0].contains("Duty000"));
        for n in 0..90 {
            let (start, end) = (format!("• Duty{n:03}"), format!("end{n:03}"));
            assert_eq!(pages.concat().matches(&start).count(), 1, "{start}");
            assert!(
                pages.iter().any(|page| page.contains(&start) && page.contains(&end)),
                "{start} is split"
            );
        }
        assert_eq!(pages.concat().matches('•').count(), 90);
    }
}

#[test]
fn a_heading_stays_with_its_first_entry_wherever_the_page_ends() {
    let filler = |lines| json!({"title": "Filler", "items": [{"summary": "x\n".repeat(lines)}]});
    let project = json!({"title": "Works", "items": [
        {"name": "Lantern", "organization": "Guild", "highlights": ["First deed", "Second deed"]},
    ]});
    for probe in in_each_template(&imported(json!({"customSections": [filler(90)]}))) {
        let full_page = Pdf::of(&probe).pages()[0].matches('x').count();
        let trials = (full_page - 9..full_page).flat_map(|lines| [filler(lines), project.clone()]);
        let mut document = imported(json!({"customSections": trials.collect::<Vec<_>>()}));
        document.design = probe.design;
        document.sections.iter_mut().step_by(2).for_each(|filler| filler.starts_page = true);

        let pages = Pdf::of(&document).pages();
        for page in &pages {
            let parts = ["Works", "Lantern", "Guild", "• First deed"].map(|it| page.contains(it));
            assert!(parts == [true; 4] || parts == [false; 4], "{page}");
        }
        let moved = pages.iter().filter(|page| page.contains("Works") && !page.contains("Filler"));
        assert!((1..9).contains(&moved.count()), "the trials straddle the end of the page");
    }
}

#[test]
fn two_columns_are_read_one_after_the_other() {
    let story = ["Iris Calloway", "without me.", "Experience", "Juniper", "Oxbow", "agencies."];
    let aside = ["Skills", "Programming", "Capacity planning", "Languages", "Spanish"];
    for template in ["sidebar", "banner"] {
        let mut document = example(Language::En).unwrap();
        document.design.template = template.into();
        let pdf = Pdf::of(&document);
        // By their place in the file, and by their place on the page.
        for text in [pdf.pages().concat(), pdf.text()].map(|text| squeezed(&text)) {
            let places = story.iter().chain(&aside).map(|part| text.find(&squeezed(part)).unwrap());
            assert!(places.is_sorted(), "{template}: {text}");
        }
    }
}

#[test]
fn long_addresses_wrap_inside_their_column_and_stay_whole_as_links() {
    let url = format!(
        "https://example.com/{}/some-long-slug-of-many-short-words?k={}",
        "a1".repeat(30),
        "W".repeat(42)
    );
    let email = format!("{}@example.com", "m".repeat(48));
    let resume = |url: &str, email: &str| {
        imported(json!({"basics": {"url": url, "email": email, "phone": "5550142"}}))
    };
    for (pdf, short) in pdfs(&resume(&url, &email)).zip(pdfs(&resume("a.example", "a@a.example"))) {
        pdf.assert_has(&url);
        pdf.assert_has(&email);
        let height =
            |pdf: &Pdf| pdf.words().into_iter().find(|(word, _)| word == "5550142").unwrap().1[2];
        assert!((height(&pdf) - height(&short)).abs() < 0.01, "nothing shrinks");
        for (word, [left, right, _]) in pdf.words() {
            assert!(left > 20.0 && right < A4_WIDTH - 20.0, "{word} is in the margin");
        }
        let links = pdf.poppler("pdfinfo", &["-url"]);
        for target in [&url, &format!("mailto:{email}"), "tel:5550142"] {
            assert!(links.lines().any(|line| line.ends_with(target)), "no {target} in {links}");
        }
    }
}

#[test]
fn only_safe_addresses_become_links() {
    let span =
        |link: &str| Span { text: "here ".into(), link: Some(link.into()), ..Span::default() };
    let mut document = Document::default();
    document.basics.summary = RichText(vec![span("javascript:alert(1)"), span("example.org/a")]);
    for pdf in pdfs(&document) {
        let links = pdf.poppler("pdfinfo", &["-url"]);
        assert!(
            links.contains("https://example.org/a") && !links.contains("javascript"),
            "{links}"
        );
    }
}

#[test]
fn a_chinese_resume_is_a_small_tagged_chinese_pdf_on_a4() {
    let mut document = example(Language::Zh).unwrap();
    let jobs = document.sections[0].items.clone();
    document.sections[0].items.extend([jobs.clone(), jobs].concat());
    for pdf in pdfs(&document) {
        for text in ["工作经历", "教育背景", "2021年5月 – 至今"] {
            pdf.assert_has(text);
        }
        assert_eq!(pdf.pages().len(), 2);
        assert!(pdf.bytes.len() < 300_000);
        assert!(squeezed(&String::from_utf8_lossy(&pdf.bytes)).contains("/Lang(zh)"));
        let info = squeezed(&pdf.poppler("pdfinfo", &[]));
        for fact in ["(A4)", "Tagged:yes", "Title:沈若溪–简历"] {
            assert!(info.contains(fact), "no {fact} in {info}");
        }
        let tags = pdf.poppler("pdfinfo", &["-struct"]);
        assert!(tags.contains("H1") && tags.contains("LI") && tags.contains("Link"), "{tags}");
    }
}

#[test]
fn the_preview_has_the_pages_of_the_pdf_and_skips_those_that_are_known() {
    let mut document =
        imported(json!({"work": [{"position": "Keeper", "highlights": duties(45)}]}));
    document.design.paper = Paper::Letter;
    for mut document in in_each_template(&document) {
        let first = render(&document, Output::Pages { known: vec![] }).pages;
        assert_eq!(first.len(), Pdf::of(&document).pages().len());
        assert_eq!((first[0].width.round(), first[0].height.round()), (612.0, 792.0));

        document.sections[0].items[0].bullets[44].text = "Changed".to_owned().into();
        let known = first.into_iter().map(|page| page.hash).collect();
        let second = render(&document, Output::Pages { known }).pages;
        let (last, others) = second.split_last().unwrap();
        assert!(last.svg.is_some() && !others.is_empty());
        assert!(others.iter().all(|page| page.svg.is_none()));
    }
}

#[test]
fn a_blank_resume_is_one_empty_page() {
    for pdf in pdfs(&Document::blank(Language::En)) {
        assert_eq!(pdf.pages(), [""]);
    }
}

#[test]
fn too_many_pages_are_refused() {
    let document = imported(json!({"basics": {"summary": "a\n".repeat(4_000)}}));
    let refusal = typeset::run(&Job::new(&document, Output::Pdf).unwrap());
    assert!(matches!(refusal, Err(RenderError::TooManyPages(51..))), "{refusal:?}");
}

#[test]
fn a_template_can_read_the_resume_and_nothing_else() {
    let job = |template: &str| super::Job { template: template.into(), ..Default::default() };
    assert!(typeset::lay_out(&job(r#"#json("resume.json").a"#), r#"{"a": 1}"#).is_ok());
    for template in [r#"#read("Cargo.toml")"#, r#"#import "@preview/a:0.1.0""#, "#datetime.today()"]
    {
        assert!(typeset::lay_out(&job(template), "{}").is_err(), "{template}");
    }
}
