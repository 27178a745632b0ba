//! Importing through the API. The formats themselves are tested in their crates.

use serde_json::{Value, json};

use crate::harness::{Answer, Stack, User, fresh_key};
use crate::resumes::{create, edit};

/// One grey pixel.
pub const GIF: &str = "data:image/gif;base64,R0lGODlhAQABAIAAAICAgAAAACwAAAAAAQABAAACAkQBADs=";

fn codes(answer: &Answer) -> Value {
    answer.json["warnings"].as_array().unwrap().iter().map(|w| w["code"].clone()).collect()
}

async fn saved_count(user: &User) -> usize {
    user.get("/resumes").await.expect(200).json["items"].as_array().unwrap().len()
}

async fn export(user: &User, path: &str, format: &str) -> Answer {
    let request = user.post(&format!("{path}/exports")).key(fresh_key());
    request.json(json!({"format": format})).await.expect(200)
}

#[tokio::test]
async fn reading_saves_nothing_and_shows_what_importing_saves() {
    let user = Stack::shared().await.register().await;
    let own = json!({"schema_version": 1, "basics": {"name": "Ode Marsh"}});
    let original = create(&user, json!({"document": own})).await;
    let reactive =
        json!({"basics": {"name": "Ode Marsh"}, "sections": {"skills": {"title": "Skills"}}});
    let files = [
        ("json-resume", br#"{"basics": {"name": "Ode Marsh"}}"#.to_vec()),
        ("reactive-resume", reactive.to_string().into()),
        ("rendercv", b"cv:\n  name: Ode Marsh".to_vec()),
        ("vitae", own.to_string().into()),
        ("pdf", export(&user, &original, "pdf").await.bytes),
        ("docx", export(&user, &original, "docx").await.bytes),
    ];
    for (earlier, (format, file)) in files.into_iter().enumerate() {
        let read = user.post("/resumes/read").body(file.clone()).await.expect(200);
        assert_eq!(read.text("format"), format);
        assert_eq!(read.json["document"]["basics"]["name"], "Ode Marsh", "{format}");
        assert_eq!(saved_count(&user).await, earlier + 1);

        let imported = user.post("/resumes/import").body(file).await.expect(201);
        let saved = user.get(&format!("/resumes/{}", imported.text("id"))).await.expect(200);
        assert_eq!(saved.json["document"]["basics"], read.json["document"]["basics"]);
    }
}

#[tokio::test]
async fn an_embedded_photo_is_prepared_and_exported_as_it_came_until_removed() {
    let user = Stack::shared().await.register().await;
    let file = json!({"basics": {"name": "Ode", "image": GIF}}).to_string();
    let imported = user.post("/resumes/import").body(file.clone()).await.expect(201);
    assert_eq!(codes(&imported), json!([]));
    let path = format!("/resumes/{}", imported.text("id"));
    assert_eq!(export(&user, &path, "json-resume").await.bytes, file.as_bytes());

    let remove = |document: &mut Value| {
        assert!(document["basics"]["photo"].take()["jpeg"].as_str().unwrap().starts_with("/9j/"));
    };
    edit(&user, &path, remove).await.expect(200);
    assert!(
        !String::from_utf8(export(&user, &path, "json-resume").await.bytes)
            .unwrap()
            .contains("image")
    );
}

#[tokio::test]
async fn a_broken_photo_or_an_unknown_template_costs_only_a_warning() {
    let user = Stack::shared().await.register().await;
    let own = |design| json!({"schema_version": 1, "basics": {"name": "Ode"}, "design": design});
    // Past the limit on JSON bodies, too.
    let broken = format!("data:image/png;base64,{}", "A".repeat(1_200_000));
    for (file, code, template) in [
        (json!({"basics": {"name": "Ode", "image": broken}}), "photo-unreadable", "classic"),
        (own(json!({"template": "fancy", "template_version": 3})), "template-replaced", "classic"),
        (
            own(json!({"template": "compact", "template_version": 99})),
            "template-replaced",
            "compact",
        ),
    ] {
        let read = user.post("/resumes/read").body(file.to_string()).await.expect(200);
        assert_eq!(codes(&read), json!([code]));
        let design = &read.json["document"]["design"];
        assert_eq!(
            (&design["template"], &design["template_version"]),
            (&json!(template), &Value::Null)
        );
    }
}

#[tokio::test]
async fn a_file_that_is_no_resume_creates_nothing() {
    let user = Stack::shared().await.register().await;
    let files: [(&[u8], &str); 5] = [
        (b"", "empty"),
        (b"%PDF-1.4", "damaged"),
        (br#"{"a": 1}"#, "not a JSON Resume"),
        (b"\xff\xd8\xff\xe0", "an image"),
        (b"\xd0\xcf\x11\xe0", "an old .doc"),
    ];
    for (file, cause) in files {
        let refusal = user.post("/resumes/import").body(file).await.expect(422);
        assert!(refusal.text("detail").contains(cause), "{refusal:?}");
    }
    user.post("/resumes/import").body(format!("cv: {}", "a".repeat(1 << 20))).await.expect(413);
    assert_eq!(saved_count(&user).await, 0);
}
