use document::{Language, Paper, SectionKind};
use serde_json::{Value, json};

use super::*;
use crate::Picture;

fn version_4() -> Value {
    let url = |href| json!({"label": "", "href": href});
    json!({
        "basics": {
            "name": "Ode Marsh", "headline": "Keeper", "phone": 5_550_142, "email": null, "url": url("https://example.org"),
            "customFields": [{"id": "f", "icon": "cake", "name": "Licence", "value": "Class B"}],
            "picture": {"url": "https://example.org/o.jpg", "size": 64, "effects": {"hidden": false}},
        },
        "sections": {
            "summary": {"id": "summary", "name": "Summary", "visible": true, "content": "<p>Keeps lights</p>"},
            "skills": {"name": "Skills", "visible": true, "items": [
                {"name": "Wiring", "description": "Daily", "level": 4, "keywords": ["AC"], "visible": true}]},
            "experience": {"name": "Posts", "visible": true, "columns": 1, "items": [
                {"id": "a", "visible": true, "company": "Brindle", "position": "Keeper", "location": "Oslo",
                    "date": "May 2019 - Present", "summary": "<ul><li><p>Lit it</p></li></ul>",
                    "url": url("https://example.org/b"), "salary": 40_000},
                {"visible": false, "company": "Secret", "date": "One winter"}]},
            "awards": {"name": "Awards", "visible": true, "items": [{"title": "Medal", "awarder": "Guild"}]},
            "profiles": {"name": "Profiles", "visible": false, "items": [{"network": "Forge", "username": "ode", "visible": true}]},
            "custom": {"k1": {"id": "k1", "name": "Voyages", "visible": true, "items": [
                {"name": "Skerries", "url": {"label": "The log", "href": "https://example.org/log"}}]}},
        },
        "metadata": {
            "layout": [[["summary", "experience"], ["profiles", "skills"]], [["custom.k1"], []]],
            "page": {"format": "letter"}, "theme": {"primary": "#DC2626"}, "notes": "<p>Ask about pay</p>",
        },
    })
}

#[test]
fn version_4_keeps_its_order_and_what_is_hidden() {
    let imported = read(Format::ReactiveResume, version_4().to_string());
    let document = &imported.document;
    let sections: Vec<_> = document
        .sections
        .iter()
        .map(|s| (s.kind.key(), s.title.as_str(), s.hidden, s.starts_page))
        .collect();
    let expected = [
        ("work", "Posts", false, false),
        ("skills", "", false, false),
        ("custom", "Voyages", false, true),
        ("awards", "", true, false),
    ];
    assert_eq!(sections, expected);

    let [work, skills, voyages, _] = &document.sections[..] else { unreachable!() };
    assert_eq!(
        lines(&work.items[0]),
        "Keeper|Brindle|||Oslo|https://example.org/b|2019-05|present"
    );
    assert_eq!(texts(&work.items[0].bullets), ["Lit it"]);
    assert_eq!((work.items[0].hidden, work.items[1].hidden), (false, true));
    assert_eq!(lines(&skills.items[0]), "Wiring||Daily|4/5||||");
    assert_eq!(
        json!(voyages.items[0].summary),
        json!([{"text": "The log", "link": "https://example.org/log"}])
    );

    let profiles: Vec<_> =
        document.basics.profiles.iter().map(|p| (p.username.as_str(), p.hidden)).collect();
    assert_eq!(profiles, [("Class B", false), ("ode", true)]);
    assert_eq!(
        (document.basics.summary.plain().as_str(), document.basics.phone.as_str()),
        ("Keeps lights", "5550142")
    );
    assert_eq!(
        (document.design.paper, document.design.accent.as_str()),
        (Paper::Letter, "#dc2626")
    );
    assert_eq!(document.notes, "Ask about pay\n\nsections.experience.items[0].salary: 40000");
    let expected = [
        (Code::PhotoNotFetched, "https://example.org/o.jpg"),
        (Code::DateAsTyped, "One winter"),
        (Code::KeptInNotes, "sections.experience.items[0].salary: 40000"),
    ];
    assert_eq!(warned(&imported), expected);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = read(Format::ReactiveResume, version_4().to_string());
    let loose = format!("{:#}", version_4())
        .replace("\"company\"", "\"Company\"")
        .replace("false", "\"FALSE\"");
    for file in saved_on_windows(&loose) {
        assert_eq!(read(Format::ReactiveResume, file), clean);
    }
}

#[test]
fn later_versions_bring_roles_letters_and_a_photo() {
    let file = json!({
        "picture": {"hidden": true, "url": "data:image/png;base64,AQIDBA=="},
        "basics": {"name": "Ode", "customFields": [{"text": "Blog", "link": "https://example.org/blog"}]},
        "summary": {"title": "", "hidden": true, "content": "<p>Old pitch</p>"},
        "sections": {"experience": {"title": "", "items": [{
            "company": "Brindle", "period": "2015 - now", "dates": {"start": "2015", "end": null, "present": true},
            "website": {"url": "https://example.org", "label": "example.org", "inlineLink": true},
            "roles": [{"id": "r", "position": "Head", "period": "2019 – 2021", "description": "<ul><li>Led</li></ul>"},
                {"position": "Junior", "dates": {"start": "2015", "raw": "A while"}}]}]}},
        "customSections": [
            {"id": "c1", "type": "cover-letter", "title": "Letter", "items": [
                {"recipient": "<p>Harbour office</p><p>1 Quay</p>", "content": "<p>Hello,</p><p>Hire me.</p>"}]},
            {"id": "c2", "type": "references", "title": "Referees", "items": [
                {"name": "A. Tarn", "position": "Pilot", "phone": "555", "description": "<p>Reliable</p>"}]},
        ],
        "metadata": {"page": {"locale": "de-DE"}, "design": {"colors": {"primary": "rgba(0, 132, 209, 1)"}}},
    });
    let imported = read(Format::ReactiveResume, file.to_string());
    assert_eq!(imported.picture, Some(Picture { bytes: vec![1, 2, 3, 4], hidden: true }));
    assert_eq!(warned(&imported), [(Code::DateAsTyped, "A while")]);
    let document = imported.document;
    assert_eq!((document.language, document.design.accent.as_str()), (Language::De, "#0084d1"));
    assert_eq!(document.basics.profiles[0].url, "https://example.org/blog");

    let [summary, work, letter, referees] = &document.sections[..] else { panic!("{document:?}") };
    assert!(summary.hidden && document.basics.summary.is_blank());
    assert_eq!(summary.items[0].summary.plain(), "Old pitch");
    assert_eq!(lines(&work.items[0]), "|Brindle||||https://example.org|2015|present");
    let roles: Vec<_> = work.items[0]
        .roles
        .iter()
        .map(|r| format!("{}|{}|{}|{}", r.title, r.start, r.end, r.bullets.len()))
        .collect();
    assert_eq!(roles, ["Head|2019|2021|1", "Junior||A while|0"]);
    assert_eq!(
        (letter.kind, lines(&letter.items[0]).as_str()),
        (SectionKind::Letter, "|Harbour office|1 Quay|||||")
    );
    assert_eq!(letter.items[0].summary.plain(), "Hello,\nHire me.");
    assert_eq!(
        (referees.kind, lines(&referees.items[0]).as_str()),
        (SectionKind::References, "A. Tarn||Pilot|555||||")
    );
}
