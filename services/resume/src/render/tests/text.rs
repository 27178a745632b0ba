use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;
use crate::example::example;
use document::warning::Code;
use document::{Language, RichText, Span};

fn with_bullets(bullets: &[&str]) -> Document {
    let mut document = example(Language::En).unwrap();
    let job = imported(json!({"work": [{"position": "Engineer", "highlights": bullets}]}));
    document.sections = job.sections;
    document
}

#[test]
fn every_string_of_the_examples_comes_out() {
    fn strings(value: &Value) -> Vec<&str> {
        match value {
            Value::Object(map) => map
                .iter()
                .filter(|(key, _)| !key.ends_with("Date"))
                .flat_map(|(_, v)| strings(v))
                .collect(),
            Value::Array(values) => values.iter().flat_map(strings).collect(),
            other => vec![other.as_str().unwrap()],
        }
    }
    for file in [include_str!("../../../samples/en.json"), include_str!("../../../samples/zh.json")]
    {
        let file: Value = serde_json::from_str(file).unwrap();
        for pdf in pdfs(&imported(file.clone())) {
            let text = squeezed(&pdf.text());
            for string in strings(&file) {
                assert!(text.contains(&squeezed(string)), "no {string:?} in {text}");
            }
            assert_eq!((pdf.pages().len(), pdf.warnings), (1, vec![]));
        }
    }
}

#[test]
fn words_stay_apart_for_a_reader_that_goes_by_the_gaps() {
    let words = "Tove Aldana was Chief Welder at Vardo Yard for a year of very heavy work";
    let document = imported(json!({
        "basics": {"name": "Tove Aldana", "summary": words},
        "work": [{"position": "Chief Welder", "name": "Vardo Yard"}],
    }));
    for pdf in pdfs(&document) {
        let text = pdf.pages().concat();
        let read: Vec<_> = text.split(|c: char| !c.is_alphabetic()).collect();
        for word in words.split(' ') {
            let times = if word.starts_with(char::is_uppercase) { 2 } else { 1 };
            assert_eq!(read.iter().filter(|it| **it == word).count(), times, "{word} in {text}");
        }
    }
}

#[test]
fn what_looks_like_markup_prints_as_typed_in_every_field() {
    let typed = r#"<2% B* F# #tag $7K 4*5*6 __new__ Vec<T> --dry [y] \\ // #read("x") "it's"..."#;
    let document = imported(json!({
        "basics": {
            "name": typed, "label": typed, "email": typed, "phone": typed, "url": typed, "summary": typed,
            "location": {"city": typed}, "profiles": [{"network": typed, "username": typed}],
        },
        "customSections": [{"title": typed, "items": [{
            "name": typed, "organization": typed, "detail": typed, "note": typed, "location": typed,
            "url": typed, "endDate": typed, "summary": typed, "highlights": [typed], "keywords": [typed],
        }]}],
    }));
    for pdf in pdfs(&document) {
        let text = pdf.pages().concat();
        assert_eq!(squeezed(&text).matches(&squeezed(typed)).count(), 20, "{text}");
    }
}

#[test]
fn words_keep_their_letters_and_hyphens() {
    // Some of these lines must break at a hyphen, wherever the margin is.
    let bullets: Vec<_> =
        (0..8).map(|n| "i".repeat(3 * n) + &" well-staffed - office".repeat(8)).collect();
    let bullets: Vec<_> =
        bullets.iter().map(String::as_str).chain(["Efficient offline fluid affairs"]).collect();
    for pdf in pdfs(&with_bullets(&bullets)) {
        bullets.iter().for_each(|bullet| pdf.assert_has(bullet));
        assert!(pdf.text().contains("Efficient offline fluid affairs"));
    }
}

#[test]
fn scripts_mix_in_an_english_resume() {
    let lines = [
        "周芷晴 / ひなた / 박지우",
        "使用Rust和Go，骨干用户一文",
        "Ελένη, Дарья, Trần Đức, Żaneta",
        "Shipped 🚀 with 👩‍🔬",
        "قادت فريقًا في الاتصالات",
        "שָׁלוֹם לכולם",
    ];
    for pdf in pdfs(&with_bullets(&lines)) {
        lines.iter().for_each(|line| pdf.assert_has(line));
        assert!(pdf.text().contains(lines[1]), "no space is added around Latin words");
        assert_eq!(pdf.warnings, []);
    }
}

#[test]
fn an_arabic_line_runs_from_the_right_and_keeps_its_latin_forwards() {
    for pdf in pdfs(&with_bullets(&["مديرة في Halden (2018)"])) {
        let words = pdf.words();
        let left_edge = |word: &str| words.iter().find(|(text, _)| text == word).unwrap().1[0];
        // Poppler lists a word's letters from the left.
        let first_word: String = "مديرة".chars().rev().collect();
        assert!(left_edge("Halden") < left_edge("(2018)"));
        assert!(left_edge("(2018)") < left_edge(&first_word));
    }
}

#[test]
fn bold_chinese_uses_the_bold_font() {
    let mut document = with_bullets(&[]);
    for bold in [false, true] {
        document.basics.summary =
            RichText(vec![Span { text: "结算".into(), bold, ..Span::default() }]);
        for pdf in pdfs(&document) {
            assert_eq!(pdf.poppler("pdffonts", &[]).contains("NotoSansSC-Bold"), bold);
        }
    }
}

#[test]
fn a_character_that_no_font_has_is_reported() {
    for pdf in pdfs(&with_bullets(&["Speaks ᚠᚢ\tand\u{7} more"])) {
        assert_eq!(pdf.warnings, [Warning::new(Code::MissingCharacters, "ᚠᚢ")]);
    }
}

#[test]
fn a_missing_field_leaves_no_separator() {
    let document = imported(json!({"work": [
        {"position": "Undated"},
        {"name": "Employer", "endDate": "2020-04"},
        {"position": "Freelance", "location": "Oslo", "highlights": ["", " "]},
    ]}));
    for pdf in pdfs(&document) {
        let mut rest = squeezed(&pdf.pages().concat()).replace("Freelance·Oslo", "FreelanceOslo");
        for part in ["Experience", "Undated", "Employer", "Apr2020", "FreelanceOslo"] {
            assert!(rest.contains(part), "no {part} in {rest}");
            rest = rest.replace(part, "");
        }
        assert_eq!(rest, "");
    }
}

#[test]
fn what_is_hidden_is_not_printed() {
    let mut document = example(Language::En).unwrap();
    document.basics.profiles[0].hidden = true;
    document.sections[0].items[0].bullets[0].hidden = true;
    document.sections[0].items[1].hidden = true;
    document.sections[1].hidden = true;
    for pdf in pdfs(&document) {
        pdf.assert_has("Moved dispatch");
        for hidden in ["icalloway", "route planner", "Juniper", "Education"] {
            assert!(!pdf.text().contains(hidden), "{hidden}");
        }
    }
}

#[test]
fn a_file_from_before_version_one_prints_in_full() {
    let document = imported(json!({
        "basics": {"name": "Ode", "website": "ode.example.org", "profiles": [{"network": "微信", "username": "ode_w"}]},
        "work": [{"company": "Brindle Ltd", "website": "http://brindle.example.org", "startDate": "2021-12-01"}],
        "education": [{"institution": "Tarn College", "gpa": 3.6, "endDate": "2031-06"}],
    }));
    for pdf in pdfs(&document) {
        let texts =
            ["ode.example.org", "微信", "ode_w", "Brindle Ltd", "http://brindle.example.org"];
        for text in texts.into_iter().chain(["Dec 2021 – Present", "Grade 3.6", "Jun 2031"]) {
            pdf.assert_has(text);
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_typed_bullet_comes_back_out(
        bullets in prop::collection::vec("[!-~][ -~àéñüßĄłЖдλ中文简历，。あ한   ]{0,300}", 1..6),
        template in 0..TEMPLATES.len(),
    ) {
        let bullets: Vec<_> = bullets.iter().map(String::as_str).collect();
        let mut document = with_bullets(&bullets);
        document.design.template = TEMPLATES[template].id.into();
        let text = squeezed(&Pdf::of(&document).pages().concat());
        for bullet in &bullets {
            prop_assert!(text.contains(&squeezed(bullet)), "no {bullet:?} in {text}");
        }
    }
}
