use super::*;
use crate::templates::{Access, Template, Translated};
use document::Language;

fn page_hashes(template: &Template, document: &Document) -> Vec<String> {
    let job = Job::in_template(template, document, Output::Pages { known: vec![] }).unwrap();
    typeset::run(&job).unwrap().pages.into_iter().map(|page| page.hash).collect()
}

/// Fails for any cause: the template, the sheet, a font, or a new Typst.
#[test]
fn no_released_version_has_moved() {
    let mut drawn = String::new();
    for template in &TEMPLATES {
        for version in 1..=template.version {
            for language in [Language::En, Language::Zh, Language::Ar] {
                let mut document = Document { language, ..specimen() };
                document.design.template_version = Some(version);
                let pages = page_hashes(template, &document).join(" ");
                drawn += &format!("{} {version} {language:?} {pages}\n", template.id);
            }
        }
    }
    assert!(
        drawn == include_str!("released.txt"),
        "lines may be added to released.txt, but none may change:\n{drawn}"
    );
}

#[test]
fn a_new_version_moves_an_unpinned_resume_but_not_a_pinned_one() {
    let before = Template::find("classic").unwrap();
    let first = before.source(Some(1)).unwrap();
    let second = first.replace("size: 9.7,", "size: 11,").leak();
    let text = || Translated { en: "", zh: "" };
    let after = Template::new("classic", Access::Free, text(), text(), vec![first, second].leak());

    let (mut pinned, unpinned) = (specimen(), specimen());
    pinned.design.template_version = Some(1);
    let finished = page_hashes(before, &pinned);
    assert_eq!(page_hashes(&after, &pinned), finished);
    assert_ne!(page_hashes(&after, &unpinned), finished);
    for unknown in [0, 3] {
        assert_eq!(
            after.source(Some(unknown)).unwrap_err().to_string(),
            format!("the template `classic` has no version {unknown}; its newest is 2")
        );
    }
}
