//! Linked copies and translations.

use serde_json::{Value, json};

use crate::harness::{Answer, Stack, User, fresh_key};
use crate::resumes::{create, edit};

pub async fn create_cook(user: &User) -> String {
    let job = json!({"id": "job", "title": "Cook", "organization": "Harbor Caef"});
    let document = json!({
        "title": "Main",
        "basics": {"name": "Mina Holt", "headline": "Feeds crowds"},
        "sections": [{"id": "work", "kind": "work", "items": [job]}],
    });
    create(user, json!({"document": document})).await
}

pub fn job(document: &mut Value) -> &mut Value {
    &mut document["sections"][0]["items"][0]
}

pub async fn read(user: &User, path: &str) -> Value {
    user.get(path).await.expect(200).json["document"].take()
}

async fn copy_of(user: &User, path: &str, body: Value) -> String {
    let copy = user.post(&format!("{path}/copies")).key(fresh_key()).json(body).await.expect(201);
    format!("/resumes/{}", copy.text("id"))
}

async fn tailored() -> (User, String, String) {
    let user = Stack::shared().await.register().await;
    let main = create_cook(&user).await;
    let copy = copy_of(&user, &main, json!({"title": "For the hotel"})).await;
    edit(&user, &copy, |d| job(d)["title"] = "Chef".into()).await.expect(200);
    (user, main, copy)
}

#[tokio::test]
async fn a_typo_fixed_in_the_main_resume_reaches_a_copy_and_its_export() {
    let (user, main, copy) = tailored().await;
    edit(&user, &main, |d| job(d)["organization"] = "Harbor Cafe".into()).await.expect(200);

    let export = user.post(&format!("{copy}/exports")).key(fresh_key());
    let markdown =
        String::from_utf8(export.json(json!({"format": "markdown"})).await.bytes).unwrap();
    assert!(markdown.contains("Harbor Cafe") && markdown.contains("Chef"), "{markdown}");
    assert_eq!(job(&mut read(&user, &main).await)["title"], "Cook");

    let listed = user.get("/resumes").await.json["items"][1].take();
    let facts = ["title", "name", "template", "main_title"].map(|field| listed[field].clone());
    assert_eq!(facts, ["For the hotel", "Mina Holt", "classic", "Main"]);
    let whole = format!("SELECT count(document) FROM resumes WHERE user_id = {}", user.id);
    assert_eq!(
        Stack::shared().await.count("resume", &whole).await,
        1,
        "the copy is stored as its differences"
    );
}

#[tokio::test]
async fn a_stale_editor_cannot_put_the_typo_back() {
    let (user, main, copy) = tailored().await;
    let mut stale = user.get(&copy).await;
    edit(&user, &main, |d| job(d)["organization"] = "Harbor Cafe".into()).await.expect(200);

    stale.json["document"]["basics"]["headline"] = "Feeds guests".into();
    user.put(&copy)
        .header("if-match", stale.header("etag").unwrap())
        .json(stale.json)
        .await
        .expect(412);
    assert_eq!(job(&mut read(&user, &copy).await)["organization"], "Harbor Cafe");
}

#[tokio::test]
async fn a_copy_outlives_its_link_and_its_main_resume() {
    let (user, main, copy) = tailored().await;
    let second = copy_of(&user, &copy, json!({"title": "For the ship"})).await;
    user.delete(&format!("{second}/link")).await.expect(200);
    edit(&user, &main, |d| d["basics"]["name"] = "Mina Vale".into()).await.expect(200);
    let mut unlinked = read(&user, &second).await;
    assert_eq!(unlinked["basics"]["name"], "Mina Holt");
    assert_eq!(job(&mut unlinked)["title"], "Chef");

    let mut expected = user.get(&copy).await.json;
    user.delete(&main).await.expect(204);
    expected["main_id"] = Value::Null;
    assert_eq!(user.get(&copy).await.json, expected);
}

#[tokio::test]
async fn what_a_copy_wrote_in_an_entry_that_the_main_resume_drops_stays_in_its_history() {
    let (user, main, copy) = tailored().await;
    edit(&user, &main, |d| d["sections"][0]["items"] = json!([])).await.expect(200);
    assert_eq!(read(&user, &copy).await["sections"][0]["items"], json!([]));

    let newest = &crate::history::versions(&user, &copy).await[0];
    assert_eq!(job(&mut read(&user, newest).await)["title"], "Chef");
}

async fn marks(user: &User, copy: &str) -> Value {
    let listed = user.get(&format!("{copy}/differences")).await.expect(200).json;
    let mark = |it: &Value| json!([it["id"], it["kind"], it["outdated_source"]]);
    listed["changes"].as_array().unwrap().iter().map(mark).collect()
}

async fn decide(user: &User, copy: &str, change: &str, decision: &str) -> Answer {
    let read = user.get(copy).await;
    let request =
        user.post(&format!("{copy}/differences")).header("if-match", read.header("etag").unwrap());
    request.json(json!({"change": change, "decision": decision})).await
}

#[tokio::test]
async fn a_translation_marks_what_has_changed_until_it_is_accepted_or_reverted() {
    const HEADLINE: &str = "resume/basics.headline";
    const TITLE: &str = "items:job/title";
    let user = Stack::shared().await.register().await;
    let main = create_cook(&user).await;
    let copy = copy_of(&user, &main, json!({"title": "中文", "language": "zh"})).await;
    edit(&user, &copy, |d| job(d)["title"] = "厨师".into()).await.expect(200);
    assert_eq!(
        marks(&user, &copy).await,
        json!([[TITLE, "changed", null], [HEADLINE, "untranslated", null]])
    );

    edit(&user, &main, |d| job(d)["title"] = "Head cook".into()).await.expect(200);
    // Translating another line must not clear the mark.
    edit(&user, &copy, |d| d["basics"]["headline"] = "为众人做饭".into()).await.expect(200);
    assert_eq!(
        marks(&user, &copy).await,
        json!([[HEADLINE, "changed", null], [TITLE, "changed", "Cook"]])
    );

    decide(&user, &copy, TITLE, "accept").await.expect(200);
    let mut now =
        decide(&user, &copy, HEADLINE, "revert").await.expect(200).json["document"].take();
    assert_eq!(now["basics"]["headline"], "Feeds crowds");
    assert_eq!(job(&mut now)["title"], "厨师");
    assert_eq!(
        marks(&user, &copy).await,
        json!([[TITLE, "changed", null], [HEADLINE, "untranslated", null]])
    );
    decide(&user, &copy, "items:other/title", "revert").await.expect(404);
}

#[tokio::test]
async fn another_users_copies_versions_and_links_are_not_found() {
    let (user, main, copy) = tailored().await;
    let stranger = Stack::shared().await.register().await;
    let version = &crate::history::versions(&user, &copy).await[0];
    let token = user.post(&format!("{copy}/shares")).json(json!({})).await.text("token");
    let own = create_cook(&stranger).await;
    for request in [
        stranger.post(&format!("{main}/copies")).key(fresh_key()).json(json!({"title": "Mine"})),
        stranger.get(&format!("{copy}/differences")),
        stranger.delete(&format!("{copy}/link")),
        stranger.delete(&main),
        stranger.get(&format!("{copy}/versions")),
        stranger.get(version),
        stranger.get(&version.replace(&copy, &own)),
        stranger.delete(&version.replace(&copy, &own)),
        stranger.get(&format!("{copy}/shares")),
        stranger.post(&format!("{copy}/shares")).json(json!({})),
        stranger.delete(&format!("{own}/shares/{token}")),
    ] {
        request.await.expect(404);
    }
    assert!(user.get(&copy).await.json["main_id"].is_string());
}
