//! The resume service's parsers, and what must hold of their results.

use differences::{Decision, Differences};
use document::{Bullet, Date, DateFormat, Document, Item, Language, Role, Section, link_target};
use import::Recognized;

use crate::json_resume;

/// Takes the way that an uploaded file takes.
pub fn import(file: &[u8]) {
    let document = match import::recognize(file) {
        Ok(Recognized::Read(_, imported)) => Some(imported.document),
        Ok(Recognized::Docx) => reader::read_docx(file).ok().map(|read| read.document),
        Ok(Recognized::Pdf) => {
            let _ = reader::pdf_text(file);
            reader::read_pdf(file).ok().map(|read| read.document)
        }
        Ok(Recognized::JsonResume) => json_resume::import(file).ok().map(|mut imported| {
            // After an edit, the export puts the file's unknown keys back.
            let name = std::mem::replace(&mut imported.document.basics.name, "Edited".into());
            let exported = json_resume::export(&imported.document, Some(&imported.source));
            serde_json::from_str::<serde_json::Value>(&exported).expect("an export is JSON");
            imported.document.basics.name = name;
            imported.document
        }),
        Err(_) => None,
    };
    document.iter().for_each(can_be_stored);
}

fn can_be_stored(document: &Document) {
    document.validate().expect("an imported document is valid");
    let json = serde_json::to_string(document).unwrap();
    assert_eq!(&serde_json::from_str::<Document>(&json).unwrap(), document);
    assert!(!json.replace(r"\\", "").contains(r"\u0000"), "PostgreSQL cannot store a NUL");
}

/// A document as the API takes it.
pub fn document(json: &[u8]) {
    let Ok(document) = serde_json::from_slice::<Document>(json) else { return };
    if document.validate().is_ok() {
        can_be_stored(&document);
        json_resume::export(&document, None);
        differences::changes(&Document::blank(Language::En), &document).unwrap();
        check(document, "", &String::from_utf8_lossy(json));
    }
}

pub fn posting(text: &str) {
    let terms = check(Document::default(), text, text).terms;
    assert_eq!(terms.is_some(), !text.trim().is_empty());
}

fn check(document: Document, posting: &str, page: &str) -> checks::Report {
    let (posting, missing_characters) = (posting.into(), "☃".into());
    let subject =
        checks::Subject { document, posting, missing_characters, today: Default::default() };
    checks::check(&subject, vec![page.into()])
}

pub fn dates_and_links(typed: &str) {
    if let Some(date) = Date::parse(typed) {
        assert_eq!(Date::parse(&date.to_string()), Some(date));
        for language in Language::ALL {
            Date::in_full(typed, language);
            Date::ends(typed, "", language, DateFormat::Short);
        }
    }
    if let Some(target) = link_target(typed) {
        assert!(["http:", "https:", "mailto:", "tel:"].iter().any(|safe| target.starts_with(safe)));
    }
}

/// Three outlines: a main resume, its copy, and the main resume after an edit.
pub fn differences(outlines: &[u8]) {
    let documents: Vec<_> = outlines.splitn(3, |&byte| byte == b'\n').map(outlined).collect();
    let [main, copy, later] = &documents[..] else { return };
    if documents.iter().any(|document| document.validate().is_err()) {
        return;
    }
    let mut differences = Differences::between(main, copy).unwrap();
    assert_eq!(&differences.apply(main).unwrap(), copy);
    differences.apply(later).unwrap().validate().expect("a copy stays valid");
    for change in differences.review(later).unwrap().iter().take(3) {
        differences.decide(later, &change.id, Decision::Revert).unwrap();
        differences.apply(later).unwrap().validate().expect("a copy stays valid after a revert");
    }
}

/// `s`, `i`, `r` and `b` add a section, item, role and bullet whose id is the next letter, and `t`
/// gives the last item that title. With so few ids, the three documents share many.
fn outlined(outline: &[u8]) -> Document {
    let mut document = Document::default();
    for &[kind, letter] in outline.as_chunks().0.iter().take(30) {
        let id = char::from(b'a' + letter % 26).to_string();
        match (kind, document.sections.last_mut().map(|section| &mut section.items)) {
            (b's', _) => document.sections.push(Section { id, ..Section::default() }),
            (b'i', Some(items)) => items.push(Item { id, ..Item::default() }),
            (b'b', None) => document.basics.bullets.push(Bullet { id, ..Bullet::default() }),
            (_, items) => match (kind, items.and_then(|items| items.last_mut())) {
                (b't', Some(item)) => item.title = id,
                (b'r', Some(item)) => item.roles.push(Role { id, ..Role::default() }),
                (b'b', Some(item)) => (item.roles.last_mut())
                    .map_or(&mut item.bullets, |role| &mut role.bullets)
                    .push(Bullet { id, ..Bullet::default() }),
                _ => {}
            },
        }
    }
    document
}
