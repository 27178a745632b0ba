use serde_json::{Value, json};

use super::*;
use document::warning::Code;
use document::{Document, Language, SectionKind};

/// Every field that the schema names.
fn complete() -> Value {
    let (start, end, url) = ("2019", "2021-06-30", "https://example.org");
    json!({
        "basics": {
            "name": "Ode Marsh", "label": "Keeper", "image": url, "email": "ode@example.org", "phone": "555",
            "url": url, "summary": "Keeps\nlights",
            "location": {"address": "1 Quay", "postalCode": "0150", "city": "Oslo", "countryCode": "NO", "region": "Viken"},
            "profiles": [{"network": "Forge", "username": "ode", "url": url}],
        },
        "work": [{"name": "Brindle", "location": "Oslo", "description": "Lamps", "position": "Keeper", "url": url,
            "startDate": start, "endDate": end, "summary": "Kept", "highlights": ["One", "Two"]}],
        "volunteer": [{"organization": "Rescue", "position": "Crew", "url": url, "startDate": start,
            "summary": "Rowed", "highlights": ["Three"]}],
        "education": [{"institution": "Tarn", "url": url, "area": "Optics", "studyType": "BSc",
            "startDate": start, "endDate": end, "score": "3.6", "courses": ["Lenses"]}],
        "awards": [{"title": "Medal", "date": end, "awarder": "Guild", "summary": "Won"}],
        "certificates": [{"name": "Radio", "date": end, "url": url, "issuer": "Board"}],
        "publications": [{"name": "Beams", "publisher": "Press", "releaseDate": end, "url": url, "summary": "Short"}],
        "skills": [{"name": "Wiring", "level": "Expert", "keywords": ["AC", "DC"]}],
        "languages": [{"language": "Norsk", "fluency": "Native"}],
        "interests": [{"name": "Birds", "keywords": ["Terns"]}],
        "references": [{"name": "Harbour office", "reference": "Reliable"}],
        "projects": [{"name": "Lantern", "description": "A lamp", "highlights": ["Four"], "keywords": ["Glass"],
            "startDate": start, "endDate": end, "url": url, "roles": ["Lead", "Author"], "entity": "Guild", "type": "tool"}],
    })
}

fn read(file: &Value) -> Document {
    import(file.to_string().as_bytes()).unwrap().document
}

fn exported(document: &Document, source: Option<&str>) -> Value {
    serde_json::from_str(&export(document, source)).unwrap()
}

#[test]
fn the_document_alone_holds_every_field_of_the_schema() {
    assert_eq!(exported(&read(&complete()), None), complete());
}

#[test]
fn an_unedited_import_is_exported_as_it_came() {
    let file = "{\"work\":[{\"company\":\"Brindle\",\"startDate\":\"May 2019\",\"endDate\":null}],\r\n\"x\":1.50}";
    let mut imported = import(file.as_bytes()).unwrap();
    imported.document.title = "Renamed".into();
    imported.document.design.template = "sidebar".into();
    assert_eq!(export(&imported.document, Some(&imported.source)), file);
}

#[test]
fn after_an_edit_unknown_keys_follow_their_items_and_the_rest_is_as_specified() {
    let file = json!({
        "basics": {"name": "Ode", "pronouns": "they", "website": "example.org"},
        "work": [
            {"company": "Secret", "salary": 1},
            {"company": "Brindle", "team": {"size": 4}, "startDate": "Summer 2019", "endDate": "6/2021"},
        ],
        "meta": {"theme": "flat"},
    });
    let imported = import(file.to_string().as_bytes()).unwrap();
    let warned: Vec<_> = imported.warnings.iter().map(|w| (w.code, w.subject.as_str())).collect();
    let expected = [
        (Code::NotPrinted, "basics.pronouns"),
        (Code::NotPrinted, "work[0].salary"),
        (Code::DateAsTyped, "Summer 2019"),
        (Code::NotPrinted, "work[1].team"),
    ];
    assert_eq!(warned, expected);
    assert_eq!(
        imported.document.notes,
        "basics.pronouns: they\nwork[0].salary: 1\nwork[1].team.size: 4"
    );

    let mut document = imported.document;
    document.sections[0].items.reverse();
    document.sections[0].items[1].hidden = true;
    let expected = json!({
        "basics": {"name": "Ode", "pronouns": "they", "url": "https://example.org/"},
        "work": [{"name": "Brindle", "team": {"size": 4}, "startDateText": "Summer 2019", "endDate": "2021-06"}],
        "meta": {"theme": "flat"},
    });
    assert_eq!(exported(&document, Some(&imported.source)), expected);
    assert_eq!(read(&expected).sections[0].items[0].start, "Summer 2019");
}

#[test]
fn a_custom_section_survives_export_and_import() {
    let mut document = read(&complete());
    (document.sections[0].kind, document.sections[0].title) =
        (SectionKind::Custom, "Voyages".into());
    let again = read(&exported(&document, None));
    let section = again.sections.last().unwrap();
    assert_eq!(
        (section.title.as_str(), section.items[0].organization.as_str()),
        ("Voyages", "Brindle")
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = json!({
        "basics": {"name": "Zoë", "phone": "5550142", "location": {"countryCode": "NO"}},
        "work": [{"name": "Brindle", "startDate": "2019", "endDate": "present", "highlights": ["One"]}],
        "skills": [{"name": "Wiring"}],
    });
    let loose = json!({
        "Basics": {"NAME": " Zoe\u{308} ", "phone": 5_550_142, "email": null, "location": {"country_code": "no"}, "profiles": []},
        "work": {"company": "Brindle", "name": "", "start_date": 2019, "End Date": "", "highlights": "One"},
        "skills": [null, "Wiring", {}],
        "awards": null,
    });
    let text = format!("\u{feff}{loose:#}").replace('\n', "\r\n");
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let imported = import(bytes).unwrap();
        assert_eq!((imported.document, imported.warnings), (read(&clean), vec![]));
    }
}

#[test]
fn the_language_follows_the_prose_not_the_name() {
    let language =
        |summary| read(&json!({"basics": {"name": "周芷晴", "summary": summary}})).language;
    assert_eq!(language("负责 Kafka 与 Redis 平台"), Language::Zh);
    assert_eq!(language("Runs the data platform of a bank"), Language::En);
    assert_eq!(language("決済基盤の設計と運用をしています"), Language::Ja);
}

#[test]
fn a_photo_address_is_kept_with_a_warning() {
    let imported =
        import(br#"{"basics": {"name": "Ode", "picture": "https://example.org/o.jpg"}}"#).unwrap();
    assert_eq!(imported.document.basics.image, "https://example.org/o.jpg");
    assert_eq!(imported.warnings[0].code, Code::PhotoNotFetched);
}

#[test]
fn a_refusal_names_its_cause() {
    let (deep, large) = ("[".repeat(10_000), " ".repeat(3 << 20));
    let cases: [(&[u8], &str); 8] = [
        (b"{\"basics\": {\"name\": \"Zo\xeb\"}}", "UTF-8"),
        (b"{\"basics\": {\n\"name\": \"Ode\",}}", "line 2"),
        (br#"{"work": [{"name": "A"}], "work": []}"#, "`work` appears twice"),
        (br#"{"name": "left-pad", "version": "1.0.0"}"#, "not a JSON Resume"),
        (br#"{"basics": {}, "work": [{"id": 1}]}"#, "not a JSON Resume"),
        (b"[1]", "not a JSON Resume"),
        (deep.as_bytes(), "nested"),
        (large.as_bytes(), "2 MB"),
    ];
    for (file, cause) in cases {
        let message = import(file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn roles_become_entries_and_what_the_schema_refuses_gets_a_key_of_its_own() {
    let roles =
        json!([{"id": "r1", "title": "Lead", "start": "2022"}, {"id": "r2", "title": "Engineer"}]);
    let document = json!({
        "basics": {"email": "ask me", "url": "on request"},
        "sections": [{"id": "w", "kind": "work", "items": [{"id": "w1", "organization": "Mill", "roles": roles}]}],
    });
    let exported = super::export(&serde_json::from_value(document).unwrap(), None);
    let work = json!([{"position": "Lead", "name": "Mill", "startDate": "2022"}, {"position": "Engineer", "name": "Mill"}]);
    let expected =
        json!({"basics": {"emailText": "ask me", "urlText": "on request"}, "work": work});
    assert_eq!(serde_json::from_str::<Value>(&exported).unwrap(), expected);
    assert_eq!(read(&expected).basics.email, "ask me");
}
