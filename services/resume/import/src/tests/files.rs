use document::{Document, Language};
use serde_json::json;

use super::*;
use crate::MAX_FILE_BYTES;

#[test]
fn files_that_others_read_are_only_named() {
    let kind = |file: &[u8]| recognize(file).unwrap();
    assert!(matches!(kind(b"%PDF-1.7\n\xff"), Recognized::Pdf));
    assert!(matches!(kind(&archive([("word/document.xml", "")])), Recognized::Docx));
    let with_added_keys = br#"{"basics": {"name": "Ode"}, "work": ["A"], "sections": {"a": 1}}"#;
    assert!(matches!(kind(with_added_keys), Recognized::JsonResume));
}

#[test]
fn a_refusal_names_its_cause() {
    let many = format!("{{\"a\": [{}0]}}", "0,".repeat(100_000));
    let long = json!({"description": format!("data:{}", "x".repeat(1 << 20))}).to_string();
    let cases: [(&[u8], &str); 16] = [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"\x89PNG\r\n", "an image"),
        (b"RIFF\0\0\0\0WEBPVP8", "an image"),
        (b"\xD0\xCF\x11\xE0\xA1\xB1", "an old .doc"),
        (b"{\\rtf1", "RTF"),
        (b"Ode Marsh\nKeeper", "neither JSON nor RenderCV"),
        (b"cv:\n  name: Zo\xeb", "save it again as UTF-8"),
        (b"PK\x03\x04 cut short", "ZIP archive cannot be read"),
        (&archive([("holiday.txt", "")]), "neither a Word file nor a LinkedIn export"),
        (b"[1]", "JSON but not"),
        (b"cv:\n  name:\n", "resume in the file is empty"),
        (&[b'['; 40], "nested more than 32 deep"),
        (many.as_bytes(), "more than 100000 values"),
        (long.as_bytes(), "more than 1 MB of text"),
        (&vec![b' '; MAX_FILE_BYTES + 1], "limit of 10 MB"),
    ];
    for (file, cause) in cases {
        let message = refusal(file);
        assert!(message.contains(cause), "{message} lacks {cause}");
    }
}

#[test]
fn a_document_of_vitae_comes_back_whole_or_names_its_fault() {
    let mut document = Document::blank(Language::Zh);
    (document.basics.name, document.notes) = ("周芷晴".into(), "Ask about the night shift".into());
    document.sections[0].hidden = true;
    for file in [json!(document), json!({"id": "1", "version": 3, "document": document})] {
        assert_eq!(read(Format::Vitae, file.to_string()).document, document);
    }
    let misspelt = json!({"schema_version": 1, "basics": {"email": null, "nmae": "Ode"}});
    assert!(refusal(misspelt.to_string()).starts_with("basics.nmae: unknown field"));
    document.sections[1].id = "work".into();
    assert!(refusal(json!(document).to_string()).contains("used twice"));
}

#[test]
fn the_language_follows_the_script_where_that_settles_it() {
    for (summary, expected) in [
        ("Runs the data platform of 北辰 Bank", Language::En),
        ("負責 Kafka 平台的設計", Language::Zh),
        ("決済基盤の設計と運用をしています", Language::Ja),
        ("결제 플랫폼을 설계하고 운영합니다", Language::Ko),
        ("Опыт работы с Kafka пять лет", Language::Ru),
        ("Досвід роботи з Kafka п’ять років", Language::En),
        ("مهندسة برمجيات في Norvik", Language::Ar),
    ] {
        let mut document = Document::default();
        document.basics.summary = summary.to_owned().into();
        assert_eq!(crate::language_of(&document), expected, "{summary}");
    }
}
