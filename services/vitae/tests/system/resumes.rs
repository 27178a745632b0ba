//! Writing resumes: create, save, list, delete, import and preview.

use serde_json::{Value, json};

use crate::harness::{Answer, Stack, User, at_once, fresh_key};

/// Creates a resume, and returns its path.
pub async fn create(user: &User, body: Value) -> String {
    let created = user.post("/resumes").key(fresh_key()).json(body).await.expect(201);
    format!("/resumes/{}", created.text("id"))
}

/// Reads the resume, and saves what it read with a change to the document.
pub async fn edit(user: &User, path: &str, change: impl FnOnce(&mut Value)) -> Answer {
    let mut read = user.get(path).await.expect(200);
    change(&mut read.json["document"]);
    user.put(path).header("if-match", read.header("etag").unwrap()).json(read.json).await
}

async fn count(user: &User) -> usize {
    user.get("/resumes").await.expect(200).json["items"].as_array().unwrap().len()
}

fn named(name: &str) -> Value {
    json!({"document": {"basics": {"name": name}}})
}

#[tokio::test]
async fn anyone_can_list_the_templates() {
    let templates = Stack::shared().await.api().get("/templates").await.expect(200).json;
    let facts = |t: &Value| json!([t["id"], t["premium"], t["name"]["zh"]]);
    let listed: Value = templates["items"].as_array().unwrap().iter().map(facts).collect();
    assert_eq!(listed.as_array().unwrap().len(), 8);
    assert_eq!(listed[0], json!(["classic", false, "经典"]));
    assert_eq!(listed[3], json!(["sidebar", true, "侧栏"]));
    assert_eq!(templates["items"][0]["version"], 1);
}

#[tokio::test]
async fn one_key_creates_one_resume() {
    let user = Stack::shared().await.register().await;
    user.post("/resumes").await.expect(400);

    let key = fresh_key();
    let answers = at_once(20, |_| user.post("/resumes").key(&key)).await;
    assert!(answers.iter().all(|a| a.status == 201 && a.bytes == answers[0].bytes), "{answers:?}");
    assert_eq!(answers.iter().filter(|a| a.header("idempotent-replayed").is_none()).count(), 1);
    assert_eq!(answers[0].json["document"]["sections"][0]["kind"], "work");
    user.post("/resumes").key(&key).json(json!({"example": true})).await.expect(422);
    assert_eq!(count(&user).await, 1);
}

#[tokio::test]
async fn fifty_saves_from_one_version_have_one_winner() {
    let user = Stack::shared().await.register().await;
    let path = create(&user, json!({})).await;
    let save =
        |n: usize| user.put(&path).header("if-match", "\"1\"").json(named(&format!("Writer {n}")));

    let answers = at_once(50, save).await;
    let winner = answers.iter().position(|answer| answer.status == 200).unwrap();
    assert_eq!(answers.iter().filter(|answer| answer.status == 412).count(), 49);
    let saved = user.get(&path).await;
    assert_eq!(saved.json["document"]["basics"]["name"], format!("Writer {winner}"));
    assert_eq!(saved.header("etag"), Some("\"2\""));
    // The winner's answer may be lost, so repeating that save is no conflict.
    assert_eq!(save(winner).await.expect(200).header("etag"), Some("\"2\""));
}

#[tokio::test]
async fn a_refused_save_names_its_cause_and_changes_nothing() {
    let user = Stack::shared().await.register().await;
    let path = create(&user, json!({"example": true, "language": "zh"})).await;
    let before = user.get(&path).await.json;

    user.put(&path).json(named("No version")).await.expect(428);
    user.put(&path).header("if-match", "*").json(named("Any version")).await.expect(428);
    user.put(&path).header("if-match", "\"1\"").body("{\"document\":").await.expect(400);
    let typo = edit(&user, &path, |d| d["basics"]["nmae"] = "x".into()).await.expect(422);
    assert!(typo.text("detail").contains("nmae"), "{typo:?}");
    let long =
        edit(&user, &path, |d| d["basics"]["name"] = "x".repeat(501).into()).await.expect(422);
    assert!(long.text("detail").contains("basics.name"), "{long:?}");

    assert_eq!(edit(&user, &path, |_| {}).await.expect(200).json, before);
}

#[tokio::test]
async fn another_users_resume_is_not_found() {
    let stack = Stack::shared().await;
    let (owner, stranger) = (stack.register().await, stack.register().await);
    let path = create(&owner, named("Owner")).await;

    stranger.get(&path).await.expect(404);
    stranger.put(&path).header("if-match", "\"1\"").json(named("Stranger")).await.expect(404);
    let export = stranger.post(&format!("{path}/exports")).key(fresh_key());
    export.json(json!({"format": "markdown"})).await.expect(404);
    stranger.delete(&path).await.expect(404);
    assert_eq!(count(&stranger).await, 0);

    assert_eq!(owner.get(&path).await.json["version"], 1);
    owner.delete(&path).await.expect(204);
    owner.get(&path).await.expect(404);
}

#[tokio::test]
async fn the_list_is_paged_with_the_last_edited_first() {
    let user = Stack::shared().await.register().await;
    let oldest = create(&user, json!({"title": "a"})).await;
    create(&user, json!({"title": "b"})).await;
    create(&user, json!({"title": "c"})).await;
    edit(&user, &oldest, |d| d["design"]["template"] = "sidebar".into()).await.expect(200);

    let first = user.get("/resumes?limit=2").await.expect(200);
    let second = user.get(&format!("/resumes?limit=2&cursor={}", first.text("next_cursor"))).await;
    let items =
        [&first, &second].into_iter().flat_map(|page| page.json["items"].as_array().unwrap());
    let listed: Value = items.map(|item| json!([item["title"], item["template"]])).collect();
    assert_eq!(listed, json!([["a", "sidebar"], ["c", "classic"], ["b", "classic"]]));
    assert_eq!(second.json["next_cursor"], Value::Null);
    user.get("/resumes?cursor=nonsense").await.expect(400);
}

#[tokio::test]
async fn an_account_cannot_race_past_its_limit() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    create(&user, json!({})).await;
    let copies =
        "INSERT INTO resumes (id, user_id, document, heading) SELECT gen_random_uuid(), user_id, document, heading
                  FROM resumes, generate_series(1, 198) WHERE user_id = $1::bigint";
    sqlx::query(copies).bind(&user.id).execute(&stack.db("resume").await).await.unwrap();

    let answers = at_once(20, |_| user.post("/resumes").key(fresh_key())).await;
    let with = |status| answers.iter().filter(|answer| answer.status == status).count();
    assert_eq!((with(201), with(409)), (1, 19));
}

#[tokio::test]
async fn an_import_reports_what_it_left_out_and_exports_unchanged() {
    let user = Stack::shared().await.register().await;
    let file = r#"{"basics": {"name": "Ode", "picture": "https://example.org/o.jpg"}, "talks": ["Lamps"]}"#;
    let imported = user.post("/resumes/import").body(format!("\u{feff}{file}")).await.expect(201);
    let codes: Value =
        imported.json["warnings"].as_array().unwrap().iter().map(|w| w["code"].clone()).collect();
    assert_eq!(codes, json!(["photo-not-fetched", "not-printed"]));

    let export = user.post(&format!("/resumes/{}/exports", imported.text("id"))).key(fresh_key());
    assert_eq!(
        export.json(json!({"format": "json-resume"})).await.expect(200).bytes,
        file.as_bytes()
    );
}

#[tokio::test]
async fn a_preview_is_free_in_a_premium_template() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    user.wait_for_exports(5).await;
    let document = json!({"design": {"template": "sidebar"}, "basics": {"name": "Ode ᚠ"}});
    stack.api().post("/resumes/preview").json(json!({"document": document})).await.expect(401);

    let first =
        user.post("/resumes/preview").json(json!({"document": document})).await.expect(200).json;
    assert!(first["pages"][0]["svg"].as_str().unwrap().starts_with("<svg"));
    assert_eq!(first["warnings"][0]["subject"], "ᚠ");

    let again = json!({"document": document, "known_pages": [first["pages"][0]["hash"]]});
    let again = user.post("/resumes/preview").json(again).await.expect(200).json;
    assert_eq!(
        (&again["pages"][0]["hash"], &again["pages"][0]["svg"]),
        (&first["pages"][0]["hash"], &Value::Null)
    );
    assert_eq!(user.get("/entitlements").await.json["exports_left"], 5);
}
