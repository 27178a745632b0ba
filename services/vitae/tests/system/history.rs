//! A resume's versions, and the version of its template.

use serde_json::{Value, json};

use crate::copies::{create_cook, job, read};
use crate::harness::{Answer, Stack, User, at_once};
use crate::resumes::edit;

/// Their paths, newest first.
pub async fn versions(user: &User, path: &str) -> Vec<String> {
    let listed = user.get(&format!("{path}/versions")).await.expect(200).json;
    let path_of = |version: &Value| format!("{path}/versions/{}", version["id"].as_str().unwrap());
    listed["items"].as_array().unwrap().iter().map(path_of).collect()
}

async fn restore(user: &User, version: &str) -> Answer {
    let present = user.get(version).await.json["present_version"].to_string();
    user.post(&format!("{version}/restore")).header("if-match", present).await
}

#[tokio::test]
async fn a_version_is_compared_restored_and_the_restore_undone() {
    let user = Stack::shared().await.register().await;
    let path = create_cook(&user).await;
    let first = read(&user, &path).await;
    for title in ["C", "Ch", "Chef"] {
        edit(&user, &path, |d| job(d)["title"] = title.into()).await.expect(200);
    }
    let last = read(&user, &path).await;
    let [version] = &versions(&user, &path).await[..] else { panic!("typing keeps one version") };

    let change = user.get(version).await.json["changes"][0].take();
    let read_as = json!([change["place"], change["before"], change["after"]]);
    assert_eq!(read_as, json!([["Experience", "Chef · Harbor Caef"], "Cook", "Chef"]));

    user.post(&format!("{version}/restore")).header("if-match", "\"1\"").await.expect(412);
    assert_eq!(restore(&user, version).await.expect(200).json["document"], first);
    let before_restore = &versions(&user, &path).await[0];
    assert_eq!(restore(&user, before_restore).await.expect(200).json["document"], last);
}

#[tokio::test]
async fn automatic_versions_are_thinned_and_bounded_and_named_ones_stay() {
    let stack = Stack::shared().await;
    let user = stack.register().await;
    let path = create_cook(&user).await;
    user.post(&format!("{path}/versions")).json(json!({"name": "Sent"})).await.expect(201);
    let named = versions(&user, &path).await.remove(0);
    let db = stack.db("resume").await;
    let age = "UPDATE resume_versions SET created_at = created_at - interval '20 years' WHERE resume_id = $1::uuid";
    let fill = "INSERT INTO resume_versions (id, resume_id, reason, document, created_at)
                SELECT gen_random_uuid(), id, 'edit', document, timestamptz '2020-06-15' - n * $2::interval
                FROM resumes, generate_series(1, 100) n WHERE id = $1::uuid";
    let id = path.trim_start_matches("/resumes/");

    // Of a hundred in one month, the oldest stays beside the 15 newest. Of a hundred months, 70 do.
    for (step, automatic) in [("1 minute", 16), ("1 month", 70)] {
        sqlx::query(age).bind(id).execute(&db).await.unwrap();
        sqlx::query(fill).bind(id).bind(step).execute(&db).await.unwrap();
        edit(&user, &path, |d| d["notes"] = step.into()).await.expect(200);
        let kept = versions(&user, &path).await;
        assert_eq!(kept.len(), automatic + 1);
        assert!(kept.contains(&named));
    }
}

#[tokio::test]
async fn named_versions_and_links_have_limits() {
    let user = Stack::shared().await.register().await;
    let path = create_cook(&user).await;
    user.post(&format!("{path}/versions")).json(json!({"name": " "})).await.expect(422);
    for (kind, body, limit) in
        [("versions", json!({"name": "Sent"}), 30), ("shares", json!({}), 20)]
    {
        let answers =
            at_once(limit + 2, |_| user.post(&format!("{path}/{kind}")).json(body.clone())).await;
        let with = |status| answers.iter().filter(|answer| answer.status == status).count();
        assert_eq!((with(201), with(409)), (limit, 2), "{kind}");
    }
    user.delete(&versions(&user, &path).await[0]).await.expect(204);
    user.post(&format!("{path}/versions")).json(json!({"name": "Sent"})).await.expect(201);
}

#[tokio::test]
async fn a_resume_is_pinned_to_its_templates_newest_version() {
    let user = Stack::shared().await.register().await;
    let newest = user.get("/templates").await.json["items"][0]["version"].as_u64().unwrap();
    let created = create_cook(&user).await;
    let imported = user.post("/resumes/import").body(r#"{"basics": {"name": "Mina Holt"}}"#).await;
    for path in [created, format!("/resumes/{}", imported.text("id"))] {
        assert_eq!(read(&user, &path).await["design"]["template_version"], newest);
        let saved = edit(&user, &path, |d| *d = json!({"title": "Anew"})).await.expect(200);
        assert_eq!(saved.json["document"]["design"]["template_version"], newest);
        let unknown = edit(&user, &path, |d| d["design"]["template_version"] = (newest + 1).into());
        assert!(unknown.await.expect(422).text("detail").contains("design.template_version"));
    }
}
