use serde_json::json;

use super::*;
use crate::draft::Draft;
use crate::{html, markdown};

#[test]
fn html_becomes_spans_and_bullets() {
    let (summary, bullets) = html::read(
        "<p>Keeps <b>R&amp;D <em>lit</em></b>\n  <a href='https://example.org/?a=1&amp;b'>here</a></p>
         <script>a < b</script><p></p><p>List<String> <1%<br>Next</p>
         <ul>\n<li><p>One</p><p>more</p><ul><li>Inner</ul></li><li>Two</ul><p></p>",
    )
    .finish();
    let expected = json!([
        {"text": "Keeps "}, {"text": "R&D ", "bold": true}, {"text": "lit", "bold": true, "italic": true},
        {"text": " "}, {"text": "here", "link": "https://example.org/?a=1&b"},
        {"text": "\nList<String> <1%\nNext"},
    ]);
    assert_eq!(json!(summary), expected);
    assert_eq!(texts(&bullets), ["One\nmore", "Inner", "Two"]);
}

#[test]
fn a_list_between_paragraphs_keeps_its_place() {
    let (summary, bullets) =
        html::read("<p>A</p><ol><li>1</li></ol><p>B</p><ul><li>2</li></ul>").finish();
    assert_eq!((summary.plain().as_str(), texts(&bullets)), ("A\n• 1\nB", vec!["2".into()]));
}

#[test]
fn a_link_is_not_copied_without_bound() {
    let (summary, _) = html::read(&format!("<a href=x>{}", "a<b>b</b>".repeat(500))).finish();
    assert_eq!(summary.0.iter().filter(|span| span.link.is_some()).count(), 32);
    assert_eq!(summary.plain().len(), 1000);
}

#[test]
fn markdown_formats_words_and_leaves_the_rest_as_typed() {
    let expected = json!([
        {"text": "Big", "bold": true}, {"text": " "}, {"text": "lamp", "italic": true, "link": "https://example.org/#a(b)"},
    ]);
    assert_eq!(json!(markdown::read("**Big** [*lamp*](https://example.org/#a(b))")), expected);
    for typed in [
        "1. First\n# Second\n> 5 years",
        "#calc.pow(2*3*4, 2) and #text(fill: red)[a_b_](c) and $$a*b*c \\{$$",
        "Errors <1%; A*; C#; #hash; $5M; List<String>; --force; [x] //",
    ] {
        assert_eq!(markdown::read(typed), typed.to_owned().into());
    }
}

#[test]
fn a_period_is_split_only_between_two_dates() {
    for (typed, start, end) in [
        ("January 2019 to Present", "2019-01", "present"),
        ("2019-2021", "2019", "2021"),
        ("2019-03-2021-06", "2019-03", "2021-06"),
        ("03/2019 – Sept. 2021", "2019-03", "2021-09"),
        ("2019年3月至今", "2019-03", "present"),
        ("2019-03", "", "2019-03"),
        ("Summer 2019 - 2020", "", "Summer 2019 - 2020"),
        ("01/02/2024 - now", "", "01/02/2024 - now"),
    ] {
        assert_eq!(Draft::default().period(typed.into()), (start.into(), end.into()));
    }
}
